// Many runs of one measurement, in the order of their dates, and the runs at which a figure changed.
/* global html, figure, choice, table, lineChart, seriesStyle, sizeText, numberText, timeText, listText,
   unique, median, best, runTitle, caseName, timeOf, isTimed */
/* exported histories, trendFindings, trendFigure */
"use strict";

const FEWEST_RUNS = 3;
const LEAST_CHANGE = 1.05;
const LEAST_NOISE = 0.005; // as a logarithm
const CHANGES_TOLD = 8;
const SETTINGS = ["mpi_library", "hostlist", "version", "environment", "routing", "link_rate"];

// A figure is { group, name, value, isRate }. Times are in microseconds.
function figuresOf({ command, context, results }) {
  const time = (group, name, value) => ({ group, name, value });
  const rate = (name, value) => ({ group: "Bandwidth", name, value: value / 1e9, isRate: true });
  const all = command === "probe" ? [rate("a host's link", (context.fit || {}).link_rate),
    rate("the effective bisection", (context.bisection || {}).effective),
    time("Latency", "a message", (context.fit || {}).latency_us)]
    : command === "profile" ? [time("Time", "the program", 1e6 * context.wall_seconds),
      time("Time", "MPI", 1e6 * context.wall_seconds * context.mpi_share)]
    : command === "congest" ? results.map(row => time(row.canary, `beside ${row.congestor}`, row.loaded_us))
    : results.filter(isTimed).map(row => time(sizeText(row.size), caseName(row, results), timeOf(row)));
  return all.filter(each => each.value > 0);
}

const valueText = ({ isRate }, value) => (isRate ? `${numberText(value, 3)} Gbit/s` : timeText(value));

// Binary segmentation: the split with the largest t statistic, if chance would rarely give that, and
// then the same on each side. The noise is taken from both sides, so each needs two runs, but for the
// newest run after five others. Returns the places in `logs` at which a new level starts.
function changePoints(logs, start = 0, end = logs.length) {
  const mean = some => some.reduce((a, b) => a + b) / some.length;
  const squares = some => some.reduce((sum, log) => sum + (log - mean(some)) ** 2, 0);
  const count = end - start, splits = [];
  for (let at = start + 2; at <= end - (end === logs.length && count > 5 ? 1 : 2); at++) {
    const a = logs.slice(start, at), b = logs.slice(at, end);
    const noise = Math.max(LEAST_NOISE, Math.sqrt((squares(a) + squares(b)) / (count - 2)));
    const t = Math.abs(mean(b) - mean(a)) / noise / Math.sqrt(1 / a.length + 1 / b.length);
    if (Math.abs(median(b) - median(a)) > Math.log(LEAST_CHANGE)) splits.push({ at, t });
  }
  const split = best(splits, each => -each.t);
  return split && split.t > 4 + 60 / (count - 2) ** 1.5
    ? [...changePoints(logs, start, split.at), split.at, ...changePoints(logs, split.at, end)] : [];
}

function seriesOf(runs) {
  const series = new Map();
  runs.forEach((run, i) => figuresOf(run).forEach(each => {
    const key = JSON.stringify([each.group, each.name]);
    if (!series.has(key)) series.set(key, { ...each, points: [] });
    series.get(key).points.push({ x: i + 1, y: each.value,
      text: `${valueText(each, each.value)} in run ${i + 1}, ${run.path}` });
  }));
  return [...series.values()].map(each => {
    const values = each.points.map(point => point.y), places = changePoints(values.map(Math.log));
    return { ...each, changes: places.map((at, i) => ({ run: each.points[at].x,
      before: median(values.slice(places[i - 1], at)), after: median(values.slice(at, places[i + 1])) })) };
  });
}

// A history is { runs, series }. Logs have no date, and belong to none.
function histories(all) {
  const kind = run => JSON.stringify([runTitle(run), run.context.program]);
  const dated = all.filter(run => typeof run.context.date === "string" && figuresOf(run).length > 0)
    .sort((a, b) => a.context.date.localeCompare(b.context.date));
  return unique(dated.map(kind)).map(wanted => dated.filter(run => kind(run) === wanted))
    .filter(runs => runs.length >= FEWEST_RUNS).map(runs => ({ runs, series: seriesOf(runs) }));
}

function trendFindings({ runs, series }) {
  const changes = series.flatMap(each => each.changes.map(change => ({ ...each, ...change })));
  if (changes.length === 0) return [`Over ${runs.length} runs, no figure changed beyond their scatter.`];
  return unique(changes.map(change => change.run)).sort((a, b) => a - b).map(number => {
    const [before, run] = runs.slice(number - 2, number);
    const settings = SETTINGS.filter(key =>
      JSON.stringify(before.context[key]) !== JSON.stringify(run.context[key]));
    return `At run ${number} of ${runs.length} (${run.context.date}, ${run.path}), `
      + listText(changes.filter(change => change.run === number).map(change =>
        `${change.name} (${change.group}) went from ${valueText(change, change.before)} to `
        + valueText(change, change.after)), CHANGES_TOLD)
      + `.${settings.length ? ` That run differs from the one before in ${listText(settings)}.` : ""}`;
  });
}

function trendFigure({ runs, series }) {
  const groups = unique(series.map(each => each.group));
  const first = groups.indexOf(best([...series].reverse(), each => -each.changes.length).group);
  function show(index) {
    const shown = series.filter(each => each.group === groups[index]);
    return element.show(() => lineChart(shown.map((each, i) => ({ ...each, style: seriesStyle(i) })), {
      x: "Run", xText: String, y: shown[0].isRate ? "Bandwidth" : "Time",
      yText: value => valueText(shown[0], value),
      changes: unique(shown.flatMap(each => each.changes.map(change => change.run))) }));
  }
  const element = figure(`Trend of ${runTitle(runs[0])}`, "The runs are in the order of their dates. A "
    + "dashed line marks the first run at a new level.", choice("Figure", groups, first, show));
  return html("div", {}, show(first), table(runs.map(({ path, context }, i) =>
    ({ run: i + 1, date: context.date, file: path, job: context.job_id, hosts: context.hostlist }))));
}
