// Sorts and searches the table of students. Both are kept in the history, so they survive Back.
const table = document.getElementById("students");
const headings = Array.from(table.tHead.rows[0].cells);
const box = document.getElementById("find");
const order = new Intl.Collator(undefined, { numeric: true });
// This collator takes ø for o and ł for l, whose strokes are not combining marks.
const letters = new Intl.Collator("en", { sensitivity: "base" });

// Returns the words of a text, without case, accents or punctuation.
function wordsOf(text) {
  const plain = text.normalize("NFKD").toUpperCase().replace(/[\p{M}'’]/gu, "");
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

const students = Array.from(table.tBodies[0].rows, (row) => ({
  row,
  id: wordsOf(row.cells[0].textContent).join(""),
  names: wordsOf(row.cells[1].textContent),
}));

// A word may be any part of the id. In a name it must start a word, so "Li" does not find Olivia,
// unless it is in a script such as Chinese, in which names have no spaces.
function matches({ id, names }, word) {
  if (id.includes(word)) return true;
  if (!/^\p{Script=Latin}/u.test(word)) return names.join("").includes(word);
  return names.some((_, start) => {
    const rest = names.slice(start).join("");
    return letters.compare(rest.slice(0, word.length), word) === 0;
  });
}

function find(text) {
  const words = wordsOf(text);
  for (const student of students) student.row.hidden = !words.every((word) => matches(student, word));
  const found = students.filter(({ row }) => !row.hidden).length;
  document.body.classList.toggle("finding", words.length > 0);
  const output = document.getElementById("found");
  const tally = output.dataset.text.replace("{found}", found).replace("{total}", students.length);
  output.textContent = words.length ? tally : "";
}

function sort({ column, sign }) {
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  const byNumber = headings[column].classList.contains("number");
  const keyed = students.map(({ row }) => [row.cells[column].textContent, row]);
  const value = (text) => (text === "" || isNaN(text) ? -1 : Number(text));
  keyed.sort(([a], [b]) => sign * (byNumber ? value(a) - value(b) : order.compare(a, b)));
  table.tBodies[0].replaceChildren();
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

function remember(change) {
  history.replaceState({ ...history.state, ...change }, "");
}

for (const heading of headings) {
  heading.addEventListener("click", () => {
    const sorting = { column: heading.cellIndex, sign: heading.ariaSort === "ascending" ? -1 : 1 };
    sort(sorting);
    remember({ sorting });
  });
}
box.addEventListener("input", () => {
  find(box.value);
  remember({ text: box.value });
});
if (history.state?.sorting) sort(history.state.sorting);
box.value = history.state?.text ?? "";
find(box.value);
