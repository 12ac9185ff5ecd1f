// The answers to each question. Identical ones form a group, which is marked as one.

import { marksAt, nameOf, store } from "./store.js";

const NAMES_SHOWN = 8;

export const questions = () => store.assignment.parts.filter((part) => part.manual);

/** A group's `marks` and `overrides` have an item for each of its `students`: null if none. */
export function groupsOf(part) {
  const groups = new Map();
  for (const student of store.students.values()) {
    const found = student.parts[part.id];
    const [mark = null] = marksAt(student.id, part.id, "mark");
    const [override = null] = marksAt(student.id, part.id, "override");
    if (!found || !(found.answer.trim() || mark)) continue;
    if (!groups.has(found.work)) {
      groups.set(found.work, { ...found, students: [], marks: [], overrides: [], done: true });
    }
    const group = groups.get(found.work);
    group.students.push(student);
    group.marks.push(mark);
    group.overrides.push(override);
    const counting = override ?? mark;
    if (!counting || counting.stale) group.done = false;
  }
  return [...groups.values()].sort(
    (one, other) => other.students.length - one.students.length || one.work.localeCompare(other.work),
  );
}

export const unfinished = () => questions().find((part) => groupsOf(part).some((group) => !group.done));

/** The `points` or the `comment` that the whole group has been given, or else "". */
export function common(group, cell) {
  const values = new Set(group.marks.map((mark) => mark?.[cell] ?? ""));
  return values.size === 1 ? [...values][0] : "";
}

export function authors({ students }) {
  const names = students.slice(0, NAMES_SHOWN).map(nameOf).join(", ");
  return students.length > NAMES_SHOWN ? `${names} and ${students.length - NAMES_SHOWN} more` : names;
}
