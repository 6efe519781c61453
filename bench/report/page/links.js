// What a drawing says of each link, and which link lies under the pointer.
/* global numberText, listText, unique, best */
/* exported directionsOf, linkRows, describeLink, describeNode, linkFinder */
"use strict";

const NAMES_SHOWN = 14;
const PIECES = 24; // of straight line, that stand for a curve

// A route is [from rank, to rank, from node, to node, ...directions]. Line e has 2e and 2e + 1.
// Where routes split, picture.shares has the part of each route that takes each of its directions.
const directionsOf = route => route.slice(4);

const nodeName = node => (node.count > 1 ? `${node.count} from ${node.name}` : node.name);

// The loaded links, busiest first. A line that gathers several gives a row for each of its parts.
function linkRows(drawing, picture) {
  const lines = picture.loads.map((load, direction) => {
    const [a, b, cables] = drawing.links[direction >> 1], ends = direction % 2 ? [b, a] : [a, b];
    return load > 0 && !(cables > 1 && picture.parts) && { direction, load,
      link: ends.map(end => nodeName(drawing.nodes[end])).join(" -> ")
        + (cables > 1 ? ` (the busiest of ${cables})` : "") };
  });
  const parts = (picture.parts || []).map(([direction, link, load]) => ({ direction, link, load }));
  return [...lines.filter(Boolean), ...parts].sort((a, b) => b.load - a.load);
}

function describeLoad(picture, direction, cables) {
  const load = `load ${numberText(picture.loads[direction])}${picture.unit ? ` ${picture.unit}` : ""}`;
  return cables === 1 || !(picture.loads[direction] > 0) ? load : `${load} on the busiest`
    + (picture.totals ? `, and ${numberText(picture.totals[direction])} on all together` : "");
}

// Round 0 is the whole of the traffic.
function describeLink(drawing, picture, round, line) {
  const [a, b, cables, cut] = drawing.links[line], ends = [a, b].map(end => nodeName(drawing.nodes[end]));
  const lines = [ends.join(" – ") + (cables > 1 ? `, ${cables} links` : "") + (cut ? ", on the cut" : "")];
  for (const way of picture ? [0, 1] : []) {
    const routes = round > 0 ? picture.rounds[round - 1].map(index => picture.routes[index])
      : picture.routes || [];
    const users = unique(routes.filter(route => directionsOf(route).includes(2 * line + way))
      .map(route => `${route[0]}→${route[1]}`));
    const more = users.length > NAMES_SHOWN ? ` and ${users.length - NAMES_SHOWN} more` : "";
    lines.push(`To ${ends[1 - way]}: `
      + (round > 0 ? "" : `${describeLoad(picture, 2 * line + way, cables)}; `)
      + (users.length ? `ranks ${users.slice(0, NAMES_SHOWN).join(", ")}${more}`
        : picture.routes ? "unused" : "its users are not listed"));
  }
  return lines.join("\n");
}

function describeNode(drawing, picture, node) {
  const ranks = ((picture || {}).ranks || []).flatMap((spot, rank) => (spot === node ? [rank] : []));
  return nodeName(drawing.nodes[node]) + (picture && picture.root === node ? ", the root" : "")
    + (ranks.length ? `\nRank${ranks.length > 1 ? "s" : ""} ${listText(ranks, 2 * NAMES_SHOWN)}` : "");
}

function distanceToPiece(point, [ax, ay], [bx, by]) {
  const x = point.x - ax, y = point.y - ay, dx = bx - ax, dy = by - ay;
  const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x - along * dx, y - along * dy);
}

// Returns a function that gives the number of the line nearest to a point, if one is within reach.
function linkFinder(view) {
  const curves = [...view.querySelectorAll(".link")].map(path => {
    const c = path.getAttribute("d").match(/-?[\d.]+/g).map(Number);
    const at = (t, i) => (1 - t) ** 2 * c[i] + 2 * t * (1 - t) * c[2 + i] + t ** 2 * c[4 + i];
    return { line: Number(path.dataset.link),
      points: Array.from({ length: PIECES + 1 }, (_, i) => [at(i / PIECES, 0), at(i / PIECES, 1)]) };
  });
  return (point, reach) => {
    const nearest = best(curves.map(({ line, points }) => ({ line, distance: Math.min(
      ...points.slice(1).map((end, i) => distanceToPiece(point, points[i], end))) })), each => each.distance);
    return nearest && nearest.distance <= reach ? nearest.line : undefined;
  };
}
