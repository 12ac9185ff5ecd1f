// One student at a time: their score by part, their code, and every way to adjust the grade.

import { $, counted, el, fill, highlighted } from "./dom.js";
import { ACTIONS, edit } from "./editor.js";
import { refusal, replacing, save } from "./saving.js";
import { session } from "./session.js";
import { ask, complain, marksOf, nameOf, showProblem, store } from "./store.js";

const REGRADE = "Under this deadline another attempt counts. Run `grader grade` again to grade it.";
const EARLY_EXTENSION = "The extension ends before the class's deadline, so it changes nothing.";

let sourcesOf = "";

function show(id) {
  session.student = id;
  location.hash = "students";
  store.onChange();
}

function tagsOf(student) {
  const kinds = Object.values(student.parts).flatMap((part) => part.deductions.map((d) => d.kind));
  return [
    student.status !== "graded" && student.status,
    student.status === "graded" && student.waiting && "waiting",
    student.marks.some((mark) => mark.stale) && "changed",
    student.late && "late",
    student.regrade && "regrade",
    kinds.includes("renamed") && "renamed",
  ].filter(Boolean);
}

const tag = (text) => el("span", { className: `tag ${text}` }, text);

function listed() {
  const wanted = $("search").value.trim().toLowerCase();
  const words = (student) => [nameOf(student), store.hideNames ? "" : student.id, ...tagsOf(student)];
  return [...store.students.values()]
    .filter((student) => words(student).join(" ").toLowerCase().includes(wanted))
    .sort((one, other) => nameOf(one).localeCompare(nameOf(other), undefined, { numeric: true }));
}

function actionButton(student, part, action, label = ACTIONS[action].name, mark = null) {
  const about = `${mark ? label : ""} ${ACTIONS[action].name} ${part?.id ?? ""}`.trim();
  const onclick = () => edit(student, part, action, () => show(student.id), mark);
  return el("button", { onclick, "aria-label": about }, label);
}

function remove(student, mark) {
  const step = {
    changes: [{ ...replacing(student.id, mark.part, mark.action, mark), now: null }],
    label: `removed “${ACTIONS[mark.action].name}”`,
    subject: () => nameOf(student),
    revisit: () => show(student.id),
  };
  save(step).catch((error) => {
    const reason = refusal(step, error);
    showProblem(step, () => `Not saved: ${step.label} (${step.subject()}). ${reason}`);
  });
}

function decision(student, part, mark) {
  const { name } = ACTIONS[mark.action];
  return el(
    "li",
    { className: "decision" },
    el("b", {}, `${name} ${mark.points}${mark.time}`),
    el("span", { className: "words" }, mark.comment),
    mark.stale && el("span", { className: "tag changed" }, "the work has changed since"),
    actionButton(student, part, mark.action, mark.stale ? "Confirm" : "Edit", mark),
    el("button", { onclick: () => remove(student, mark), "aria-label": `Remove ${name} ${mark.part}`.trim() }, "Remove"),
  );
}

/** The penalties on a part or on the total, each with its waiver, and what staff have decided. */
function adjustments(student, part, deductions) {
  const penalty = ({ kind, points, reason }) =>
    el(
      "li",
      {},
      el("b", { className: "lost" }, `−${points}`),
      el("span", { className: "words" }, reason),
      actionButton(student, part, `waive ${kind}`, "Waive"),
    );
  const marks = marksOf(student.id).filter((mark) => mark.part === (part?.id ?? ""));
  return el(
    "ul",
    { className: "adjustments" },
    deductions.filter(({ kind }) => kind !== "staff").map(penalty),
    marks.map((mark) => decision(student, part, mark)),
  );
}

function partRow(student, part) {
  const { score, outcome, deductions } = student.parts[part.id];
  const actions = [part.manual && "mark", "override", "deduct", "comment"].filter(Boolean);
  return el(
    "tr",
    {},
    el("th", { scope: "row" }, part.id, part.bonus && tag("bonus")),
    el("td", { className: "number" }, el("b", {}, `${score ?? "–"}`), ` / ${part.points}`),
    el("td", {}, outcome, adjustments(student, part, deductions)),
    el("td", { className: "actions" }, actions.map((action) => actionButton(student, part, action))),
  );
}

