// The class as the server last gave it, and the changes that are on their way there.
// Requests go one at a time, in order, so a fast marker never waits for a save.

import { counted } from "./dom.js";

export const store = {
  assignment: null,
  students: new Map(),
  lost: [], // the marks that have gone from the marks file
  unsaved: [], // lists of changes; see saving.js
  status: "",
  problems: new Map(), // by what each is about: a function that gives its content
  hideNames: localStorage.getItem("hideNames") === "true",
  onChange: () => {},
};

let queue = Promise.resolve();
let aliases = new Map();
let bearers = new Map(); // how many students have each name

export function enqueue(task) {
  const done = queue.then(task).finally(() => store.onChange());
  queue = done.catch(() => {});
  return done;
}

export async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The grader has stopped. Run `grader review` again, and open its new address.");
  });
  if (response.ok) return response.json();
  throw Object.assign(new Error(await response.text()), { isConflict: response.status === 409 });
}

/** `content` is called at each drawing, so that it follows the marker's place and hidden names. */
export function showProblem(about, content) {
  store.problems.set(about, content);
  store.onChange();
}

export const complain = (error) => showProblem("request", () => error.message);

/** Only for a task that is in the queue already. Others call `load`. */
export async function fetchClass() {
  const { students, lost, ...assignment } = await ask("class");
  Object.assign(store, { assignment, lost });
  store.students = new Map(students.map((student) => [student.id, student]));
  store.problems.delete("request");
  // By a digest of their work, so that the order gives no name away.
  students.sort((one, other) => one.work.localeCompare(other.work));
  aliases = new Map(students.map((student, index) => [student.id, `Student ${index + 1}`]));
  bearers = new Map();
  for (const { name } of students) bearers.set(name, (bearers.get(name) ?? 0) + 1);
}

export const load = () => enqueue(fetchClass).catch(complain);

export function nameOf({ id, name }) {
  if (store.hideNames) return aliases.get(id) ?? "A student";
  return name && bearers.get(name) === 1 ? name : id;
}

/** A student's marks as they will be once everything is saved. */
export function marksOf(id) {
  let marks = store.students.get(id)?.marks ?? [];
  for (const { student, part, action, was, now } of store.unsaved.flat()) {
    if (student !== id) continue;
    const isReplaced = (mark) =>
      mark.part === part &&
      mark.action === action &&
      (action !== "deduct" || mark.comment === was?.comment);
    marks = marks.filter((mark) => !isReplaced(mark));
    if (now) marks.push({ ...now, part, action });
  }
  return marks;
}

/** At most one, but for deductions, which are told apart by their reasons. */
export const marksAt = (id, part, action) =>
  marksOf(id).filter((mark) => mark.part === part && mark.action === action);

/** The marks whose comment several of them have. A comment that only one has may be personal. */
export function withCommonComments(marks) {
  const counts = new Map();
  for (const { comment } of marks) counts.set(comment, (counts.get(comment) ?? 0) + 1);
  return marks.filter(({ comment }) => comment && counts.get(comment) > 1);
}

/** A mark's values in a few words. */
export function summary(mark) {
  if (!mark) return "nothing";
  const values = [mark.points && counted(mark.points, "point"), mark.time, mark.comment && `“${mark.comment}”`];
  return values.filter(Boolean).join(", ") || "given";
}
