// What the marker does under Answers: moving about, typing, and giving marks.
//
// A key acts on the answer that is on screen when it is pressed. What is typed belongs to that
// answer, and waits there as a draft until it is saved.

import { $, counted, el } from "./dom.js";
import { authors, common, groupsOf, questions, unfinished } from "./groups.js";
import { refusal, replacing, save } from "./saving.js";
import { session } from "./session.js";
import { showProblem, store, withCommonComments } from "./store.js";

export const REUSE_KEYS = [..."asdfg"];
const MOST_BUTTONS = 9; // above this, a digit starts a number instead of giving it
const READING_TIME = 600; // ms in which nobody reads an answer and decides on its points
const REACTION_TIME = 500; // ms in which nobody notices that the answer has been swapped

let moves = 0; // counts the marker's own moves and marks
let pauseTimer;
let cameFromPoints = false; // the comment is being typed straight after the points

export const byDigit = (part) => part.points <= MOST_BUTTONS;
const isShown = (part, group) =>
  !$("answers").hidden && session.part === part.id && session.work === group.work;

export function current() {
  const part = questions().find((each) => each.id === session.part) ?? questions()[0];
  const groups = groupsOf(part);
  const same = groups.find((each) => each.work === session.work);
  if (session.work && !same) pause(); // it was graded again, or its mark was all that listed it
  const group = same ?? groups.find((each) => !each.done) ?? groups[0];
  Object.assign(session, { part: part.id, work: group?.work ?? "" });
  return { part, groups, group, index: groups.indexOf(group) };
}

export function go(part, work = "") {
  moves += 1;
  Object.assign(session, { part, work });
  $("points").setCustomValidity("");
  location.hash = "answers";
  store.onChange();
}

function stepAnswer(by) {
  const { part, groups, index } = current();
  if (groups[index + by]) go(part.id, groups[index + by].work);
}

function stepQuestion(by) {
  const next = questions()[questions().indexOf(current().part) + by];
  if (next) go(next.id);
}

/** Stays within the question unless `anywhere`, so that a stray digit cannot mark another one. */
export function nextUnmarked(anywhere) {
  const { part, groups, index } = current();
  const next = [...groups.slice(index + 1), ...groups].find((group) => !group.done);
  const other = anywhere && unfinished();
  if (next) go(part.id, next.work);
  else if (other) go(other.id);
}

/** For when the page swaps the answer by itself: a key that is on its way was meant for the old. */
function pause() {
  clearTimeout(pauseTimer);
  $("marking").ariaBusy = "true";
  pauseTimer = setTimeout(() => ($("marking").ariaBusy = "false"), REACTION_TIME);
}

function isPaused() {
  if ($("marking").ariaBusy !== "true") return false;
  store.status = "That was ignored, since the answer on screen had only just changed.";
  store.onChange();
  return true;
}

const isTyping = () => document.activeElement.matches("#mark-form input");
const draftKey = (part, group) => `${part.id} ${group.work}`;

/** The cells that have been typed for this answer, and differ from its mark. */
export function draftOf(part, group) {
  const typed = Object.entries(session.drafts[draftKey(part, group)] ?? {});
  return Object.fromEntries(typed.filter(([cell, text]) => text !== common(group, cell)));
}

export const hasDraft = (part, group) => Object.keys(draftOf(part, group)).length > 0;

function type(cell, text) {
  const { part, group } = current();
  session.drafts[draftKey(part, group)] = { ...draftOf(part, group), [cell]: text };
  $("points").setCustomValidity("");
  store.onChange();
}

function offer(part, { points, comment }) {
  const known = (each) => each.part === part.id && each.points === points && each.comment === comment;
  if (!session.reusable.some(known)) session.reusable.push({ part: part.id, points, comment });
}

/** The comments that this marker has given to an answer here, or that several students have. */
export function reusable(part, groups) {
  const marks = groups.flatMap((group) => group.marks).filter(Boolean);
  for (const mark of withCommonComments(marks)) offer(part, mark);
  return session.reusable.filter((each) => each.part === part.id);
}

/** Marks the answer on screen. Without a new `comment`, each student keeps their own. */
export function give(typed, comment) {
  if (isPaused()) return;
  const { part, group } = current();
  const number = typed.trim().replace(",", ".");
  if (!/^(\d+\.?\d*|\.\d+)$/.test(number) || Number(number) > part.points) {
    $("points").setCustomValidity(`Give a number from 0 to ${part.points}.`);
    $("points").reportValidity();
    $("points").select();
    return;
  }
  const points = String(Number(number));
  comment = (comment ?? draftOf(part, group).comment)?.trim();
  if (comment) offer(part, { points, comment });
  document.activeElement.blur();
  const markFor = (was) => ({ points, comment: comment ?? was?.comment ?? "", time: "", work: group.work });
  saveMarks(part, group, markFor, counted(points, "point"), () => nextUnmarked(false));
}

