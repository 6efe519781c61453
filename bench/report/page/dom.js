// Building the page. Users' text only ever becomes a text node, never markup.
/* exported html, svg, figure, choice, table, showTip, sizeText, numberText, timeText, unique, best */
"use strict";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== undefined && child !== null && child !== false) element.append(child);
  }
  return element;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const unique = values => [...new Set(values)];
const best = (items, cost) => items.reduce((a, b) => (cost(b) < cost(a) ? b : a), items[0]);

function numberText(number, digits = 4) {
  return Math.abs(number) >= 10 ** digits ? number.toFixed(0) : String(+number.toPrecision(digits));
}

function sizeText(bytes) {
  const unit = [4, 3, 2, 1].find(power => bytes > 0 && bytes % 1024 ** power === 0);
  return unit ? `${bytes / 1024 ** unit}${" KMGT"[unit]}` : String(bytes);
}

function timeText(us) {
  const [scale, unit] = us >= 1e6 ? [1e6, "s"] : us >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  return `${numberText(us / scale, 3)} ${unit}`;
}

function showTip(event, text) {
  const tip = document.getElementById("tip");
  tip.hidden = !text;
  tip.textContent = text;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth))}px`;
  tip.style.top = `${Math.max(0, Math.min(event.clientY + 14, innerHeight - tip.offsetHeight))}px`;
}

function saveSvg(picture, title) {
  const text = new XMLSerializer().serializeToString(picture);
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  html("a", { href, download: `${title.toLowerCase().replace(/\W+/g, "-")}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

// Returns the figure with a method show(picture).
function figure(title, caption, ...controls) {
  const holder = html("div", {});
  const save = html("button", { click: () => saveSvg(holder.firstChild, title) }, "Save as SVG");
  const element = html("figure", { "data-title": title },
    html("div", { class: "controls" }, html("h3", {}, title), controls, save),
    holder, html("figcaption", {}, caption));
  element.show = picture => {
    holder.replaceChildren(picture);
    return element;
  };
  return element;
}

function choice(label, options, selected, change) {
  const select = html("select", { "aria-label": label, change: () => change(select.selectedIndex) },
    options.map(option => html("option", {}, option)));
  select.selectedIndex = selected;
  return select;
}

function cell(row, key) {
  const value = row[key];
  if (typeof value === "number") {
    return html("td", { class: "number" }, key === "size" ? sizeText(value) : numberText(value));
  }
  if (typeof value === "boolean") return html("td", {}, value ? "yes" : "no");
  const reason = (row.reasons || {})[key];
  return value === null || value === undefined
    ? html("td", { class: "number", title: reason }, "–")
    : html("td", {}, String(value).slice(0, 200));
}

// Without `keys`, every column that has a plain value in some row.
function table(rows, keys) {
  const isPlain = value => value !== undefined && typeof value !== "object";
  const columns = (keys || unique(rows.flatMap(Object.keys)))
    .filter(key => rows.some(row => isPlain(row[key])));
  const isNumber = key => rows.some(row => typeof row[key] === "number");
  return html("div", { class: "scroll" }, html("table", {},
    html("tr", {}, columns.map(key => html("th", { class: isNumber(key) && "number" }, key))),
    rows.map(row => html("tr", { class: row.standing === "fastest" && "fastest" },
      columns.map(key => cell(row, key))))));
}
