// The frame of a picture: its title, controls and caption, the tip under the pointer, and saving.
/* global html, svg, best */
/* exported figure, choice, folded */
"use strict";

const REACH = 14; // how far from a mark the pointer may be, in pixels

function showTip(text, event) {
  const tip = document.getElementById("tip");
  tip.hidden = !text;
  tip.textContent = text || "";
  if (!text) return;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth))}px`;
  tip.style.top = `${Math.max(0, Math.min(event.clientY + 14, innerHeight - tip.offsetHeight))}px`;
}

addEventListener("scroll", () => showTip(), true);
addEventListener("keydown", () => showTip());

// A chart's marks carry their text as data-tip. Of those under the pointer, the best centred wins.
function nearestMark(picture, point, reach) {
  picture.boxes = picture.boxes || [...picture.querySelectorAll("[data-tip]")]
    .map(mark => ({ box: mark.getBBox(), text: mark.dataset.tip }));
  const outside = (at, start, length) => Math.max(start - at, at - start - length, 0);
  const gap = ({ box }) =>
    Math.hypot(outside(point.x, box.x, box.width), outside(point.y, box.y, box.height));
  const offCentre = ({ box }) =>
    Math.hypot(point.x - box.x - box.width / 2, point.y - box.y - box.height / 2);
  const nearest = best(picture.boxes, mark => gap(mark) + offCentre(mark) / 1000);
  return nearest && gap(nearest) <= reach && nearest.text;
}

function pointAt(picture, event) {
  const toPicture = picture.getScreenCTM().inverse();
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
  showTip((picture.describeAt || nearestMark)(picture, point, REACH * toPicture.a), event);
}

function saveSvg(element, picture) {
  const copy = picture.cloneNode(true), section = element.closest("section");
  const title = [element.dataset.title, ...[...element.querySelectorAll("select")].map(each => each.value),
    section.querySelector("h2").textContent].join(", ");
  for (const mark of copy.querySelectorAll("[data-tip]")) mark.append(svg("title", {}, mark.dataset.tip));
  copy.prepend(svg("title", {}, title));
  if (!copy.querySelector(".heading")) {
    const [, , width, height] = copy.getAttribute("viewBox").split(" ").map(Number);
    copy.setAttribute("viewBox", `0 -28 ${width} ${height + 28}`);
    copy.append(svg("rect", { y: -28, width, height: 28, fill: "white" }), svg("text",
      { x: 8, y: -8, "font-weight": "bold", "font-size": Math.min(14, 1.6 * width / title.length) }, title));
  }
  const href = URL.createObjectURL(
    new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
  html("a", { href, download: `${`${section.id} ${title}`.toLowerCase().replace(/\W+/g, "-")}svg`
    .replace(/-?svg$/, ".svg") }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}

// Returns the figure with a method show(draw). `draw` makes the picture, again at each new width.
function figure(title, caption, ...controls) {
  const point = event => pointAt(holder.firstChild, event);
  const holder = html("div", { class: "picture", pointermove: point, click: point,
    pointerleave: event => event.pointerType === "touch" || showTip() });
  const save = html("button", { click: () => saveSvg(element, holder.firstChild) }, "Save as SVG");
  const element = html("figure", { "data-title": title },
    html("div", { class: "controls" }, html("h3", {}, title), controls, save),
    holder, html("figcaption", {}, caption));
  element.show = draw => {
    element.redraw = () => holder.replaceChildren(draw());
    element.redraw();
    showTip();
    return element;
  };
  return element;
}

addEventListener("resize", () => document.querySelectorAll("figure").forEach(each => each.redraw()));

// With autocomplete, Back would restore the selection and not the picture.
function choice(label, options, selected, change) {
  const select = html("select",
    { "aria-label": label, autocomplete: "off", change: () => change(select.selectedIndex) },
    options.map(option => html("option", {}, option)));
  select.selectedIndex = selected;
  return select;
}

// Its contents are built only when it is opened.
function folded(title, open, build) {
  const element = html("details", { open }, html("summary", {}, title));
  element.unfold = () => element.children.length > 1 || element.append(html("div", {}, build()));
  element.addEventListener("toggle", element.unfold);
  if (open) element.unfold();
  return element;
}
