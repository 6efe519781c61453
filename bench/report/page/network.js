// The network's drawing, which the program made: its loads, its table of links, and the round player.
/* global html, svg, figure, choice, table, numberText, largest, directionsOf, linkRows, describeLink,
   describeNode, linkFinder */
/* exported networkFigure */
"use strict";

const SHADES = 6;

function roundLoads(picture, round) {
  const loads = picture.loads.map(() => 0);
  for (const route of round) {
    directionsOf(picture.routes[route]).forEach((direction, i) => {
      loads[direction] += picture.shares ? picture.shares[route][i] : 1;
    });
  }
  return loads;
}

// One scale serves all the views that invite comparison: all pictures, or all rounds of one.
const scaleOf = (meaning, views) => ({ meaning, most: largest(views.map(largest)),
  areWhole: views.every(loads => loads.every(Number.isInteger)) });

function drawLegend(legend, { meaning, most, areWhole }) {
  const y = Number(legend.firstChild.getAttribute("y"));
  const top = step => (areWhole ? Math.floor(most * step / SHADES) : most * step / SHADES);
  legend.setAttribute("display", most > 0 ? "inline" : "none");
  legend.firstChild.textContent = meaning;
  legend.replaceChildren(legend.firstChild, ...Array.from({ length: SHADES + 1 }, (_, step) => step)
    .filter(step => step === 0 || top(step) > top(step - 1)).flatMap((step, i) => [
      svg("path", { class: `shade${step}`, d: `M${210 + 90 * i} ${y - 4}h34` }),
      svg("text", { class: "step", x: 250 + 90 * i, y }, numberText(top(step), 3))]));
}

// The busiest links come last, and so lie on top.
function shade(view, loads, scale) {
  const paths = [...view.querySelectorAll(".link")];
  for (const path of paths) {
    const link = Number(path.dataset.link), load = Math.max(loads[2 * link], loads[2 * link + 1]);
    const step = load > 0 ? Math.max(1, Math.ceil(SHADES * load / scale.most - 0.02)) : 0;
    path.setAttribute("class", `link shade${step}`);
    path.dataset.value = load;
  }
  paths.sort((a, b) => a.dataset.value - b.dataset.value).forEach(path => path.parentNode.append(path));
  drawLegend(view.querySelector(".scale"), scale);
}

function arrow(path, backwards) {
  const length = path.getTotalLength(), at = length * (backwards ? 0.36 : 0.64);
  const [tail, head] = [-1, 1].map(step => path.getPointAtLength(at + (backwards ? -step : step)));
  const angle = Math.atan2(head.y - tail.y, head.x - tail.x) * 180 / Math.PI;
  return svg("polygon", { class: "arrow", points: "7,0 -6,6 -6,-6",
    transform: `translate(${head.x} ${head.y})rotate(${angle})` });
}

// Round 0 is the whole of the traffic.
function paint(view, drawing, picture, round) {
  view.querySelectorAll(".arrow").forEach(old => old.remove());
  view.classList.toggle("playing", round > 0);
  view.querySelector(".heading").textContent = `${drawing.network}: ${picture.label}, `
    + (round > 0 ? `round ${round} of ${picture.rounds.length}` : picture.source);
  view.setAttribute("aria-label", view.querySelector(".heading").textContent);
  for (const marks of view.querySelectorAll(".marks")) {
    marks.setAttribute("display", drawing.pictures[marks.dataset.picture] === picture ? "inline" : "none");
  }
  const views = round > 0 ? picture.rounds.map(each => roundLoads(picture, each))
    : drawing.pictures.map(each => each.loads);
  const loads = round > 0 ? views[round - 1] : picture.loads;
  shade(view, loads, scaleOf(round > 0 ? "Transfers at once, up to"
    : `Load in ${picture.unit || "messages"}, up to`, views));
  const informed = new Set((picture.rounds || []).slice(0, round).flat()
    .flatMap(route => picture.routes[route].slice(2, 4)));
  for (const node of view.querySelectorAll(".node")) {
    node.classList.toggle("informed", informed.has(Number(node.dataset.node)));
  }
  for (const path of round > 0 ? view.querySelectorAll(".link") : []) {
    for (const way of [0, 1]) {
      if (loads[2 * path.dataset.link + way] > 0) view.append(arrow(path, way));
    }
  }
}

