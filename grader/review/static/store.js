// The class as the server last gave it, and the marks that are on their way there.
// Requests go one at a time, in order, so a fast marker never waits for a save.

export const store = {
  assignment: null,
  students: new Map(),
  unsaved: [], // lists of {student, part, action, now}
  history: [], // {changes, label, revisit}: what would undo each save
  status: "",
  problem: "",
  hideNames: localStorage.getItem("hideNames") === "true",
  onChange: () => {},
};

let queue = Promise.resolve();
let aliases = new Map();
let bearers = new Map(); // how many students have each name

function enqueue(task) {
  const done = queue.then(task).finally(() => store.onChange());
  queue = done.catch(() => {});
  return done;
}

export async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The grader has stopped. Run `grader review` again, and open its new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export function complain(error) {
  store.problem = error.message;
  store.onChange();
}

export function load() {
  return enqueue(async () => {
    const { students, ...assignment } = await ask("class");
    store.assignment = assignment;
    store.students = new Map(students.map((student) => [student.id, student]));
    // By a digest of their work, so that the order gives no name away.
    students.sort((one, other) => one.work.localeCompare(other.work));
    aliases = new Map(students.map((student, index) => [student.id, `Student ${index + 1}`]));
    bearers = new Map();
    for (const { name } of students) bearers.set(name, (bearers.get(name) ?? 0) + 1);
  });
}

export function nameOf({ id, name }) {
  if (store.hideNames) return aliases.get(id);
  return name && bearers.get(name) === 1 ? name : id;
}

function savedMark({ student, part, action }) {
  const { marks } = store.students.get(student);
  return marks.find((mark) => mark.part === part && mark.action === action) ?? null;
}

/** A mark as it will be once everything is saved. */
export function markOf(student, part, action) {
  const unsaved = store.unsaved
    .flat()
    .findLast((to) => to.student === student.id && to.part === part && to.action === action);
  return unsaved ? unsaved.now : savedMark({ student: student.id, part, action });
}

const cells = (mark) =>
  mark && { points: mark.points, comment: mark.comment, time: mark.time, work: mark.work };

async function post(changes) {
  const body = changes.map((one) => ({ ...one, was: cells(one.was), now: cells(one.now) }));
  const reply = await ask("marks", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch((error) => {
    load().catch(() => {}); // to show what is really there
    throw new Error(`Not saved: ${error.message}`);
  });
  for (const student of reply.students) store.students.set(student.id, student);
  if (reply.warning) store.problem = reply.warning;
}

/** Saves changes as one step. `revisit` shows where they were made, should they be undone. */
export function save(changes, label, revisit) {
  // What the marker saw, unless that was a mark of their own that is still on its way.
  const seen = changes.map(({ student, part, action }) => {
    const saved = savedMark({ student, part, action });
    return markOf(store.students.get(student), part, action) === saved ? saved : undefined;
  });
  store.unsaved.push(changes);
  store.onChange();
  return enqueue(async () => {
    const sent = changes.map((change, index) => ({
      ...change,
      was: seen[index] === undefined ? savedMark(change) : seen[index],
    }));
    store.status = "";
    await post(sent).finally(() => store.unsaved.shift());
    const back = sent.map((change) => ({ ...change, was: savedMark(change), now: change.was }));
    store.history.push({ changes: back, label, revisit });
    store.status = `Saved: ${label}`;
  });
}

export function undo() {
  return enqueue(async () => {
    const last = store.history.pop();
    if (!last) return;
    await post(last.changes);
    store.status = `Undone: ${last.label}`;
    last.revisit();
  });
}
