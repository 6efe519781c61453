// Charts as self-contained SVG. Each mark carries the figure that it shows as data-value.
/* global svg, numberText, unique, largest */
/* exported lineChart, barChart, spreadChart, heatMap, seriesStyle */
"use strict";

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

// A chart is drawn at its true size, so that its text keeps its own. On a phone, names go above
// their marks, and a legend below its plot.
const chartWidth = () => Math.min(900, document.querySelector("main").clientWidth - 40);
const isNarrow = () => chartWidth() < 600;
const groupName = (name, left, top, height) => (isNarrow() ? label(left, top - 3, shortened(name, 44))
  : label(left - 8, top + height / 2 + 4, shortened(name, 29), "end"));

const canvas = (height, title, ...children) => svg("svg",
  { viewBox: `0 0 ${chartWidth()} ${height}`, role: "img", "aria-label": title,
    "font-family": "sans-serif", "font-size": 13, fill: INK },
  svg("rect", { width: chartWidth(), height, fill: "white" }), children);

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

function countScale(most, from, to) {
  const scale = value => from + (to - from) * (value - 0.5) / most;
  const step = Math.ceil(40 * most / (to - from));
  scale.ticks = Array.from({ length: Math.ceil(most / step) }, (_, i) => 1 + i * step);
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
      "data-x": p.x, "data-value": p.y, "data-tip": `${series.name}: ${p.text}` })));
}

// Both axes are logarithmic, unless x counts runs. `axes.changes` are values of x to mark.
// A series is { name, style, points: [{ x, y, low, high, text }] }.
function lineChart(all, axes) {
  const series = all.map(s => ({ ...s, points: s.points.filter(p => p.x > 0 && p.y > 0)
    .sort((a, b) => a.x - b.x) })).filter(s => s.points.length > 0);
  if (series.length === 0) return canvas(40, axes.y, label(80, 24, "There is nothing to plot."));
  const points = series.flatMap(s => s.points);
  const left = 84, right = chartWidth() - (isNarrow() ? 14 : 210), bottom = isNarrow() ? 270 : 370;
  const key = isNarrow() ? { x: 8, y: bottom + 66 } : { x: right + 14, y: 22 }, xs = points.map(p => p.x);
  const x = axes.changes ? countScale(largest(xs), left, right) : logScale(xs, left, right, true);
  const y = logScale(points.flatMap(p => [p.y, p.low, p.high]).filter(v => v > 0), bottom, 12);
  return canvas(Math.max(bottom + 50, key.y + 20 * series.length), axes.y,
    x.ticks.map(tick => [rule(x(tick), 12, x(tick), bottom),
      label(x(tick), bottom + 18, axes.xText(tick), "middle")]),
    y.ticks.map(tick => [rule(left, y(tick), right, y(tick)),
      label(left - 6, y(tick) + 4, axes.yText(tick), "end")]),
    label((left + right) / 2, bottom + 42, axes.x, "middle"),
    label(0, 0, axes.y, "middle", { transform: `translate(16 ${bottom / 2})rotate(-90)` }),
    (axes.changes || []).map(at => rule(x(at), 12, x(at), bottom, INK,
      { class: "change", "stroke-dasharray": "4 3" })),
    series.map((s, i) => [plotSeries(s, x, y),
      rule(key.x, key.y + 20 * i, key.x + 26, key.y + 20 * i, s.style.colour,
        { "stroke-width": 1.8, "stroke-dasharray": s.style.dash }),
      svg("path", { d: `M${key.x + 13} ${key.y + 20 * i}${s.style.mark}`, fill: s.style.colour }),
      label(key.x + 32, key.y + 4 + 20 * i, shortened(s.name, isNarrow() ? 40 : 23))]));
}

// A group is { name, row }, with a bar for each of the keys that its row has. The axis is long
// enough for `rows`, so that the views of one figure share it.
function barChart(groups, keys, title, rows = groups.map(group => group.row)) {
  const left = isNarrow() ? 4 : 210, right = chartWidth() - 60, bar = 14;
  const shown = keys.filter(key => groups.some(group => typeof group.row[key] === "number"));
  const most = largest(rows.flatMap(row => keys.map(key => row[key] || 0))) || 1;
  const step = bar * shown.length + (isNarrow() ? 24 : 12), colour = key => COLOURS[keys.indexOf(key)];
  const across = isNarrow() ? 2 : 4, top = 18 * Math.ceil(shown.length / across) + (isNarrow() ? 28 : 16);
  return canvas(top + step * groups.length, title,
    shown.map((key, i) => {
      const x = left + 165 * (i % across), y = 8 + 18 * Math.floor(i / across);
      return [svg("rect", { x, y, width: 12, height: 12, fill: colour(key) }), label(x + 17, y + 11, key)];
    }),
    groups.map(({ name, row }, g) => svg("g", { "data-series": name },
      groupName(name, left, top + step * g, bar * shown.length),
      shown.map((key, i) => {
        const value = row[key], y = top + step * g + bar * i;
        if (typeof value !== "number") return label(left + 4, y + 11, "–");
        const width = (right - left) * Math.max(0, value) / most;
        return [svg("rect", { x: left, y, width, height: bar - 1, fill: colour(key), "data-key": key,
          "data-value": value, "data-tip": `${name}: ${key} ${numberText(value)}` }),
        label(left + width + 4, y + 11, numberText(value, 3), "start", { "font-size": 12 })];
      }))));
}

