"use strict";

const NO_MATCH = 0, IN_WORD = 1, WHOLE_WORDS = 2;
const batch = Number(document.querySelector("main").dataset.batch);
const [search, count] = ["search", "count"].map((id) => document.getElementById(id));
const dots = [...document.querySelectorAll("svg g")];
const number = (value) => value.toLocaleString("en");
let terms = [];
let printing = false;

// As `searchable` in names.py. Going through upper case turns ß into ss.
function searchable(text) {
  return text.toLowerCase().toUpperCase().normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f]/g, "").normalize("NFC").replaceAll("\u03c2", "\u03c3")
    .replace(/[\u2018\u2019\u02bc]/g, "'").replace(/[\u201c-\u201e]/g, '"').replace(/[\s=]+/g, " ");
}

// An item is an answer, with its question if it has one.
function itemsOf(list) {
  return [...list.querySelectorAll("b")].map((answer) => {
    const parts = [answer.parentNode.querySelector("span"), answer].filter(Boolean);
    const text = parts.map((part) => part.textContent).join(" ");
    return { parts, text, plain: searchable(text) };
  });
}

// Where a term is in an item: as whole words if it can be, or else anywhere.
function find(term, { plain }) {
  const first = plain.indexOf(term);
  const isLetter = (at) => /[\p{L}\p{N}]/u.test(plain[at] ?? "");
  for (let at = first; at >= 0; at = plain.indexOf(term, at + 1)) {
    if (!isLetter(at - 1) && !isLetter(at + term.length)) return { at, grade: WHOLE_WORDS };
  }
  return { at: first, grade: first < 0 ? NO_MATCH : IN_WORD };
}

function gradeOf(items) {
  const best = (term) => items.reduce((grade, item) => Math.max(grade, find(term, item).grade), NO_MATCH);
  return Math.min(...terms.map(best));
}

// A row's itemsets: its own, and those of the variants and rules that are folded under it.
function itemsetsOf(entry) {
  return (entry.itemsets ??= [...entry.row.querySelectorAll(".items")].map(itemsOf));
}

// The place in a text that stands for this place in its searchable form.
function placeIn(text, place) {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (searchable(text.slice(0, middle)).length <= place) low = middle;
    else high = middle - 1;
  }
  return low;
}

function markIn(item, term) {
  const { at, grade } = find(term, item);
  if (grade === NO_MATCH) return;
  let [start, end] = [at, at + term.length].map((place) => placeIn(item.text, place));
  for (const part of item.parts) {
    const text = part.textContent;
    const from = Math.max(start, 0);
    if (from < Math.min(end, text.length)) {
      const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(from, end) });
      part.replaceChildren(text.slice(0, from), mark, text.slice(end));
    }
    [start, end] = [start - text.length - 1, end - text.length - 1];
  }
}

function markMatches(entry) {
  for (const mark of entry.row.querySelectorAll("mark")) mark.replaceWith(mark.textContent);
  if (!terms.length) return;
  itemsetsOf(entry).forEach((items, index) => {
    if (gradeOf(items) === NO_MATCH) return;
    for (const item of items) for (const term of terms) markIn(item, term);
    const details = items[0].parts[0].closest("details");
    if (details && gradeOf(entry.itemsets[0]) < gradeOf(entry.itemsets[index])) details.open = true;
  });
}

class List {
  constructor(section) {
    this.section = section;
    this.table = section.querySelector("table");
    this.body = this.table.tBodies[0];
    this.more = section.querySelector(".more");
    this.entries = [...this.body.rows].map((row, index) => ({ row, rank: index + 1 }));
    this.column = 0;
    for (const heading of this.table.tHead.rows[0].cells) {
      const button = document.createElement("button");
      button.append(...heading.childNodes);
      button.addEventListener("click", () => this.sortBy(heading));
      heading.append(button);
    }
    this.more.addEventListener("click", () => this.goTo(this.limit, 2 * this.limit));
  }

  filter() {
    const grade = (entry) => itemsetsOf(entry).reduce((best, items) => Math.max(best, gradeOf(items)), NO_MATCH);
    for (const entry of this.entries) entry.grade = terms.length ? grade(entry) : WHOLE_WORDS;
    this.found = this.entries.filter((entry) => entry.grade !== NO_MATCH);
    if (this.column === 0) this.found.sort((a, b) => b.grade - a.grade);
    this.limit = batch;
    this.draw();
  }

  draw() {
    const shown = printing ? this.found : this.found.slice(0, this.limit);
    const rows = document.createDocumentFragment();
    for (const entry of shown) {
      entry.row.classList.remove("later");
      markMatches(entry);
      rows.append(entry.row);
    }
    this.body.replaceChildren(rows);
    this.section.hidden = !shown.length;
    this.more.hidden = shown.length === this.found.length;
    this.more.textContent = `Show more (${number(this.found.length - shown.length)} left)`;
  }

  sortBy(heading) {
    const before = heading.getAttribute("aria-sort") ?? (heading.cellIndex ? "ascending" : "descending");
    const sign = before === "descending" ? 1 : -1;
    this.table.querySelector("[aria-sort]").removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
    this.column = heading.cellIndex;
    for (const entry of this.entries) entry.key = sign * entry.row.cells[this.column].dataset.value;
    this.entries.sort((a, b) => a.key - b.key || a.rank - b.rank);
    this.filter();
    if (this.table.getBoundingClientRect().top < 0) this.table.scrollIntoView();
  }

  goTo(index, limit) {
    this.limit = Math.max(this.limit, limit);
    this.draw();
    this.body.rows[index].tabIndex = -1;
    this.body.rows[index].focus();
  }
}

const lists = [...document.querySelectorAll(".list")].map((section) => new List(section));

function searchAll() {
  // A comma stands between items, but for one inside a number.
  terms = search.value.split(/,(?!\d)/).map((text) => searchable(text).trim()).filter(Boolean);
  for (const list of lists) list.filter();
  const ranks = new Set(lists[0].found.map((entry) => entry.rank));
  for (const dot of dots) dot.classList.toggle("out", !ranks.has(Number(dot.dataset.rank)));
  const total = (key) => number(lists.reduce((sum, list) => sum + list[key].length, 0));
  count.textContent = terms.length ? `${total("found")} of ${total("entries")} match “${search.value.trim()}”` : "";
}

// Paper gets every row that matches, with all that is folded under it.
function printAll() {
  printing = true;
  for (const list of lists) list.draw();
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => {
    printing = false;
    for (const details of closed) details.open = false;
    for (const list of lists) list.draw();
  }, { once: true });
}

if (lists.length) {
  for (const dot of dots) {
    dot.addEventListener("click", () => {
      search.value = "";
      searchAll();
      const index = lists[0].found.findIndex((entry) => entry.rank === Number(dot.dataset.rank));
      lists[0].goTo(index, index + 1);
    });
  }
  search.addEventListener("input", searchAll);
  addEventListener("beforeprint", printAll);
  document.getElementById("controls").hidden = false;
  searchAll();
}
