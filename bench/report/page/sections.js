// The figures and tables of one run, and those that set several runs side by side.
/* global html, figure, choice, folded, table, sizeText, numberText, timeText, listText, unique, best,
   lineChart, barChart, spreadChart, seriesStyle, networkFigure, runTitle, caseName, timeOf, sizesOf,
   isTimed, limitApplies, pictureOf, COMMAND_PARTS */
/* exported runFigures, runTables, scalingFigures, runsFigure */
"use strict";

const SERIES_AT_FIRST = 6;
const LIMIT_STYLE = { colour: "#7a7a7a", mark: "m-5-1h10v2h-10z", dash: "2 4" };
const SIZE_AXIS = { x: "Message size in bytes", xText: sizeText };
const TIME_AXIS = { y: "Time", yText: timeText };
const TIMED_COLUMNS = ["median_us", "ci_low_us", "ci_high_us", "vs_mpi", "limit_us", "bound", "routed",
  "counted", "timed"];

const timePoint = (row, x) => ({ x, y: timeOf(row), low: row.ci_low_us, high: row.ci_high_us,
  text: `${timeText(timeOf(row))} at ${sizeText(row.size)}` });

function asBandwidth(series) {
  const rate = (point, time) => (time > 0 ? point.x / time : undefined);
  return { ...series, points: series.points.map(p => ({ x: p.x, y: rate(p, p.y),
    low: rate(p, p.high), high: rate(p, p.low),
    text: `${numberText(p.x / p.y)} MB/s at ${sizeText(p.x)}` })) };
}

// At first: the baseline, the winners from the largest size down, then the next fastest there.
function namesByInterest(rows) {
  const ranked = sizesOf(rows).reverse().map(size =>
    rows.filter(row => row.size === size).sort((a, b) => timeOf(a) - timeOf(b)));
  return unique([...rows.filter(row => row.algo === "mpi"), ...ranked.map(here => here[0]),
    ...ranked.flat()].map(row => caseName(row, rows)));
}

function timeCaption(run, rows, limits) {
  const sizesWhere = test => listText(sizesOf(rows.filter(test)).map(sizeText), 6);
  const exempt = sizesWhere(row => row.limit_us > 0 && !limitApplies(run, row));
  const beaten = sizesWhere(row => limitApplies(run, row) && timeOf(row) < row.limit_us);
  return [rows.some(row => row.ci_high_us > 1.01 * row.ci_low_us)
    ? "Medians. Where a row has a 95% confidence interval, it is drawn as a band." : "Medians.",
  limits.length > 0 && "The limit is the least time that the links' stated rates allow.",
  beaten && `At ${beaten} a row is below it, so the links passed more than those rates.`,
  exempt && run.context.source === "emulated"
    && `The limit does not apply at ${exempt}, since the emulator lets a short burst pass at once.`,
  ].filter(Boolean).join(" ");
}

function timeFigures(run, rows) {
  const names = namesByInterest(rows), shown = new Set(names.slice(0, SERIES_AT_FIRST));
  const series = names.map((name, i) => ({ name, style: seriesStyle(i - (names[0] === "mpi")),
    points: rows.filter(row => caseName(row, rows) === name).map(row => timePoint(row, row.size)) }));
  const limits = sizesOf(rows).map(size => best(rows.filter(row => row.size === size), row => row.limit_us))
    .filter(row => limitApplies(run, row) && row.limit_us > timeOf(best(rows, timeOf)) / 30)
    .map(row => ({ x: row.size, y: row.limit_us, text: timeText(row.limit_us) }));
  const time = figure("Time against size", "median_us" in rows[0] ? timeCaption(run, rows, limits)
    : "Means over the ranks, as the log gives them.");
  const bandwidth = figure("Bandwidth against size", "The message's size over its time.");
  function draw() {
    const chosen = [...series.filter(s => shown.has(s.name)),
      { name: "limit", style: LIMIT_STYLE, points: limits }];
    time.show(() => lineChart(chosen, { ...SIZE_AXIS, ...TIME_AXIS }));
    bandwidth.show(() => lineChart(chosen.map(asBandwidth),
      { ...SIZE_AXIS, y: "Bandwidth in MB/s", yText: value => numberText(value, 3) }));
  }
  draw();
  const boxes = names.map(name => html("label", {}, html("input", { type: "checkbox",
    autocomplete: "off", checked: shown.has(name), change: event => {
      if (event.target.checked) shown.add(name);
      else shown.delete(name);
      draw();
    } }), name));
  time.firstChild.after(html("div", { class: "controls choices" }, names.length > 1 && boxes));
  return [time, bandwidth];
}

// A figure of the rows at one size, the largest at first.
function bySize(title, caption, rows, draw) {
  const sizes = sizesOf(rows), last = sizes.length - 1;
  const show = index => element.show(() => draw(rows.filter(row => row.size === sizes[index])
    .map(row => ({ name: row.file || caseName(row, rows), row }))));
  const element = figure(title, caption,
    sizes[0] !== undefined && choice("Size", sizes.map(sizeText), last, show));
  return show(last);
}

function faultsFigure(rows) {
  const keys = ["cut_off", "blink_steps", "reparented", "settle_steps"];
  const mean = (some, key) => some.reduce((sum, row) => sum + row[key], 0) / some.length;
  const groups = unique(rows.map(row => row.tree)).map(name => ({ name, row: Object.fromEntries(
    keys.map(key => [key, mean(rows.filter(row => row.tree === name), key)])) }));
  return figure("Repair of each tree", "Hosts cut off, steps until the tree is whole, hosts that "
    + "change parent, and steps until its paths are shortest: means over the failures.")
    .show(() => barChart(groups, keys, "Repair of each tree"));
}

