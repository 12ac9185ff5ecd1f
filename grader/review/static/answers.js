// One question at a time, across the class. Identical answers are marked together.

import { $, counted, el, fill, highlighted, say } from "./dom.js";
import { complain, markOf, nameOf, save, store } from "./store.js";

const REUSE_KEYS = [..."asdfg"];
const MOST_BUTTONS = 9; // above this, a digit starts a number instead of giving it
const NAMES_SHOWN = 8;

const place = { part: "", work: "" };
const reusable = new Map(); // by part; only ever added to, so that each keeps its key
let inForm = ""; // what the inputs were last filled from

export const questions = () => store.assignment.parts.filter((part) => part.manual);
const question = () => questions().find((part) => part.id === place.part) ?? questions()[0];

function groupsOf(part) {
  const groups = new Map();
  for (const student of store.students.values()) {
    const found = student.parts[part.id];
    const mark = markOf(student, part.id, "mark");
    if (!found || !(found.answer.trim() || mark)) continue;
    if (!groups.has(found.work)) groups.set(found.work, { ...found, students: [], marks: [] });
    const group = groups.get(found.work);
    group.students.push(student);
    group.marks.push(markOf(student, part.id, "override") ?? mark);
  }
  for (const group of groups.values()) group.done = group.marks.every((m) => m && !m.stale);
  return [...groups.values()].sort(
    (one, other) => other.students.length - one.students.length || one.work.localeCompare(other.work),
  );
}

function current() {
  const part = question();
  const groups = groupsOf(part);
  const group =
    groups.find((each) => each.work === place.work) ?? groups.find((each) => !each.done) ?? groups[0];
  Object.assign(place, { part: part.id, work: group?.work });
  return { part, groups, group, index: groups.indexOf(group) };
}

function go(part, work) {
  Object.assign(place, { part, work });
  location.hash = "answers";
  store.onChange();
}

function step(by) {
  const { part, groups, index } = current();
  if (groups[index + by]) go(part.id, groups[index + by].work);
}

function stepQuestion(by) {
  const next = questions()[questions().indexOf(question()) + by];
  if (next) go(next.id, "");
}

/** Stays within the question unless `anywhere`, so that a stray digit cannot mark another one. */
function nextUnmarked(anywhere) {
  const { part, groups, index } = current();
  const next = [...groups.slice(index + 1), ...groups].find((group) => !group.done);
  const other = anywhere && unfinished();
  if (next) go(part.id, next.work);
  else if (other) go(other.id, "");
}

const unfinished = () => questions().find((part) => groupsOf(part).some((group) => !group.done));

function change(now, label) {
  const { part, group } = current();
  const changes = group.students.map((student) => ({
    student: student.id,
    part: part.id,
    action: "mark",
    now: now && { ...now, time: "", work: group.work },
  }));
  const whom = group.students.length > 1 ? ` for ${group.students.length} students` : "";
  save(changes, `${label} on ${part.id}${whom}`, () => go(part.id, group.work)).catch(complain);
}

function give(points, comment = $("comment").value) {
  const { part } = current();
  points = points.trim().replace(",", ".");
  if (!/^(\d+\.?\d*|\.\d+)$/.test(points) || Number(points) > part.points) {
    $("points").setCustomValidity(`Give a number from 0 to ${part.points}.`);
    $("points").reportValidity();
    $("points").select();
    return;
  }
  document.activeElement.blur();
  change({ points: String(Number(points)), comment: comment.trim() }, counted(points, "point"));
  nextUnmarked(false);
}

function unmark() {
  if (current().group.marks.some(Boolean)) change(null, "no mark");
}

function commentsFor(part, groups) {
  if (!reusable.has(part.id)) reusable.set(part.id, new Map());
  const comments = reusable.get(part.id);
  for (const mark of groups.flatMap((group) => group.marks)) {
    if (mark?.comment) comments.set(`${mark.points} ${mark.comment}`, mark);
  }
  return [...comments.values()];
}

function caution({ students, marks }) {
  const given = marks.filter(Boolean);
  const points = [...new Set(given.map((mark) => mark.points))].join(" and ");
  const rejected = students.filter((student) => student.status === "rejected").length;
  const notes = [
    given.some((mark) => mark.stale) &&
      `The answer has changed since it was given ${points}. That mark stands until you mark it again.`,
    given.some((mark) => mark.action === "override") &&
      "An override, under Students, takes the place of a mark given here.",
    given.length > 0 &&
      new Set(marks.map((mark) => mark && `${mark.points} ${mark.comment}`)).size > 1 &&
      `These identical answers are not marked alike (${given.length} of ${marks.length} have ${points}). A new mark applies to all.`,
    rejected === students.length && "This hand-in was rejected, so the mark counts only if that is waived.",
  ];
  return notes.filter(Boolean).join(" ");
}

function drawQuestions(shown) {
  const button = (part) => {
    const groups = groupsOf(part);
    const done = groups.filter((group) => group.done).length;
    return el(
      "button",
      { "aria-current": part === shown, onclick: () => go(part.id, "") },
      el("span", {}, part.id),
      el("span", { className: "quiet" }, `${done} / ${groups.length}`),
      el("progress", { max: groups.length || 1, value: groups.length ? done : 1, "aria-hidden": true }),
    );
  };
  fill($("questions"), questions().map(button));
}

