// The network's drawing, which the program made: its loads, who uses a link, and the round player.
/* global html, svg, figure, choice, showTip, numberText, unique */
/* exported networkFigure */
"use strict";

const SHADES = 6;
const USERS_SHOWN = 14;

// A route is [from rank, to rank, from node, to node, ...directions]. Link e has 2e and 2e + 1.
// Where routes split, picture.shares has the part of each route that takes each of its directions.
const directionsOf = route => route.slice(4);

function roundLoads(picture, round) {
  const loads = picture.loads.map(() => 0);
  for (const route of picture.rounds[round]) {
    directionsOf(picture.routes[route]).forEach((direction, i) => {
      loads[direction] += picture.shares ? picture.shares[route][i] : 1;
    });
  }
  return loads;
}

function shade(view, loads, most, meaning) {
  for (const path of view.querySelectorAll(".link")) {
    const link = Number(path.dataset.link), load = Math.max(loads[2 * link], loads[2 * link + 1]);
    const step = load > 0 ? Math.max(1, Math.ceil(SHADES * load / most - 0.02)) : 0;
    path.setAttribute("class", `link shade${step}`);
    path.dataset.value = load;
  }
  const scale = view.querySelector(".scale");
  scale.setAttribute("display", most > 0 ? "inline" : "none");
  scale.firstChild.textContent = meaning;
  scale.querySelectorAll(".step").forEach((text, i) => {
    text.textContent = numberText(most * i / SHADES, 3);
  });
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
  const loads = round > 0 ? roundLoads(picture, round - 1) : picture.loads;
  shade(view, loads, Math.max(0, ...loads),
    round > 0 ? "Transfers at once, up to" : "Load in messages, up to");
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

function describeLink(drawing, picture, round, link) {
  const name = node => (node.count > 1 ? `${node.count} from ${node.name}` : node.name);
  const [a, b, cables, cut] = drawing.links[link], ends = [a, b].map(end => drawing.nodes[end]);
  const lines = [`${name(ends[0])} – ${name(ends[1])}`
    + (cables > 1 ? `, the busiest of ${cables} links` : "") + (cut ? ", on the cut" : "")];
  for (const way of picture ? [0, 1] : []) {
    const routes = round > 0 ? picture.rounds[round - 1].map(index => picture.routes[index])
      : picture.routes || [];
    const users = unique(routes.filter(route => directionsOf(route).includes(2 * link + way))
      .map(route => `${route[0]}→${route[1]}`));
    const more = users.length > USERS_SHOWN ? ` and ${users.length - USERS_SHOWN} more` : "";
    lines.push(`To ${name(ends[1 - way])}: `
      + (round > 0 ? "" : `load ${numberText(picture.loads[2 * link + way])}; `)
      + (users.length ? `ranks ${users.slice(0, USERS_SHOWN).join(", ")}${more}`
        : picture.routes ? "unused" : "its users are not listed"));
  }
  return lines.join("\n");
}

// A thin line is hard to point at, so each gets a wide, unseen twin.
function makePointable(view, describe) {
  for (const path of view.querySelectorAll(".link")) {
    path.replaceChildren();
    path.after(svg("path", { class: "reach", d: path.getAttribute("d"),
      "data-reach": path.dataset.link, mouseleave: event => showTip(event, ""),
      mousemove: event => showTip(event, describe(Number(path.dataset.link))) }));
  }
}

function networkFigure(drawing, template, first) {
  const view = template.content.querySelector("svg").cloneNode(true);
  const pictures = drawing.pictures || [];
  let picture = pictures[first], round = 0, timer = null;
  makePointable(view, link => describeLink(drawing, picture, round, link));
  const gathered = drawing.nodes.some(node => node.count > 1)
    ? " Nodes are gathered to fit, and a line shows the busiest of its links." : "";
  if (!picture) return figure("Network", `Squares are switches.${gathered}`).show(view);

  const slider = html("input", { type: "range", min: 0, "aria-label": "Round",
    input: () => go(Number(slider.value)) });
  const status = html("span", { class: "round", "aria-live": "polite" });
  const play = html("button", { click: () => setPlaying(!timer) }, "Play");
  const player = html("div", { class: "controls" },
    html("button", { click: () => go(round - 1) }, "Back"),
    html("button", { click: () => go(round + 1) }, "Next"), play, slider, status);

  function setPlaying(on) {
    clearInterval(timer);
    const pause = Math.max(60, Math.min(800, 12000 / slider.max));
    timer = on ? setInterval(() => go(round + 1), pause) : null;
    play.textContent = on ? "Pause" : "Play";
  }

  function go(wanted) {
    const rounds = (picture.rounds || []).length;
    round = (wanted + rounds + 1) % (rounds + 1);
    if (round === 0) setPlaying(false);
    slider.max = rounds;
    slider.value = round;
    player.style.display = rounds > 0 ? "" : "none";
    status.textContent = round > 0 ? `Round ${round} of ${rounds}` : `All ${rounds} rounds`;
    paint(view, drawing, picture, round);
  }

  const element = figure("Load on the network",
    "A link shows its busier direction. Point at one to see which ranks use it."
    + (pictures.some(each => each.rounds) ? " In a round, blue hosts have taken part so far." : "")
    + gathered,
    choice("Traffic", pictures.map(each => each.label), first, index => {
      picture = pictures[index];
      go(0);
    })).show(view);
  element.firstChild.after(player);
  go(0);
  return element;
}
