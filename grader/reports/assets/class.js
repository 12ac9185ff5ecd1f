/* Sorts and filters the table of students. Only the rows in view are in the document.
   This file is put on one line, so end every statement and use only this kind of comment. */
"use strict";
const [table, search, need, shown, more] =
  ["table", "find", "need", "shown", "more"].map((id) => document.getElementById(id));
const body = table.tBodies[0];
const headings = [...table.tHead.rows[0].cells];
const TEXT_COLUMNS = 2;
const STEP = Number(more.dataset.step);
const collator = new Intl.Collator(undefined, { numeric: true });

/* So that "zoe" finds a name that is written with an accent. */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const students = [...body.rows].map((row) => ({
  row,
  name: folded(row.cells[0].textContent),
  needs: (row.dataset.needs ?? "").split(","),
}));
let limit = STEP;

function draw(most = limit) {
  const wanted = folded(search.value.trim());
  const matching = students.filter(
    (student) => student.name.includes(wanted) && (!need.value || student.needs.includes(need.value)),
  );
  const rows = matching.slice(0, most).map((student) => student.row);
  body.replaceChildren();
  for (const row of rows) {
    row.hidden = false;
    body.append(row);
  }
  shown.value = `Showing ${rows.length.toLocaleString()} of ${matching.length.toLocaleString()}`;
  more.hidden = rows.length === matching.length;
}

function sortBy(heading) {
  const column = heading.cellIndex;
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  for (const student of students) {
    const text = student.row.cells[column].textContent;
    student.key = column < TEXT_COLUMNS ? text : parseFloat(text);
  }
  /* Scores that are not known come last, whichever way the rest go. */
  students.sort((a, b) =>
    column < TEXT_COLUMNS
      ? sign * collator.compare(a.key, b.key)
      : isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0,
  );
  draw();
}

for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
for (const control of [search, need]) {
  control.addEventListener("input", () => {
    limit = STEP;
    draw();
  });
}
more.addEventListener("click", () => {
  limit *= 2;
  draw();
});
addEventListener("beforeprint", () => draw(Infinity));
addEventListener("afterprint", () => draw());
draw();
