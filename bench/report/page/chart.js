// Charts as self-contained SVG. Each mark carries the figure that it shows as data-value.
/* global svg, numberText, unique */
/* exported lineChart, barChart, spreadChart, heatMap, seriesStyle */
"use strict";

const WIDTH = 900;
const INK = "#1c1c1c";
// Okabe and Ito's colours, which colour-blind readers tell apart. Marks and dashes differ too.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a7a7a"];
const MARKS = ["m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z", "m0-5l4.5 8h-9z",
  "m0-5l5 5l-5 5l-5-5z", "m0 5l4.5-8h-9z"];
const VIRIDIS = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

// The baseline, at index -1, is black.
const seriesStyle = index => ({
  colour: index < 0 ? INK : COLOURS[index % COLOURS.length],
  mark: MARKS[(index + 1) % MARKS.length],
  dash: index >= COLOURS.length ? "7 3" : undefined,
});

const label = (x, y, text, anchor = "start", more = {}) =>
  svg("text", { x, y, "text-anchor": anchor, ...more }, text);
const rule = (x1, y1, x2, y2, stroke = "#e2e2e2", more = {}) =>
  svg("line", { x1, y1, x2, y2, stroke, ...more });
const shortened = (text, most) => (text.length > most ? `…${text.slice(1 - most)}` : text);

const canvas = (height, title, ...children) => svg("svg",
  { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": title,
    "font-family": "sans-serif", "font-size": 13, fill: INK },
  svg("rect", { width: WIDTH, height, fill: "white" }), children);

// With `exact`, the ticks are some of the values themselves.
function logScale(values, from, to, exact) {
  const logs = values.map(Math.log10);
  const least = logs.reduce((a, b) => Math.min(a, b)), most = logs.reduce((a, b) => Math.max(a, b));
  const pad = Math.max((most - least) * 0.04, most > least ? 0.02 : 0.3);
  const low = least - pad, high = most + pad;
  const scale = value => from + (to - from) * (Math.log10(value) - low) / (high - low);
  const steps = high - low > 3 ? [1] : high - low > 1 ? [1, 2, 5] : [1, 1.2, 1.5, 2, 3, 4, 5, 6, 8];
  const round = Array.from({ length: Math.ceil(high) - Math.floor(low) }, (_, i) =>
    steps.map(step => step * 10 ** (Math.floor(low) + i))).flat();
  const inRange = round.filter(value => Math.log10(value) >= low && Math.log10(value) <= high);
  const ticks = exact || inRange.length < 2 ? unique(values).sort((a, b) => a - b) : inRange;
  const gap = to > from ? 56 : 20;
  scale.ticks = ticks.reduce((kept, tick) => (kept.length === 0
    || Math.abs(scale(tick) - scale(kept[kept.length - 1])) >= gap ? [...kept, tick] : kept), []);
  return scale;
}

function plotSeries(series, x, y) {
  const { colour, mark, dash } = series.style;
  const through = (points, key) => points.map(p => `${x(p.x)} ${y(p[key])}`).join("L");
  const banded = series.points.filter(p => p.low > 0 && p.high > 0);
  return svg("g", { "data-series": series.name },
    banded.length > 1 && svg("path", { class: "band", fill: colour, opacity: 0.2,
      d: `M${through(banded, "high")}L${through([...banded].reverse(), "low")}Z` }),
    banded.map(p => rule(x(p.x), y(p.low), x(p.x), y(p.high), colour)),
    svg("path", { d: `M${through(series.points, "y")}`, fill: "none", stroke: colour,
      "stroke-width": 1.8, "stroke-dasharray": dash }),
    series.points.map(p => svg("path", { d: `M${x(p.x)} ${y(p.y)}${mark}`, fill: colour,
      "data-x": p.x, "data-value": p.y }, svg("title", {}, `${series.name}: ${p.text}`))));
}

// Both axes are logarithmic. A series is { name, style, points: [{ x, y, low, high, text }] }.
function lineChart(all, axes) {
  const series = all.map(s => ({ ...s, points: s.points.filter(p => p.x > 0 && p.y > 0)
    .sort((a, b) => a.x - b.x) })).filter(s => s.points.length > 0);
  if (series.length === 0) return canvas(40, axes.y, label(80, 24, "There is nothing to plot."));
  const points = series.flatMap(s => s.points);
  const left = 84, right = 690, bottom = 370;
  const x = logScale(points.map(p => p.x), left, right, true);
  const y = logScale(points.flatMap(p => [p.y, p.low, p.high]).filter(v => v > 0), bottom, 12);
  return canvas(Math.max(420, 20 * series.length + 30), axes.y,
    x.ticks.map(tick => [rule(x(tick), 12, x(tick), bottom),
      label(x(tick), bottom + 18, axes.xText(tick), "middle")]),
    y.ticks.map(tick => [rule(left, y(tick), right, y(tick)),
      label(left - 6, y(tick) + 4, axes.yText(tick), "end")]),
    label((left + right) / 2, bottom + 42, axes.x, "middle"),
    label(0, 0, axes.y, "middle", { transform: `translate(16 ${bottom / 2})rotate(-90)` }),
    series.map((s, i) => [plotSeries(s, x, y),
      rule(right + 14, 22 + 20 * i, right + 40, 22 + 20 * i, s.style.colour,
        { "stroke-width": 1.8, "stroke-dasharray": s.style.dash }),
      svg("path", { d: `M${right + 27} ${22 + 20 * i}${s.style.mark}`, fill: s.style.colour }),
      label(right + 46, 26 + 20 * i, shortened(s.name, 23))]));
}

