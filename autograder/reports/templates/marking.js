// Runs a marker's page. A mark has the fields of `Mark` in gradebook/written/marks.py.
"use strict";
const byId = (id) => document.getElementById(id);
const { assignment, folder, marker, maxima, answers, texts } = JSON.parse(byId("data").textContent);
const prefix = `linlab/1/${folder}/${assignment}/${encodeURIComponent(marker.toLowerCase())}/`;
// This maps an answer's id to its draft: the `mark`, the rubric's `ticks`, and whether it `isSaved`.
const drafts = new Map();
let place = 0;

const text = (name, values) => texts[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);
const timeOf = (mark) => (mark ? Date.parse(mark.time) : 0);
const markOf = (answer) => drafts.get(answer.id)?.mark;
const hasPoints = (answer) => typeof markOf(answer)?.points === "number";
const hasSeenAll = (answer) => answer.seen.every((id) => markOf(answer)?.replaces.includes(id));
const boxes = () => [...document.querySelectorAll("[data-question]:not([hidden]) input")];
const unsaved = () => [...drafts.values()].filter((draft) => !draft.isSaved).length;

function isDone(answer) {
  if (!hasPoints(answer)) return !answer.is_open && !answer.own;
  const isInRange = markOf(answer).points <= maxima[answer.question];
  return isInRange && (!answer.is_disputed || hasSeenAll(answer));
}

function tell(id, words) {
  byId(id).textContent = words;
  byId(id).hidden = !words;
}

// Each answer has a key of its own, so that two tabs do not overwrite each other's work.
function keep(draft) {
  drafts.set(draft.mark.answer, draft);
  try {
    localStorage.setItem(prefix + draft.mark.answer, JSON.stringify(draft));
  } catch {
    byId("no-storage").hidden = false;
  }
}

function restore() {
  try {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(prefix))) {
      const draft = JSON.parse(localStorage.getItem(key));
      const known = drafts.get(draft.mark.answer)?.mark;
      if (timeOf(draft.mark) >= timeOf(known)) drafts.set(draft.mark.answer, draft);
    }
  } catch {
    byId("no-storage").hidden = false;
  }
}

// Only a choice of points decides over the other markers. A comment alone does not.
function change(fields) {
  const answer = answers[place];
  const old = markOf(answer);
  // A correction must be newer than what it corrects, even if this machine's clock is behind.
  const time = new Date(Math.max(Date.now(), timeOf(old) + 1)).toISOString();
  const blank = { answer: answer.id, question: answer.question, points: null, comment: "", replaces: [] };
  const mark = { ...blank, ...old, by: marker, time, ...fields };
  if ("points" in fields) mark.replaces = [...new Set([...mark.replaces, ...answer.seen])];
  keep({ mark, ticks: boxes().map((box) => box.checked), isSaved: false });
  tell("notice", "");
  showProgress();
}

function readPoints() {
  const typed = byId("points").value.normalize("NFKC").trim().replace(",", ".");
  const maximum = maxima[answers[place].question];
  const isValid = /^(\d+\.?\d*|\.\d+)$/.test(typed) && Number(typed) <= maximum;
  tell("fault", typed && !isValid ? text("out_of_range", { maximum }) : "");
  change({ points: isValid ? Number(typed) : null });
}

function setPoints(points, isTicked) {
  if (isTicked !== undefined) for (const box of boxes()) box.checked = isTicked;
  byId("points").value = Number(points.toFixed(6));
  readPoints();
}

function showProgress() {
  const answer = answers[place];
  const pending = unsaved() ? ` · ${text("unsaved", { number: unsaved() })}` : "";
  byId("progress").textContent = text("progress", { marked: answers.filter(isDone).length, total: answers.length }) + pending;
  const peers = answers.filter((other) => other.question === answer.question);
  const position = (index) => text("place", { number: index + 1, total: peers.length });
  const label = (other, index) => position(index) + (isDone(other) ? " ✓" : "");
  byId("place").replaceChildren(...peers.map((other, index) => new Option(label(other, index), other.id)));
  byId("place").value = answer.id;
  byId("confirm").hidden = !hasPoints(answer) || hasSeenAll(answer);
  byId("unmarked").disabled = answers.every(isDone);
}

function describe(mark) {
  const points = mark.points ?? text("no_points");
  if (!mark.comment) return text("gave", { marker: mark.by, points });
  return text("gave_with_comment", { marker: mark.by, points, comment: mark.comment });
}

function showAnswer(answer) {
  byId("question").value = answer.question;
  for (const part of document.querySelectorAll("[data-question]")) {
    part.hidden = part.dataset.question !== answer.question;
  }
  tell("doubt", answer.doubt);
  byId("text").textContent = answer.text;
  byId("text").scrollTop = 0;
  const image = ({ name, source }) => Object.assign(new Image(), { alt: name, src: source });
  byId("pictures").replaceChildren(...answer.pictures.map(image));
  const [summary, names] = byId("whose").children;
  const count = answer.students.length;
  summary.textContent = count > 1 ? text("shared", { number: count }) : text("whose");
  names.textContent = answer.students.join(", ");
  byId("whose").open = false;
  const lines = answer.earlier.map((mark) => text("earlier", { mark: describe(mark) }));
  lines.push(...answer.others.map(describe));
  if (answer.others.some((mark) => mark.points !== null)) lines.push(text("replaces"));
  tell("others", lines.join("\n"));
}