// Shows one line, or none, in both the picture and the table.
function highlight(element, line) {
  const path = element.querySelector(`.link[data-link="${line}"]`);
  element.querySelector(".halo").setAttribute("d", path ? path.getAttribute("d") : "");
  for (const each of element.querySelectorAll("tbody tr")) {
    each.classList.toggle("pointed", each.row.direction >> 1 === line);
  }
}

function makePointable(element, view, drawing, state) {
  const findLink = linkFinder(view);
  view.querySelectorAll("title").forEach(title => title.remove());
  view.querySelector(".links").after(svg("path", { class: "halo" }));
  view.addEventListener("pointerleave", () => highlight(element, state.picked));
  view.describeAt = (_, point, reach) => {
    const node = [...view.querySelectorAll(".node rect")].find(shape => shape.isPointInFill(point));
    const line = node ? undefined : findLink(point, reach);
    highlight(element, line === undefined ? state.picked : line);
    return node ? describeNode(drawing, state.picture, Number(node.parentNode.dataset.node))
      : line !== undefined && describeLink(drawing, state.picture, state.round, line);
  };
}

// Returns the controls, with a method go(round).
function roundPlayer(state, changed) {
  let timer = null;
  const slider = html("input", { type: "range", min: 0, "aria-label": "Round", autocomplete: "off",
    input: () => player.go(Number(slider.value)) });
  const status = html("span", { class: "round", "aria-live": "polite" });
  const play = html("button", { click: () => setPlaying(!timer) }, "Play");
  const player = html("div", { class: "controls" },
    html("button", { click: () => player.go(state.round - 1) }, "Back"),
    html("button", { click: () => player.go(state.round + 1) }, "Next"), play, slider, status);

  function setPlaying(on) {
    clearInterval(timer);
    const pause = Math.max(60, Math.min(800, 12000 / slider.max));
    timer = on ? setInterval(() => player.go(state.round + 1), pause) : null;
    play.textContent = on ? "Pause" : "Play";
  }

  player.go = wanted => {
    const rounds = (state.picture.rounds || []).length;
    state.round = (wanted + rounds + 1) % (rounds + 1);
    if (state.round === 0) setPlaying(false);
    slider.max = rounds;
    slider.value = state.round;
    player.style.display = rounds > 0 ? "" : "none";
    status.textContent = state.round > 0 ? `Round ${state.round} of ${rounds}` : `All ${rounds} rounds`;
    changed();
  };
  return player;
}

function busiestLinks(element, drawing, state) {
  const { picture } = state, rows = linkRows(drawing, picture);
  const details = html("p", { class: "details", "aria-live": "polite" },
    "Pick a row, or walk the rows with the arrow keys, to see that link in the picture.");
  return rows.length === 0 ? [] : [html("h3", {}, "The busiest links"), details,
    table(rows, ["link", "load"], row => {
      state.picked = row.direction >> 1;
      highlight(element, state.picked);
      details.textContent = `${row.link} has load ${numberText(row.load)}.\n`
        + describeLink(drawing, picture, 0, state.picked);
    }),
    html("p", { class: "note" }, "Idle links are left out"
      + (picture.parts_left_out ? `, and so are ${picture.parts_left_out} of the lighter ones.` : "."))];
}

function networkFigure(drawing, template, first) {
  const view = template.content.querySelector("svg").cloneNode(true);
  const pictures = drawing.pictures || [], state = { picture: pictures[first], round: 0 };
  const gathered = drawing.links.some(link => link[2] > 1)
    ? " A line that stands for several links shows the busiest, or in a round their sum." : "";
  const element = !state.picture ? figure("Network", `Squares are switches.${gathered}`)
    : figure("Load on the network",
      "A link shows its busier direction. Point at one to see which ranks use it."
      + (pictures.some(each => each.rounds) ? " In a round, blue hosts have taken part so far." : "")
      + gathered, choice("Traffic", pictures.map(each => each.label), first, choose));
  element.show(() => view).querySelector(".picture").tabIndex = 0;
  makePointable(element, view, drawing, state);
  if (!state.picture) return element;

  const player = roundPlayer(state, () => paint(view, drawing, state.picture, state.round));
  const links = html("div", { class: "busiest" });
  function choose(index) {
    state.picture = pictures[index];
    links.replaceChildren(...busiestLinks(element, drawing, state));
    player.go(0);
  }
  element.firstChild.after(player);
  element.append(links);
  choose(first);
  return element;
}