// A group is { name, row }, with a bar for each of the keys that its row has.
function barChart(groups, keys, title) {
  const left = 210, right = 830, bar = 14;
  const shown = keys.filter(key => groups.some(group => typeof group.row[key] === "number"));
  const most = Math.max(1e-9, ...groups.flatMap(group => shown.map(key => group.row[key] || 0)));
  const step = bar * shown.length + 12, colour = key => COLOURS[keys.indexOf(key)];
  return canvas(40 + step * groups.length, title,
    shown.map((key, i) => [
      svg("rect", { x: left + 140 * i, y: 8, width: 12, height: 12, fill: colour(key) }),
      label(left + 140 * i + 17, 19, key)]),
    groups.map((group, g) => svg("g", { "data-series": group.name },
      label(left - 8, 38 + step * g + bar * shown.length / 2, shortened(group.name, 29), "end"),
      shown.map((key, i) => {
        const value = group.row[key], y = 34 + step * g + bar * i;
        if (typeof value !== "number") return label(left + 4, y + 11, "–");
        const width = (right - left) * Math.max(0, value) / most;
        return [svg("rect", { x: left, y, width, height: bar - 1, fill: colour(key),
          "data-key": key, "data-value": value }, svg("title", {}, key)),
        label(left + width + 4, y + 11, numberText(value, 3), "start", { "font-size": 11 })];
      }))));
}

// A row's whisker runs from its minimum to p99, with a tick at p95, and its box is the interval.
function spreadChart(groups, timeText) {
  const left = 210, right = 870, step = 26, bottom = 8 + step * groups.length;
  const times = groups.flatMap(({ row }) => [row.min_us, row.median_us, row.p99_us,
    ...(row.samples_us || [])]).filter(time => time > 0);
  const x = logScale(times, left, right);
  return canvas(bottom + 28, "Spread of the samples",
    x.ticks.map(tick => [rule(x(tick), 4, x(tick), bottom),
      label(x(tick), bottom + 18, timeText(tick), "middle")]),
    groups.map(({ name, row }, g) => {
      const y = 20 + step * g;
      return svg("g", { "data-series": name }, label(left - 8, y + 4, shortened(name, 29), "end"),
        (row.samples_us || []).filter(time => time > 0).map((time, i) => svg("circle",
          { cx: x(time), cy: y + (i * 7) % 17 - 8, r: 1.4, fill: COLOURS[4], opacity: 0.6 })),
        row.min_us > 0 && row.p99_us > 0 && [rule(x(row.min_us), y, x(row.p99_us), y, INK),
          rule(x(row.p95_us), y - 4, x(row.p95_us), y + 4, INK)],
        row.ci_low_us > 0 && svg("rect", { x: x(row.ci_low_us), y: y - 6, height: 12,
          width: Math.max(0, x(row.ci_high_us) - x(row.ci_low_us)), fill: COLOURS[5] }),
        rule(x(row.median_us), y - 9, x(row.median_us), y + 9, INK,
          { "stroke-width": 2.5, "data-value": row.median_us }));
    }));
}

function viridis(share) {
  const at = Math.min(share, 0.9999) * (VIRIDIS.length - 1), i = Math.floor(at);
  return `rgb(${VIRIDIS[i].map((c, k) => Math.round(c + (VIRIDIS[i + 1][k] - c) * (at - i)))})`;
}

// Cells are [row, column, value], by place in `names`. Many hosts share a square, as their mean.
function heatMap(names, cells, unit) {
  const count = Math.min(names.length, 96), left = 120, top = 96;
  const side = Math.min(34, 600 / count), bin = index => Math.floor(index * count / names.length);
  const squares = new Map();
  for (const [a, b, value] of cells) {
    for (const key of [bin(a) * count + bin(b), bin(b) * count + bin(a)]) {
      const [sum, n] = squares.get(key) || [0, 0];
      squares.set(key, [sum + value, n + 1]);
    }
  }
  const most = Math.max(1e-12, ...[...squares.values()].map(([sum, n]) => sum / n));
  const nameOf = index => String(names[Math.ceil(index * names.length / count)]);
  const every = Math.ceil(13 / side), bar = left + side * count + 30;
  return canvas(top + Math.max(side * count, 220) + 12, unit,
    [...squares].map(([key, [sum, n]]) => svg("rect", {
      x: left + side * (key % count), y: top + side * Math.floor(key / count), width: side,
      height: side, fill: viridis(sum / n / most), "data-value": sum / n },
    svg("title", {}, `${nameOf(Math.floor(key / count))} and ${nameOf(key % count)}: `
      + `${numberText(sum / n)} ${unit}`))),
    Array.from({ length: count }, (_, i) => i % every === 0 && [
      label(left - 5, top + side * (i + 0.5) + 4, shortened(nameOf(i), 15), "end"),
      label(0, 0, shortened(nameOf(i), 13), "start",
        { transform: `translate(${left + side * (i + 0.5) + 4} ${top - 5})rotate(-70)` })]),
    Array.from({ length: 20 }, (_, i) =>
      svg("rect", { x: bar, y: top + 10 * i, width: 16, height: 10.5, fill: viridis(1 - i / 19) })),
    [0, 1, 2].map(i => label(bar + 22, top + 9 + 95 * i, numberText(most * (1 - i / 2), 3))),
    label(bar, top - 10, unit));
}