function drawingFigures(run, number) {
  const costs = run.results.filter(row => row.routed >= 0 && row.routed !== null);
  const largest = costs.filter(row => row.size === sizesOf(costs).pop());
  const winner = best(largest, row => timeOf(row) || row.predicted_us || row.routed) || {};
  return (run.context.drawings || []).map((drawing, i) => networkFigure(drawing,
    document.getElementById(`drawing-${number}-${i}`), Math.max(0, pictureOf(drawing, winner))));
}

function runFigures(run, number) {
  const timed = run.results.filter(isTimed), spread = timed.filter(row => row.median_us > 0);
  const congested = run.results.filter(row => row.bound > 0);
  return [
    COMMAND_PARTS.has(run.command) && run.results.length > 0 && COMMAND_PARTS.get(run.command)(run),
    sizesOf(timed).length > 1 && timeFigures(run, timed),
    spread.length > 0 && bySize("Spread of the samples", "The bar is the median and the blue box its "
      + "interval. The whisker runs from the minimum to p99, past a tick at p95. Dots are raw samples.",
    spread, groups => spreadChart(groups.sort((a, b) => a.row.median_us - b.row.median_us), timeText)),
    congested.length > 0 && bySize("Congestion", "Messages on the busiest link: proven as bound, "
      + "computed as routed, and observed by byte counters as counted and by the clock as timed.",
    congested, groups => barChart(groups, ["bound", "routed", "counted", "timed"], "Congestion", congested)),
    drawingFigures(run, number),
    run.command === "faults" && faultsFigure(run.results),
  ];
}

function runTables({ context, results, thinned }) {
  const isMeasured = results.some(row => "median_us" in row);
  const events = results.flatMap(row => (row.papi || []).map(event =>
    ({ size: row.size, case: caseName(row, results), ...event })));
  const facts = Object.entries(context)
    .filter(([key]) => !["drawings", "notes", "pairs",
      "damage", "reasons", "links", "traffic"].includes(key));
  const pairs = () => context.pairs.map(([a, b, ...figures]) => ({ a: (results[a] || {}).host,
    b: (results[b] || {}).host, latency_ns: figures[0], loaded_kbit: figures[1], alone_kbit: figures[2] }));
  return [
    folded(`Rows (${results.length})`, results.length <= 60, () => isMeasured
      ? table(results.map(row => ({ ...row, case: caseName(row, results) })),
        ["size", "case", "chosen", ...TIMED_COLUMNS]) : table(results)),
    isMeasured && folded("Every column", false, () => table(results)),
    events.length > 0 && folded("PAPI events", true, () => table(events)),
    context.pairs && folded("Pairs", false, () => table(pairs())),
    context.damage && folded("The worst failures", true, () => table(context.damage)),
    facts.length > 0 && folded("Context", false, () => html("dl", {}, facts.map(([key, value]) => [
      html("dt", {}, key), html("dd", {}, typeof value === "string" ? value : JSON.stringify(value))]))),
    (context.notes || []).filter(note => !note.startsWith("* is"))
      .map(note => html("p", { class: "note" }, note)),
    thinned && html("p", { class: "note" }, "Long lists were thinned evenly; the JSON has them whole."),
  ];
}

// Runs of one command and source, on different numbers of ranks.
function scalingFigures(runs) {
  const kind = run => `${run.command}, ${run.context.source}`;
  return unique(runs.map(kind)).map(wanted => {
    const rows = runs.filter(run => kind(run) === wanted).flatMap(run => run.results)
      .filter(row => isTimed(row) && row.ranks > 0);
    if (unique(rows.map(row => row.ranks)).length < 2) return false;
    const plain = rows.map(row => ({ ...row, ranks: 0 })), names = namesByInterest(plain);
    return bySize(`Scaling of ${wanted}`, "Time against the number of ranks.", rows, groups =>
      lineChart(names.slice(0, SERIES_AT_FIRST).map((name, i) => ({ name,
        style: seriesStyle(i - (names[0] === "mpi")),
        points: groups.filter(({ row }) => caseName({ ...row, ranks: 0 }, plain) === name)
          .map(({ row }) => timePoint(row, row.ranks)) })), { x: "Ranks", xText: String, ...TIME_AXIS }));
  }).filter(Boolean);
}

// Our own MPI_Bcast beside other benchmarks' logs, by the one figure that all of them have.
function runsFigure(runs) {
  const series = runs.filter(run => run.command === "bcast").map((run, i) => ({
    name: run.path.split("/").pop(), style: seriesStyle(i), title: runTitle(run),
    points: run.results.filter(row => row.algo === "mpi" && row.rank_mean_us > 0).map(row =>
      ({ x: row.size, y: row.rank_mean_us, text: timeText(row.rank_mean_us) })) }));
  const hasLog = runs.some(run => run.results.some(row => isTimed(row) && !("median_us" in row)));
  return hasLog && series.length > 1 && figure("MPI_Bcast in each run",
    `Means over the ranks. ${series.map(s => `${s.name}: ${s.title}.`).join(" ")}`)
    .show(() => lineChart(series, { ...SIZE_AXIS, ...TIME_AXIS }));
}