function unmark() {
  const { part, group } = current();
  if (group.marks.some(Boolean) && !isPaused()) saveMarks(part, group, () => null, "no mark");
}

function saveMarks(part, group, markFor, what, moveOn = () => {}) {
  const { students, marks } = group;
  const step = {
    changes: students.map((student, index) => ({
      ...replacing(student.id, part.id, "mark", marks[index]),
      now: markFor(marks[index]),
    })),
    label: `${what} on ${part.id}${students.length > 1 ? ` for ${students.length} students` : ""}`,
    subject: () => `the answer of ${authors(group)}`,
    revisit: () => go(part.id, group.work),
  };
  const key = draftKey(part, group);
  const { comment } = draftOf(part, group);
  delete session.drafts[key];

  save(step, onRefused).catch((error) => explainRefusal(step, error, () => isShown(part, group)));
  moves += 1;
  moveOn();
  const [movesThen, timeThen] = [moves, performance.now()];

  function onRefused() {
    if (comment) session.drafts[key] ??= { comment };
    // A marker who has begun on something else is told, but is not pulled away from it.
    const hasGoneOn = moves !== movesThen || isTyping() || $("answers").hidden;
    if (hasGoneOn || isShown(part, group)) return;
    const shown = current();
    if (shown.group && hasDraft(shown.part, shown.group)) return;
    step.revisit();
    if (performance.now() - timeThen > READING_TIME) pause();
  }
}

function explainRefusal(step, error, isOnScreen) {
  const reason = refusal(step, error);
  const advice = error.isConflict ? "To replace it, mark this answer again." : "";
  showProblem(step, () => [
    `Not saved: ${step.label} (${step.subject()}). ${reason} `,
    isOnScreen() ? advice : el("button", { onclick: step.revisit }, "Go to that answer"),
  ]);
}

/** Saves what the form shows. */
function giveTyped() {
  const { part, group } = current();
  const saved = common(group, "points");
  // Saved points can have more decimals than the part's are shown with.
  give(draftOf(part, group).points ?? (Number(saved) > part.points ? `${part.points}` : saved));
}

function startNumber(digit) {
  if (isPaused()) return;
  type("points", digit);
  $("points").focus();
}

/** Typing replaces a saved comment, and carries on from a draft. */
function startComment() {
  const { part, group } = current();
  $("comment").focus();
  $("comment").select();
  if (draftOf(part, group).comment) $("comment").selectionStart = $("comment").value.length;
}

/** What a key does here, if anything. */
export function answerKey(key) {
  const { part, groups, group } = current();
  const anywhere = {
    n: () => nextUnmarked(true),
    "[": () => stepQuestion(-1),
    "]": () => stepQuestion(1),
  };
  if (!group) return anywhere[key];
  if (/^\d$/.test(key)) return () => (byDigit(part) ? give(key) : startNumber(key));
  const reused = reusable(part, groups)[REUSE_KEYS.indexOf(key)];
  if (reused) return () => give(reused.points, reused.comment);
  if (key === "Enter") return hasDraft(part, group) && giveTyped;
  return {
    ...anywhere,
    j: () => stepAnswer(1),
    k: () => stepAnswer(-1),
    ArrowRight: () => stepAnswer(1),
    ArrowLeft: () => stepAnswer(-1),
    c: startComment,
    p: () => $("points").select(),
    x: unmark,
  }[key];
}

for (const cell of ["points", "comment"]) $(cell).oninput = () => type(cell, $(cell).value);
$("unmark").onclick = unmark;
// Leaving for another window and coming back blurs and focuses too, and must change nothing.
$("comment").onfocus = (event) => {
  if (event.relatedTarget) cameFromPoints = event.relatedTarget === $("points");
};
$("comment").onblur = () => {
  if (document.hasFocus()) cameFromPoints = false;
};
$("comment").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  const { part, group } = current();
  // Otherwise the points come next, even if the answer has some already.
  if (cameFromPoints && draftOf(part, group).points) giveTyped();
  else $("comment").blur();
};
$("mark-form").onsubmit = (event) => {
  event.preventDefault();
  giveTyped();
};