function drawStudent(student) {
  const facts = [
    !store.hideNames && [student.id, student.name].find((text) => text !== nameOf(student)),
    student.time ? `Handed in ${student.time}` : "Time of hand-in unknown",
    student.due && `due ${student.due} (${store.assignment.timezone})`,
    student.waiting && `${counted(student.waiting, "point")} waiting`,
  ];
  const actions = [
    "deduct",
    "comment",
    "extend",
    "handed in",
    student.status === "rejected" && student.late && "waive late",
    student.status === "rejected" && "waive format",
    tagsOf(student).includes("renamed") && "waive renamed",
  ];
  const wouldEarn = student.wouldEarn === null ? "" : ` It would earn ${student.wouldEarn}.`;
  const parts = store.assignment.parts.filter((part) => part.id in student.parts);
  const headings = ["Part", "Score", "Result", "Adjust"].map((text) => el("th", { scope: "col" }, text));
  const report = `report?student=${encodeURIComponent(student.id)}`;
  fill(
    $("student"),
    el(
      "div",
      { className: "heading" },
      el("h2", {}, nameOf(student), tagsOf(student).map(tag)),
      el("p", { id: "total" }, el("b", {}, `${student.score ?? "–"}`), ` / ${store.assignment.maxScore}`),
    ),
    el("p", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
    student.reason && el("p", { className: "notice bad" }, student.reason + wouldEarn),
    student.regrade && el("p", { className: "notice" }, REGRADE),
    student.earlyExtension && el("p", { className: "notice" }, EARLY_EXTENSION),
    el(
      "p",
      { className: "buttons" },
      actions.filter(Boolean).map((action) => actionButton(student, null, action)),
      !store.hideNames && el("a", { href: report, target: "_blank" }, "Full report"),
    ),
    adjustments(student, null, student.deductions),
    parts.length &&
      el(
        "table",
        {},
        el("thead", {}, el("tr", {}, headings)),
        el("tbody", {}, parts.map((part) => partRow(student, part))),
      ),
  );
}

async function drawSources(student) {
  const wanted = JSON.stringify([student?.id, student?.work, store.hideNames]);
  if (wanted === sourcesOf) return;
  sourcesOf = wanted;
  fill($("sources"));
  if (!student) return;
  const sources = await ask(`sources?student=${encodeURIComponent(student.id)}`);
  if (wanted !== sourcesOf) return;
  // Code is often signed, and a path may hold a name, so hiding names folds both away.
  const file = ([path, text], index) =>
    el(
      "details",
      { open: !store.hideNames },
      el("summary", {}, store.hideNames ? `File ${index + 1} (it may name its author)` : path),
      el("pre", { className: "code", tabIndex: 0 }, highlighted(text)),
    );
  fill($("sources"), Object.entries(sources).map(file));
}

export function drawStudents() {
  const students = listed();
  const student = store.students.get(session.student) ?? students[0];
  session.student = student?.id ?? "";
  const entry = (each) =>
    el(
      "button",
      { "aria-current": each === student, onclick: () => show(each.id) },
      el("span", {}, nameOf(each), tagsOf(each).map(tag)),
      el("span", { className: "quiet" }, `${each.score ?? "–"}`),
    );
  fill($("roll"), students.length ? students.map(entry) : el("p", { className: "quiet" }, "Nobody matches."));
  $("roll").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  if (student) drawStudent(student);
  else fill($("student"));
  drawSources(student).catch(complain);
}

/** What a key does here, if anything. */
export function studentKey(key) {
  const step = (by) => {
    const students = listed();
    const next = students[students.findIndex((student) => student.id === session.student) + by];
    if (next) show(next.id);
  };
  return { j: () => step(1), k: () => step(-1), "/": () => $("search").select() }[key];
}

$("search").oninput = () => show("");
