// The banners above both views: what went wrong, and which marks have gone from the file.

import { $, counted, el, fill } from "./dom.js";
import { ask, complain, enqueue, fetchClass, nameOf, store } from "./store.js";

export function drawNotices() {
  $("problem").hidden = !store.problems.size;
  fill($("problem-text"), [...store.problems.values()].map((content) => el("p", {}, content())));

  const { lost } = store;
  const item = ({ student, description }) =>
    el("li", {}, `${nameOf(store.students.get(student) ?? { id: student })}, ${description}`);
  $("lost").hidden = !lost.length;
  $("lost-count").textContent = `${counted(lost.length, "mark")} ${lost.length === 1 ? "has" : "have"}`;
  fill($("lost-marks"), lost.map(item));
}

function settleLost(choice, status) {
  enqueue(async () => {
    await ask(`lost/${choice}`, { method: "POST" });
    await fetchClass();
    store.status = status;
  }).catch(complain);
}

$("restore-lost").onclick = () => settleLost("restore", "The marks are restored.");
$("forget-lost").onclick = () => settleLost("forget", "The marks file stands as it is.");
$("dismiss").onclick = () => {
  store.problems.clear();
  store.onChange();
};
