// The dialog in which one decision about one student is typed.

import { $, el, fill, say } from "./dom.js";
import { presentValues, refusal, replacing, save } from "./saving.js";
import { marksAt, nameOf, showProblem, store, withCommonComments } from "./store.js";

export const ACTIONS = {
  mark: { name: "Mark", points: "Points", help: "Penalties, such as for a renamed file, still apply." },
  override: {
    name: "Override",
    points: "New score",
    reason: true,
    help: "This takes the place of the part's tests and its penalties.",
  },
  deduct: {
    name: "Deduct",
    points: "Points to take off",
    reason: true,
    help: "For example, for work that was not shown. A score never goes below 0.",
  },
  comment: { name: "Comment", reason: true, help: "This changes no score." },
  "waive late": { name: "Waive lateness", help: "The hand-in is neither rejected nor penalised for being late." },
  "waive format": { name: "Waive the format", help: "The hand-in counts, whatever form it came in." },
  "waive renamed": { name: "Waive renaming", help: "A changed file name costs nothing." },
  "waive design": { name: "Waive the design cost", help: "Broken design rules are still listed, but cost nothing." },
  "waive header": { name: "Waive the header cost", help: "An incomplete header costs nothing." },
  extend: { name: "Extend the deadline", time: "New deadline", help: "For this student only." },
  "handed in": {
    name: "Set the hand-in time",
    time: "Time of the hand-in",
    help: "For work that reached you some other way, such as by email.",
  },
};

const form = $("editor-form");

// What the open dialog is about: {student, title, revisit, change, isSaving}.
let editing = null;

function field(name, label, value, required) {
  const input = Object.assign(form.elements[name], { value: value ?? "", required });
  input.closest("label").hidden = !label;
  $(`editor-${name}-label`).textContent = label ?? "";
}

function commonReasons(action) {
  const marks = [...store.students.values()].flatMap((student) => student.marks);
  const common = withCommonComments(marks.filter((mark) => mark.action === action));
  return [...new Set(common.map((mark) => mark.comment))];
}

/** How near the code is to right, for whoever gives it partial credit. */
function drawRepair(repair) {
  $("editor-repair").hidden = !repair;
  if (!repair) return;
  const lines = repair.diff.map(({ sign, code }) =>
    el(sign === "+" ? "ins" : "del", {}, `${sign} ${code}`),
  );
  fill($("editor-repair"), el("p", {}, repair.message), lines.length > 0 && el("pre", {}, lines));
}

function drawDialog(part) {
  const { student, title, change } = editing;
  const { help, points, time, reason } = ACTIONS[change.action];
  const { was, beside } = change;
  let commentLabel = "Comment, if any";
  if (reason) commentLabel = points ? "Reason" : "Comment";
  $("editor-title").textContent = `${nameOf(student)}: ${title}`;
  $("editor-help").textContent = help;
  say($("editor-others"), beside.length && !was ? `Already taken off: ${presentValues([change])}` : "");
  drawRepair(change.action === "override" ? student.parts[part?.id]?.repair : null);
  field("points", points && (part ? `${points} (0 to ${part.points})` : points), was?.points, !!points);
  field("time", time && `${time} (${store.assignment.timezone})`, was?.time, !!time);
  field("comment", `${commentLabel} (the student sees it)`, was?.comment, !!reason);
  fill($("reasons"), commonReasons(change.action).map((value) => el("option", { value })));
  say($("editor-problem"), "");
}

/** The mark that a change replaces. A deduction replaces only the one that is being edited. */
function replaced(student, part, action, edited) {
  const marks = marksAt(student, part, action);
  if (action !== "deduct") return marks[0] ?? null;
  return marks.find((mark) => mark.comment === edited?.comment) ?? null;
}

/** `part` is null for the whole hand-in. `mark` is the one to edit, where there can be several. */
export function edit(student, part, action, revisit, mark = null) {
  const { name } = ACTIONS[action];
  const place = [student.id, part?.id ?? "", action];
  const change = replacing(...place, replaced(...place, mark));
  editing = { student, title: part ? `${name} (${part.id})` : name, revisit, change, isSaving: false };
  drawDialog(part);
  $("editor").showModal();
}

async function submit() {
  const mine = editing;
  const { student, title, revisit, change } = mine;
  const now = { work: (student.parts[change.part] ?? student).work };
  for (const cell of ["points", "comment", "time"]) now[cell] = form.elements[cell].value.trim();
  const step = { changes: [{ ...change, now }], label: title, subject: () => nameOf(student), revisit };
  const isStillOpen = () => editing === mine && $("editor").open;
  mine.isSaving = true;
  try {
    await save(step);
    if (isStillOpen()) $("editor").close();
  } catch (error) {
    const reason = refusal(step, error);
    if (isStillOpen()) explain(reason, error.isConflict);
    else showProblem(step, () => `Not saved: ${title} (${step.subject()}). ${reason}`);
  } finally {
    mine.isSaving = false;
  }
}

function explain(reason, isConflict) {
  let advice = "";
  if (isConflict) {
    // The marker is shown the other's values now, so the next save is made in sight of them.
    const { student, part, action, was } = editing.change;
    editing.change = replacing(student, part, action, replaced(student, part, action, was));
    advice = ` Save again to ${editing.change.was ? "put yours in its place" : "add yours"}, or cancel.`;
    say($("editor-others"), "");
  }
  say($("editor-problem"), `Not saved: ${reason}${advice}`);
}

form.onsubmit = (event) => {
  event.preventDefault();
  if (!editing.isSaving) submit();
};
$("editor-cancel").onclick = () => $("editor").close();