function show() {
  const answer = answers[place];
  const draft = drafts.get(answer.id);
  showAnswer(answer);
  boxes().forEach((box, index) => (box.checked = Boolean(draft?.ticks[index])));
  byId("maximum").textContent = maxima[answer.question];
  byId("points").value = draft?.mark.points ?? "";
  byId("comment").value = draft?.mark.comment ?? "";
  tell("fault", "");
  const marks = [...drafts.values()].map(({ mark }) => mark).filter((mark) => mark.question === answer.question);
  const comments = [...new Set(marks.map((mark) => mark.comment.trim()).filter(Boolean))];
  const options = comments.map((comment) => new Option(comment.slice(0, 80), comment));
  byId("reuse").replaceChildren(new Option(text("reuse"), ""), ...options);
  byId("reuse").hidden = !comments.length;
  byId("previous").disabled = place === 0;
  byId("next").disabled = place === answers.length - 1;
  showProgress();
}

// Points that are not valid stay on show, so that the marker does not take them as given.
function go(index) {
  if (!byId("fault").hidden) return showProgress();
  const before = answers[place].question;
  if (index >= 0 && index < answers.length) place = index;
  show();
  const top = answers[place].question === before ? "main" : "nav";
  if (document.querySelector(top).getBoundingClientRect().top < 0) document.querySelector(top).scrollIntoView();
}

function nextUnmarked() {
  const later = answers.findIndex((answer, index) => index > place && !isDone(answer));
  return later >= 0 ? later : answers.findIndex((answer) => !isDone(answer));
}

function save() {
  restore();
  const marks = [...drafts.values()].map((draft) => draft.mark);
  const json = JSON.stringify({ format: 1, assignment, marks }, null, 1);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  link.download = `${assignment}-marks-${marker}.json`;
  link.click();
  for (const draft of drafts.values()) keep({ ...draft, isSaved: true });
  const left = answers.filter((answer) => !isDone(answer)).length;
  tell("notice", text("saved", { file: link.download, left }));
  showProgress();
}

async function load(file) {
  try {
    const saved = JSON.parse(await file.text());
    if (saved.format !== 1 || saved.assignment !== assignment) throw new Error("another kind of file");
    const own = saved.marks.filter((mark) => mark.by.toLowerCase() === marker.toLowerCase());
    const newer = own.filter((mark) => timeOf(mark) > timeOf(drafts.get(mark.answer)?.mark));
    newer.sort((one, other) => timeOf(one) - timeOf(other));
    for (const mark of newer) keep({ mark: { comment: "", replaces: [], ...mark }, ticks: [], isSaved: true });
    tell("notice", text("loaded", { marker, file: file.name, own: own.length, newer: newer.length }));
  } catch {
    tell("notice", text("not_marks", { file: file.name, assignment }));
  }
  byId("load").value = "";
  show();
}

byId("points").oninput = readPoints;
byId("points").onfocus = () => byId("points").select();
byId("comment").oninput = () => change({ comment: byId("comment").value.toWellFormed?.() ?? byId("comment").value });
byId("reuse").onchange = () => {
  byId("comment").value = [byId("comment").value.trim(), byId("reuse").value].filter(Boolean).join("\n");
  byId("reuse").value = "";
  byId("comment").oninput();
};
for (const box of document.querySelectorAll(".line input")) {
  box.onchange = () => setPoints(boxes().reduce((sum, one) => sum + (one.checked ? Number(one.value) : 0), 0));
}
byId("none").onclick = () => setPoints(0, false);
byId("full").onclick = () => setPoints(maxima[answers[place].question], true);
byId("confirm").onclick = readPoints;
byId("previous").onclick = () => go(place - 1);
byId("next").onclick = () => go(place + 1);
byId("unmarked").onclick = () => go(nextUnmarked());
byId("place").onchange = () => go(answers.findIndex((answer) => answer.id === byId("place").value));
byId("question").onchange = () => {
  go(answers.findIndex((answer) => answer.question === byId("question").value));
  byId("question").value = answers[place].question;
};
byId("save").onclick = save;
byId("load").onchange = () => byId("load").files[0] && load(byId("load").files[0]);
document.onkeydown = (event) => {
  const isNext = event.ctrlKey || event.metaKey || event.target === byId("points");
  if (event.key !== "Enter" || event.isComposing || !isNext) return;
  event.preventDefault();
  go(place + 1);
  byId("points").focus();
  byId("points").select();
};
window.onstorage = () => {
  restore();
  show();
};
window.onbeforeunload = (event) => {
  if (unsaved() && !byId("no-storage").hidden) event.preventDefault();
};

for (const { id, own } of answers) if (own) drafts.set(id, { mark: own, ticks: [], isSaved: true });
restore();
place = Math.max(0, answers.findIndex((answer) => !isDone(answer)));
show();
