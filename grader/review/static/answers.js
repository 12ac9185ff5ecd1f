// Draws the Answers view: one question at a time, across the class.

import { $, counted, el, fill, highlighted, say } from "./dom.js";
import { authors, common, groupsOf, questions, unfinished } from "./groups.js";
import { REUSE_KEYS, byDigit, current, draftOf, give, go, hasDraft, nextUnmarked, reusable } from "./marking.js";
import { nameOf, store } from "./store.js";

function caution(group) {
  const { students, marks, overrides } = group;
  const given = marks.filter(Boolean);
  const points = [...new Set(given.map((mark) => mark.points))].join(" and ");
  const overridden = students.filter((_, index) => overrides[index]).map(nameOf);
  const notes = [];
  if (given.some((mark) => mark.stale)) {
    notes.push(`The answer has changed since it was given ${points}. That mark stands until you mark it again.`);
  }
  if (overridden.length) {
    notes.push(`For ${overridden.join(", ")}, an override under Students takes the place of a mark given here.`);
  }
  if (overrides.some((override) => override?.stale)) {
    notes.push("The answer has changed since that override. Confirm it or remove it there.");
  }
  if (given.length && !common(group, "points")) {
    notes.push(
      `These identical answers are not marked alike (${given.length} of ${marks.length} have ${points}).`,
      "A new mark applies to all.",
    );
  }
  if (given.some((mark) => mark.comment) && !common(group, "comment")) {
    notes.push("Their comments differ. Each student keeps their own, unless you give one here for all.");
  }
  if (students.every((student) => student.status === "rejected")) {
    notes.push("This hand-in was rejected, so the mark counts only if that is waived.");
  }
  return notes.join(" ");
}

function drawQuestions(shown) {
  const button = (part) => {
    const groups = groupsOf(part);
    const done = groups.filter((group) => group.done).length;
    return el(
      "button",
      { "aria-current": part === shown, onclick: () => go(part.id) },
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
  const drafts = groups.filter((group) => hasDraft(part, group)).length;
  $("finished").hidden = done < groups.length;
  fill(
    $("finished"),
    groups.length ? "This question is done. " : "Nobody answered this question. ",
    drafts && `${counted(drafts, "answer")} with a dashed tile still ${drafts === 1 ? "has" : "have"} typing to save. `,
    next
      ? el("button", { onclick: () => nextUnmarked(true) }, `On to ${next.id} `, el("kbd", {}, "n"))
      : "Nothing is left to mark, and the reports are up to date with every saved mark.",
  );
}

function tileText({ done, marks, overrides }) {
  if (done) return (marks.find(Boolean) ?? overrides[0]).points;
  return [...marks, ...overrides].some(Boolean) ? "!" : "";
}

function drawAnswer({ part, groups, group, index }) {
  const tile = (each, number) =>
    el(
      "button",
      {
        className: `${each.done ? "done" : ""} ${hasDraft(part, each) ? "draft" : ""}`,
        "aria-current": each === group,
        "aria-label": `Answer ${number + 1}, ${each.done ? "marked" : "to mark"}`,
        tabIndex: -1,
        onclick: () => go(part.id, each.work),
      },
      tileText(each),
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

  const shared = group.students.length > 1 ? `The same from ${group.students.length} students: ` : "";
  $("authors").textContent = shared + authors(group);
}

function drawControls({ part, groups, group }) {
  const given = common(group, "points");
  say($("caution"), caution(group));
  const choice = (_, points) =>
    el(
      "button",
      { type: "button", "aria-pressed": given === `${points}`, onclick: () => give(`${points}`) },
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
  fill($("reusable"), reusable(part, groups).map(reuse));
  $("unmark").disabled = !group.marks.some(Boolean);
}

function drawForm({ part, group }) {
  const draft = draftOf(part, group);
  for (const cell of ["points", "comment"]) {
    const text = draft[cell] ?? common(group, cell);
    if ($(cell).value !== text) $(cell).value = text; // or else the caret would jump
  }
  const points = $("points").value.trim();
  const orEnter = points ? `, or press Enter to give ${points}` : "";
  $("draft").textContent = hasDraft(part, group) ? `To save this, give the points${orEnter}.` : "";
}

export function drawAnswers() {
  const now = current();
  drawQuestions(now.part);
  drawProgress(now.part, now.groups);
  $("marking").hidden = !now.group;
  if (!now.group) return;
  drawAnswer(now);
  drawControls(now);
  drawForm(now);
}
