// The frame around the two views, and the keyboard.

import { drawAnswers } from "./answers.js";
import { $ } from "./dom.js";
import { questions } from "./groups.js";
import { answerKey } from "./marking.js";
import { drawNotices } from "./notices.js";
import { nextToUndo, undo } from "./saving.js";
import { keepSession } from "./session.js";
import { load, store } from "./store.js";
import { drawStudents, studentKey } from "./students.js";

const onAnswers = () => location.hash !== "#students" && questions().length > 0;

function draw() {
  $("status").textContent = store.unsaved.length ? "Saving…" : store.status;
  if (store.assignment) drawView();
  drawNotices();
  keepSession();
}

function drawView() {
  document.title = `Review: ${store.assignment.title}`;
  $("title").textContent = store.assignment.title;
  $("undo").disabled = !nextToUndo();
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

/** After the first click of a double click, another answer or another mark is under the pointer. */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

function onKey(event) {
  if (!store.assignment || $("editor").open) return;
  if (event.target.matches("input")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  if (event.key === "Enter" && event.target.matches("button, a, summary")) return;
  // Some keyboards need AltGr, which is Ctrl with Alt, for a bracket.
  if (event.metaKey || event.ctrlKey !== event.altKey) return;
  // A key that is held down may move, but must not mark one answer after another.
  if (event.repeat && !/^(j|k|Arrow.*)$/.test(event.key)) return;
  const viewKey = onAnswers() ? answerKey : studentKey;
  const action = { u: undo, h: toggleNames }[event.key] ?? viewKey(event.key);
  if (!action) return;
  event.preventDefault();
  action();
}

store.onChange = draw;
$("show-answers").onclick = () => showView("answers");
$("show-students").onclick = () => showView("students");
$("undo").onclick = undo;
$("hide-names").onclick = toggleNames;
addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("keydown", onKey);
addEventListener("hashchange", draw);
addEventListener("beforeunload", (event) => store.unsaved.length && event.preventDefault());
// On coming back from a spreadsheet, a terminal or a break, show what others have done meanwhile.
addEventListener("focus", () => $("editor").open || load());

// The secret is in a cookie by now, so keep it off the screen.
history.replaceState(null, "", location.pathname + location.hash);
load();