// A row's whisker runs from its minimum to p99, with a tick at p95, and its box is the interval.
function spreadChart(groups, timeText) {
  const left = isNarrow() ? 24 : 210, right = chartWidth() - 30, step = isNarrow() ? 40 : 26;
  const bottom = 8 + step * groups.length;
  const times = groups.flatMap(({ row }) => [row.min_us, row.median_us, row.p99_us,
    ...(row.samples_us || [])]).filter(time => time > 0);
  const x = logScale(times, left, right);
  return canvas(bottom + 28, "Spread of the samples",
    x.ticks.map(tick => [rule(x(tick), 4, x(tick), bottom),
      label(x(tick), bottom + 18, timeText(tick), "middle")]),
    groups.map(({ name, row }, g) => {
      const y = step * (g + 1) - 6;
      return svg("g", { "data-series": name }, groupName(name, left, y - 10, 20),
        (row.samples_us || []).filter(time => time > 0).map((time, i) => svg("circle",
          { cx: x(time), cy: y + (i * 7) % 17 - 8, r: 1.4, fill: COLOURS[4], opacity: 0.6,
            "data-tip": `${name}: a sample of ${timeText(time)}` })),
        row.min_us > 0 && row.p99_us > 0 && [rule(x(row.min_us), y, x(row.p99_us), y, INK),
          rule(x(row.p95_us), y - 4, x(row.p95_us), y + 4, INK)],
        row.ci_low_us > 0 && svg("rect", { x: x(row.ci_low_us), y: y - 6, height: 12,
          width: Math.max(0, x(row.ci_high_us) - x(row.ci_low_us)), fill: COLOURS[5] }),
        rule(x(row.median_us), y - 9, x(row.median_us), y + 9, INK,
          { "stroke-width": 2.5, "data-value": row.median_us,
            "data-tip": `${name}: a median of ${timeText(row.median_us)}` }));
    }));
}

function viridis(share) {
  const at = Math.min(share, 0.9999) * (VIRIDIS.length - 1), i = Math.floor(at);
  return `rgb(${VIRIDIS[i].map((c, k) => Math.round(c + (VIRIDIS[i + 1][k] - c) * (at - i)))})`;
}

// Cells are [row, column, value], by place in `names`. Many names share a square, as their mean.
// The scale runs up to `most`, or else to the brightest square.
function heatMap(names, cells, unit, most) {
  const count = Math.min(names.length, 96), left = isNarrow() ? 70 : 120, top = 96;
  const side = Math.min(34, Math.min(600, chartWidth() - left - 76) / count);
  const bin = index => Math.floor(index * count / names.length), squares = new Map();
  for (const [a, b, value] of cells) {
    const [sum, n] = squares.get(bin(a) * count + bin(b)) || [0, 0];
    squares.set(bin(a) * count + bin(b), [sum + value, n + 1]);
  }
  const brightest = most || largest([...squares.values()].map(([sum, n]) => sum / n)) || 1;
  const first = index => Math.ceil(index * names.length / count), nameOf = i => String(names[first(i)]);
  const span = i => nameOf(i) + (first(i + 1) - first(i) > 1 ? ` to ${names[first(i + 1) - 1]}` : "");
  const every = Math.ceil(13 / side), bar = left + side * count + 12;
  return canvas(top + Math.max(side * count, 220) + 12, unit,
    [...squares].map(([key, [sum, n]]) => svg("rect", {
      x: left + side * (key % count), y: top + side * Math.floor(key / count), width: side,
      height: side, fill: viridis(sum / n / brightest), "data-value": sum / n,
      "data-tip": `${span(Math.floor(key / count))} → ${span(key % count)}: ${numberText(sum / n)} ${unit}`
        + (n > 1 ? `, the mean of ${n} pairs` : "") })),
    Array.from({ length: count }, (_, i) => i % every === 0 && [
      label(left - 5, top + side * (i + 0.5) + 4, shortened(nameOf(i), Math.floor(left / 8)), "end"),
      label(0, 0, shortened(nameOf(i), 13), "start",
        { transform: `translate(${left + side * (i + 0.5) + 4} ${top - 5})rotate(-70)` })]),
    Array.from({ length: 20 }, (_, i) =>
      svg("rect", { x: bar, y: top + 10 * i, width: 16, height: 10.5, fill: viridis(1 - i / 19) })),
    [0, 1, 2].map(i => label(bar + 22, top + 9 + 95 * i, numberText(brightest * (1 - i / 2), 3))),
    label(bar, top - 10, unit));
}
