"use strict";

function enhance(table) {
  const body = table.tBodies[0];
  const [search, count, more] = ["search", "count", "more"].map((id) => document.getElementById(id));
  const dots = [...document.querySelectorAll("svg g")];
  const batch = Number(table.dataset.batch);
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const number = (value) => value.toLocaleString("en");
  const patterns = [...body.rows].map((row) => ({ row, rank: Number(row.dataset.rank) }));
  let limit = batch;

  // A pattern's own text comes first, then that of each variant. Questions count in full.
  function texts(pattern) {
    pattern.texts ??= [...pattern.row.querySelectorAll(".items")].map((list) =>
      plain([...list.children].map((item) => item.textContent).join("\n")),
    );
    return pattern.texts;
  }

  function draw() {
    const words = plain(search.value).split(/[\s=]+/).filter(Boolean);
    const fits = (text) => words.every((word) => text.includes(word));
    const found = words.length ? patterns.filter((pattern) => texts(pattern).some(fits)) : patterns;
    const shown = found.slice(0, limit);
    for (const pattern of shown) {
      pattern.row.hidden = false;
      if (words.length && !fits(texts(pattern)[0])) pattern.row.querySelector("details").open = true;
    }
    body.replaceChildren(...shown.map((pattern) => pattern.row));
    const ranks = new Set(found.map((pattern) => pattern.rank));
    for (const dot of dots) dot.classList.toggle("out", !ranks.has(Number(dot.dataset.rank)));
    more.hidden = shown.length === found.length;
    count.textContent = found.length
      ? `Showing ${number(shown.length)} of ${number(found.length)}${words.length ? " that match" : ""}`
      : "No pattern matches";
  }

  function sortBy(heading) {
    const sign = heading.getAttribute("aria-sort") === "descending" ? 1 : -1;
    table.querySelector("[aria-sort]").removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
    for (const pattern of patterns) pattern.key = sign * pattern.row.dataset[heading.dataset.key];
    patterns.sort((a, b) => a.key - b.key || a.rank - b.rank);
    limit = batch;
    draw();
  }

  function goTo(index) {
    body.rows[index].tabIndex = -1;
    body.rows[index].focus();
  }

  for (const heading of table.querySelectorAll("[data-key]")) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(heading));
    heading.append(button);
  }
  for (const dot of dots) {
    dot.addEventListener("click", () => {
      const index = patterns.findIndex((pattern) => pattern.rank === Number(dot.dataset.rank));
      search.value = "";
      limit = Math.max(limit, index + 1);
      draw();
      goTo(index);
    });
  }
  search.addEventListener("input", () => {
    limit = batch;
    draw();
  });
  more.addEventListener("click", () => {
    const next = limit;
    limit *= 2;
    draw();
    goTo(next);
  });
  document.getElementById("controls").hidden = false;
  draw();
}

document.querySelectorAll("table").forEach(enhance);
