// Building the page. Users' text only ever becomes a text node, never markup.
/* exported html, svg, sizeText, numberText, timeText, listText, unique, best, largest, median */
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
const largest = values => values.reduce((a, b) => Math.max(a, b), 0);

function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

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

// "a, b and c", or with more than `most` items "a, b and 7 more".
function listText(items, most = Infinity) {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown[shown.length - 1]}` : shown.join();
}
