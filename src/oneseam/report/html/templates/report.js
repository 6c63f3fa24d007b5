"use strict";

const FIRST_ROWS = 12;

function setUpTheme() {
  const root = document.documentElement;
  document.getElementById("theme").addEventListener("click", () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.style.colorScheme = (root.style.colorScheme || preferred) === "dark" ? "light" : "dark";
  });
}

function setUpCopying() {
  for (const button of document.querySelectorAll(".copy")) {
    const command = button.previousElementSibling;
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(command.textContent);
        button.textContent = "Copied";
      } catch {
        // A page that is served without HTTPS has no clipboard.
        getSelection().selectAllChildren(command);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
  }
}

function scrollToBestSeams() {
  for (const listing of document.querySelectorAll(".source pre")) {
    const line = listing.querySelector(".in-1");
    const depth = line ? line.offsetTop - listing.offsetTop : 0;
    if (depth > 0.8 * listing.clientHeight) listing.scrollTop = depth - listing.clientHeight / 4;
  }
}

function sortKey(cell) {
  if (!cell.classList.contains("figure")) return cell.textContent.toLowerCase() || null;
  const digits = cell.textContent.replace(/\D/g, "");
  return digits ? Number(digits) : null;
}

function sortedBy(rows, column, ascending) {
  const keyed = rows.map((row) => ({ row, key: sortKey(row.cells[column]) }));
  const known = keyed.filter(({ key }) => key !== null);
  known.sort((a, b) => ((a.key > b.key) - (a.key < b.key)) * (ascending ? 1 : -1));
  return [...known, ...keyed.filter(({ key }) => key === null)].map(({ row }) => row);
}

function setUpRanking() {
  const table = document.getElementById("functions");
  const [filter, shown, more] = ["filter", "shown", "more"].map((id) => document.getElementById(id));
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  const ranked = [...body.rows];
  const wordsOf = (row) => `${row.firstChild.textContent} ${row.lastChild.textContent}`.toLowerCase();
  let expanded = false;

  function show() {
    const wanted = filter.value.toLowerCase().split(/\s+|::/);
    const matches = [...body.rows].filter((row) => wanted.every((word) => wordsOf(row).includes(word)));
    // A candidate is never folded away, however many functions were passed over above it.
    const visible = new Set(matches.filter((row, place) => expanded || place < FIRST_ROWS || row.matches(".chosen")));
    for (const row of ranked) row.hidden = !visible.has(row);
    shown.value = `${visible.size.toLocaleString("en")} of ${ranked.length.toLocaleString("en")}`;
    more.hidden = !expanded && visible.size === matches.length;
    more.textContent = expanded ? "Show fewer" : `Show all ${matches.length.toLocaleString("en")}`;
  }

  function sort(heading) {
    const was = heading.ariaSort;
    const ascending = was ? was === "descending" : !heading.classList.contains("figure");
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
    body.append(...sortedBy(ranked, heading.cellIndex, ascending));
    show();
  }

  for (const heading of headings) heading.firstChild.addEventListener("click", () => sort(heading));
  filter.addEventListener("input", show);
  more.addEventListener("click", () => {
    expanded = !expanded;
    show();
    if (!expanded) more.scrollIntoView({ block: "nearest" });
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== filter && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      filter.focus();
    }
  });
  show();
}

document.documentElement.classList.add("has-script");
setUpTheme();
setUpCopying();
setUpRanking();
scrollToBestSeams();
