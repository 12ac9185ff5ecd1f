/* Sorts and filters the table of students. Only the rows in view are in the document.
   What is shown is kept in the address, so that Back, a reload and a link all bring it back.
   This file is put on one line, so end every statement and use only this kind of comment. */
"use strict";
const [table, search, need, shown, more] =
  ["table", "find", "need", "shown", "more"].map((id) => document.getElementById(id));
const body = table.tBodies[0];
const headings = [...table.tHead.rows[0].cells];
const groups = [...document.querySelectorAll("details[id]")];
const openAtFirst = groups.filter((group) => group.open);
const TEXT_COLUMNS = 2;
const STEP = Number(more.dataset.step);
const collator = new Intl.Collator(undefined, { numeric: true });

/* So that "zoe" finds a name that is written with an accent. */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const everyone = [...body.rows].map((row) => ({
  row,
  name: folded(`${row.cells[0].textContent} ${row.title}`),
  needs: (row.dataset.needs ?? "").split(","),
}));
let students = everyone;
let limit = STEP;
let sortedBy = null;
let descending = false;
let printing = false;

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

function sort() {
  for (const heading of headings) heading.removeAttribute("aria-sort");
  students = [...everyone];
  if (!sortedBy) return;
  sortedBy.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const column = sortedBy.cellIndex;
  const sign = descending ? -1 : 1;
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
}

function writeAddress() {
  if (printing) return;
  const state = new URLSearchParams();
  if (search.value) state.set("find", search.value);
  if (need.value) state.set("show", need.value);
  if (sortedBy) state.set("sort", sortedBy.dataset.key);
  if (sortedBy && descending) state.set("order", "descending");
  if (limit > STEP) state.set("rows", limit);
  for (const group of groups) {
    if (group.open !== openAtFirst.includes(group)) state.append(group.open ? "open" : "closed", group.id);
  }
  const address = new URL(location.href);
  address.hash = state.toString();
  if (address.hash !== location.hash) history.replaceState(null, "", address);
}

function readAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  search.value = state.get("find") ?? "";
  need.value = state.get("show") ?? "";
  /* The address may be from before a regrade, and name a need that nobody has now. */
  if (need.selectedIndex < 0) need.value = "";
  sortedBy = headings.find((heading) => heading.dataset.key === state.get("sort"));
  descending = state.get("order") === "descending";
  limit = Math.max(Number(state.get("rows")) || 0, STEP);
  for (const group of groups) {
    group.open = openAtFirst.includes(group)
      ? !state.getAll("closed").includes(group.id)
      : state.getAll("open").includes(group.id);
  }
  sort();
  draw();
}

for (const heading of headings) {
  heading.addEventListener("click", () => {
    descending = heading === sortedBy && !descending;
    sortedBy = heading;
    sort();
    draw();
    writeAddress();
  });
}
for (const control of [search, need]) {
  control.addEventListener("input", () => {
    limit = STEP;
    draw();
    writeAddress();
  });
}
more.addEventListener("click", () => {
  limit *= 2;
  draw();
  writeAddress();
});
for (const group of groups) group.addEventListener("toggle", writeAddress);

/* Paper cannot be clicked, so it gets every row and everyone who needs a person. */
addEventListener("beforeprint", () => {
  writeAddress();
  printing = true;
  for (const group of document.querySelectorAll(".needs details")) group.open = true;
  draw(Infinity);
});
addEventListener("afterprint", () => {
  printing = false;
  readAddress();
});
addEventListener("hashchange", readAddress);
readAddress();
