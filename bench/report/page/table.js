// Sortable tables, each with the meaning of its columns.
/* global html, sizeText, numberText, unique */
/* exported table */
"use strict";

const ROWS_IN_VIEW = 20;
const MEANINGS = {
  chosen: "what auto or best picked",
  median_us: "the median time, in microseconds",
  ci_low_us: "with ci_high_us, the median's 95% confidence interval",
  vs_mpi: "the time divided by that of the MPI library's own call; below 1 is faster",
  limit_us: "the least time that the links' rates allow",
  bound: "a proven lower bound on the load of the busiest link, in messages",
  routed: "the load of the busiest link, computed from the routes",
  counted: "the same load, read from byte counters",
  timed: "the time divided by that of one message between adjacent hosts on an idle network",
  gap: "routed divided by bound",
  impact: "the time beside the congestors divided by the time alone",
  predicted_impact: "the impact on a fabric that shares its links fairly",
  relative: "the rate divided by the rate expected",
  waiting_seconds: "the part of the time spent waiting for a late rank",
};

function cell(row, key) {
  const value = row[key];
  if (typeof value === "number") {
    return html("td", { class: "number" }, key === "size" ? sizeText(value) : numberText(value));
  }
  if (typeof value === "boolean") return html("td", {}, value ? "yes" : "no");
  return value === null || value === undefined
    ? html("td", { class: "number", title: (row.reasons || {})[key] }, "–")
    : html("td", {}, String(value));
}

function compareCells(a, b) {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return String(a).localeCompare(String(b), "en", { numeric: true });
}

function sortBy(header, key, body) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  [...body.children].sort((a, b) => sign * compareCells(a.row[key], b.row[key]))
    .forEach(line => body.append(line));
}

// Tab reaches one row, and the arrow keys the others.
function makeWalkable(body, visit) {
  for (const line of body.children) {
    line.tabIndex = line.previousSibling ? -1 : 0;
    line.addEventListener("focus", () => {
      body.querySelector("[tabindex='0']").tabIndex = -1;
      line.tabIndex = 0;
      visit(line.row);
    });
  }
  body.addEventListener("keydown", event => {
    const next = { ArrowDown: event.target.nextSibling, ArrowUp: event.target.previousSibling,
      Home: body.firstChild, End: body.lastChild }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}

// Without `keys`, every column that has a plain value in some row. `visit` gets the row in focus.
function table(rows, keys, visit) {
  const isPlain = value => value !== undefined && typeof value !== "object";
  const columns = (keys || unique(rows.flatMap(Object.keys)))
    .filter(key => rows.some(row => isPlain(row[key])));
  const body = html("tbody", {}, rows.map(row => Object.assign(html("tr",
    { class: row.standing === "fastest" && "fastest" }, columns.map(key => cell(row, key))), { row })));
  const header = key => html("th", { class: rows.some(row => typeof row[key] === "number") && "number" },
    html("button", { click: event => sortBy(event.currentTarget.parentNode, key, body) }, key));
  if (visit) makeWalkable(body, visit);
  return html("div", {},
    html("div", { class: "scroll", tabindex: 0 },
      html("table", {}, html("thead", {}, html("tr", {}, columns.map(header))), body)),
    rows.length > ROWS_IN_VIEW
      && html("p", { class: "note" }, `Scroll the table for all ${rows.length} rows.`),
    html("dl", { class: "note" }, columns.filter(key => Object.keys(MEANINGS).includes(key))
      .map(key => [html("dt", {}, key), html("dd", {}, MEANINGS[key])])));
}