function drawProgress(part, groups) {
  const answered = groups.reduce((sum, group) => sum + group.students.length, 0);
  const done = groups.filter((group) => group.done).length;
  const blank = store.students.size - answered;
  $("question").textContent = part.manual.question || part.title || part.id;
  $("progress").textContent = [
    part.id,
    counted(part.points, part.bonus ? "bonus point" : "point"),
    part.manual.optional && "optional: 0 unless you award it",
    `${done} of ${counted(groups.length, "different answer")} marked`,
    blank && `${counted(blank, "student")} with no answer`,
  ]
    .filter(Boolean)
    .join(" · ");
  const next = unfinished();
  $("finished").hidden = done < groups.length;
  fill(
    $("finished"),
    groups.length ? "This question is done. " : "Nobody answered this question. ",
    next
      ? el("button", { onclick: () => nextUnmarked(true) }, `On to ${next.id} `, el("kbd", {}, "n"))
      : "Nothing is left to mark, and the reports are up to date with every saved mark.",
  );
}

function drawAnswer({ part, groups, group, index }) {
  const tile = (each, number) =>
    el(
      "button",
      {
        className: each.done ? "done" : "",
        "aria-current": each === group,
        "aria-label": `Answer ${number + 1}, ${each.done ? "marked" : "to mark"}`,
        tabIndex: -1,
        onclick: () => go(part.id, each.work),
      },
      each.done ? each.marks[0].points : each.marks.some(Boolean) ? "!" : "",
    );
  fill($("strip"), groups.map(tile));
  $("strip").children[index].scrollIntoView({ block: "nearest" });

  const isCode = part.manual.kind === "function" || part.manual.kind === "additions";
  for (const [id, text] of [["answer", group.answer], ["model", part.manual.model]]) {
    $(id).className = isCode ? "code" : "";
    fill($(id), isCode ? highlighted(text) : text || "(no answer)");
  }
  fill($("code"), highlighted(group.code));
  $("code-pane").hidden = !group.code || group.code === group.answer;
  $("model-pane").hidden = !part.manual.model;
  $("position").textContent = `${index + 1} of ${groups.length}`;

  const names = group.students.map(nameOf);
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  const shared = names.length > 1 ? `The same from ${names.length} students: ` : "";
  $("authors").textContent = shared + names.slice(0, NAMES_SHOWN).join(", ") + more;
}

function drawControls({ part, groups, group }) {
  const mark = group.marks.find(Boolean);
  say($("caution"), caution(group));
  const choice = (_, points) =>
    el(
      "button",
      { type: "button", "aria-pressed": mark?.points === `${points}`, onclick: () => give(`${points}`) },
      `${points}`,
    );
  fill($("choices"), byDigit(part) && Array.from({ length: part.points + 1 }, choice));
  const reuse = ({ points, comment }, index) =>
    el(
      "button",
      { onclick: () => give(points, comment) },
      REUSE_KEYS[index] && el("kbd", {}, REUSE_KEYS[index]),
      el("b", {}, points),
      comment,
    );
  fill($("reusable"), commentsFor(part, groups).map(reuse));
  $("unmark").disabled = !mark;

  // Only on a real change: a save that ends must not wipe what is being typed for the next answer.
  const source = JSON.stringify([part.id, group.work, mark?.points, mark?.comment]);
  if (source === inForm) return;
  inForm = source;
  $("points").value = mark?.points ?? "";
  $("comment").value = mark?.comment ?? "";
  $("points").setCustomValidity("");
}

const byDigit = (part) => part.points <= MOST_BUTTONS;

export function drawAnswers() {
  const now = current();
  drawQuestions(now.part);
  drawProgress(now.part, now.groups);
  $("marking").hidden = !now.group;
  if (!now.group) return;
  drawAnswer(now);
  drawControls(now);
}

/** What a key does here, if anything. */
export function answerKey(key) {
  const { part, groups, group } = current();
  const moves = {
    n: () => nextUnmarked(true),
    "[": () => stepQuestion(-1),
    "]": () => stepQuestion(1),
  };
  if (!group) return moves[key];
  if (/^\d$/.test(key)) {
    if (byDigit(part)) return () => give(key);
    return () => Object.assign($("points"), { value: key }).focus();
  }
  const reused = commentsFor(part, groups)[REUSE_KEYS.indexOf(key)];
  if (reused) return () => give(reused.points, reused.comment);
  return {
    ...moves,
    j: () => step(1),
    k: () => step(-1),
    ArrowRight: () => step(1),
    ArrowLeft: () => step(-1),
    c: () => $("comment").focus(),
    p: () => $("points").select(),
    x: unmark,
  }[key];
}

$("points").oninput = () => $("points").setCustomValidity("");
$("unmark").onclick = unmark;
$("mark-form").noValidate = true;
$("mark-form").onsubmit = (event) => {
  event.preventDefault();
  // After a comment with no points yet, the next digit gives them.
  if (!$("points").value.trim() && document.activeElement === $("comment")) $("comment").blur();
  else give($("points").value);
};
