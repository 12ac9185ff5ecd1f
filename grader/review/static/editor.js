// The dialog in which one decision about one student is typed.

import { $, el, fill, say } from "./dom.js";
import { markOf, save, store } from "./store.js";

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

function field(name, label, value, required) {
  const input = Object.assign(form.elements[name], { value: value ?? "", required });
  input.closest("label").hidden = !label;
  $(`editor-${name}-label`).textContent = label ?? "";
}

function reasonsGiven(action) {
  const marks = [...store.students.values()].flatMap((student) => student.marks);
  return [...new Set(marks.filter((mark) => mark.action === action).map((mark) => mark.comment))];
}

/** `part` is null for the whole hand-in. */
export function edit(student, part, action, revisit) {
  const { name, help, points, time, reason } = ACTIONS[action];
  const slot = { student: student.id, part: part?.id ?? "", action };
  const old = markOf(student, slot.part, action);
  const title = part ? `${name} (${part.id})` : name;
  const commentLabel = reason && points ? "Reason" : reason ? "Comment" : "Comment, if any";
  $("editor-title").textContent = title;
  $("editor-help").textContent = help;
  field("points", points && (part ? `${points} (0 to ${part.points})` : points), old?.points, !!points);
  field("time", time && `${time} (${store.assignment.timezone})`, old?.time, !!time);
  field("comment", `${commentLabel} (the student sees it)`, old?.comment, !!reason);
  fill($("reasons"), reasonsGiven(action).map((value) => el("option", { value })));
  say($("editor-problem"), "");

  form.onsubmit = (event) => {
    event.preventDefault();
    const work = (student.parts[slot.part] ?? student).work;
    const now = { ...Object.fromEntries(new FormData(form)), work };
    save([{ ...slot, now }], title, revisit).then(
      () => $("editor").close(),
      (error) => say($("editor-problem"), error.message),
    );
  };
  $("editor").showModal();
}

$("editor-cancel").onclick = () => $("editor").close();
