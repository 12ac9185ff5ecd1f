// Saving and undoing.
//
// A change is {student, part, action, was, beside, now}. It is made whole at the moment when the
// marker acts, from what the page shows then, and the server refuses it if that is out of date.
// A step is {changes, label, subject, revisit}: what one key or click did, and one undo takes back.

import { el } from "./dom.js";
import { ask, enqueue, fetchClass, marksAt, showProblem, store, summary } from "./store.js";

const CELLS = ["points", "comment", "time", "work"];

let steps = []; // that can be undone, oldest first
const undoing = new Set();

/** A change that still lacks its `now`. `was` is the mark that it replaces, or null. */
export function replacing(student, part, action, was) {
  const deductions = action === "deduct" ? marksAt(student, part, action) : [];
  const beside = deductions.filter((mark) => mark.comment !== was?.comment);
  return { student, part, action, was, beside };
}

/** What is now in the places that these changes are about, in a few words. */
export function presentValues(changes) {
  const marks = changes.flatMap(({ student, part, action }) => marksAt(student, part, action));
  return [...new Set(marks.map(summary))].join("; ") || summary(null);
}

const cells = (mark) => mark && Object.fromEntries(CELLS.map((name) => [name, mark[name]]));
const changesNothing = ({ was, now }) => CELLS.every((name) => was?.[name] === now?.[name]);

function post(changes) {
  const body = changes.map((change) => ({
    ...change,
    was: cells(change.was),
    now: cells(change.now),
    beside: change.beside.map(cells),
  }));
  const headers = { "Content-Type": "application/json" };
  return ask("marks", { method: "POST", headers, body: JSON.stringify(body) });
}

/** Shows the changes at once, and sends them in their turn. Fails once the truth is shown again. */
function send(changes, { isWanted = () => true, onSaved, onRefused }) {
  // Only problems that the marker could have read before acting are dealt with by this.
  const problemsSeen = [...store.problems];
  store.unsaved.push(changes);
  store.onChange();
  return enqueue(async () => {
    try {
      if (!isWanted()) return;
      const { students, warning } = await post(changes);
      for (const student of students) store.students.set(student.id, student);
      for (const [about, content] of problemsSeen) {
        if (store.problems.get(about) === content) store.problems.delete(about);
      }
      if (warning) store.problems.set("warning", () => warning);
      onSaved();
    } catch (error) {
      store.status = "";
      onRefused();
      store.onChange(); // keys go on arriving during the wait, and must act on what is shown
      await fetchClass().catch(() => {}); // `error` says what matters
      throw error;
    } finally {
      store.unsaved.shift();
    }
  });
}

function drop(step) {
  steps = steps.filter((other) => other !== step);
  undoing.delete(step);
}

/** `onRefused` is called as soon as a refusal is known. The caller tells the marker why. */
export function save(step, onRefused = () => {}) {
  if (!step.changes.every(changesNothing)) steps.push(step);
  return send(step.changes, {
    onSaved: () => (store.status = `Saved: ${step.label}`),
    onRefused: () => {
      drop(step);
      onRefused();
    },
  });
}

/** Why a step was refused, as things stand now. */
export function refusal(step, error) {
  if (!error.isConflict) return error.message;
  return `Someone else has just changed this (it now has ${presentValues(step.changes)}).`;
}

export const nextToUndo = () => steps.findLast((step) => !undoing.has(step));

export function undo() {
  const step = nextToUndo();
  if (!step) return;
  undoing.add(step);
  const reversed = step.changes.map(({ student, part, action, was, now }) => ({
    ...replacing(student, part, action, now),
    now: was,
  }));
  send(reversed, {
    isWanted: () => undoing.has(step),
    onSaved: () => {
      drop(step);
      store.status = `Undone: ${step.label}`;
    },
    // The step stays the next to undo, and the undos that were asked for after it are called off.
    onRefused: () => undoing.clear(),
  }).catch((error) => explainFailedUndo(step, error));
  step.revisit();
}

function explainFailedUndo(step, error) {
  const reason = refusal(step, error);
  const skip = () => {
    drop(step);
    store.problems.delete(step);
    store.onChange();
  };
  showProblem(step, () => [
    `Not undone: ${step.label} (${step.subject()}). ${reason} `,
    el("button", { onclick: skip }, "Leave it, and let undo go further back"),
  ]);
}
