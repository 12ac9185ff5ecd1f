// The frame around the two views, and the keyboard.

import { answerKey, drawAnswers, questions } from "./answers.js";
import { $ } from "./dom.js";
import { complain, load, store, undo } from "./store.js";
import { drawStudents, studentKey } from "./students.js";

const onAnswers = () => location.hash !== "#students" && questions().length > 0;

function draw() {
  $("status").textContent = store.unsaved.length ? "Saving…" : store.status;
  $("problem").hidden = !store.problem;
  $("problem-text").textContent = store.problem;
  if (!store.assignment) return;
  document.title = `Review: ${store.assignment.title}`;
  $("title").textContent = store.assignment.title;
  $("undo").disabled = !store.history.length;
  $("hide-names").setAttribute("aria-pressed", store.hideNames);
  $("show-answers").hidden = !questions().length;
  for (const [view, shown] of [["answers", onAnswers()], ["students", !onAnswers()]]) {
    $(view).hidden = !shown;
    $(`show-${view}`).setAttribute("aria-current", shown);
  }
  if (onAnswers()) drawAnswers();
  else drawStudents();
}

function showView(view) {
  location.hash = view;
  draw();
}

function toggleNames() {
  store.hideNames = !store.hideNames;
  localStorage.setItem("hideNames", store.hideNames);
  $("search").value = "";
  draw();
}

const undoLast = () => undo().catch(complain);

function onKey(event) {
  if (!store.assignment || $("editor").open) return;
  if (event.target.matches("input")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  // Some keyboards need AltGr, which is Ctrl with Alt, for a bracket.
  if (event.metaKey || event.ctrlKey !== event.altKey) return;
  // A key that is held down may move, but must not mark one answer after another.
  if (event.repeat && !/^(j|k|Arrow.*)$/.test(event.key)) return;
  const viewKey = onAnswers() ? answerKey : studentKey;
  const action = { u: undoLast, h: toggleNames }[event.key] ?? viewKey(event.key);
  if (!action) return;
  event.preventDefault();
  action();
}

store.onChange = draw;
$("show-answers").onclick = () => showView("answers");
$("show-students").onclick = () => showView("students");
$("undo").onclick = undoLast;
$("hide-names").onclick = toggleNames;
$("dismiss").onclick = () => {
  store.problem = "";
  draw();
};
addEventListener("keydown", onKey);
addEventListener("hashchange", draw);
addEventListener("beforeunload", (event) => store.unsaved.length && event.preventDefault());
// On coming back from a spreadsheet, a terminal or a break, show what others have done meanwhile.
addEventListener("focus", () => $("editor").open || load().catch(complain));

// The secret is in a cookie by now, so keep it off the screen.
history.replaceState(null, "", location.pathname + location.hash);
load().catch(complain);
