// What a run shows, in plain words.
/* global sizeText, numberText, timeText, listText, best, capitalised, caseName, timeOf, sizesOf, isTimed,
   areApart, limitApplies, linkRows */
/* exported findings, pictureOf, adviceText */
"use strict";

const TIES_NAMED = 8;
const times = ratio => `${numberText(ratio, 3)} times`;
const areEqual = (a, b) => Math.abs(a - b) <= 1e-6 * Math.abs(b);
const verb = (items, one, many) => (items.length > 1 ? many : one);

const adviceText = ({ text, file, seconds_saved: seconds }) =>
  text + (file ? ` That should save about ${timeText(1e6 * seconds)}.` : "");

// Those that are as good as the best.
const leaders = (rows, cost) => rows.filter(row => areEqual(cost(row), cost(best(rows, cost))));

// auto and the algorithm that it chose run the same code, so a difference between them is noise.
const isSameCall = (a, b) => a === b || (a.algo && (a.chosen || a.algo) === (b.chosen || b.algo)
  && ["mapper", "communicator", "method"].every(key => a[key] === b[key]));

function gainOver(run, winner, rival, name) {
  if (!rival || isSameCall(winner, rival)) return "";
  return areApart(run, winner, rival) === false ? `cannot be told apart from ${name}`
    : `is ${times(timeOf(rival) / timeOf(winner))} as fast as ${name}`;
}

function verdictAt(run, here, rows) {
  const usual = here[0].algo ? `MPI_${capitalised(run.command).replace("-", "_")}`
    : "the launcher's placement";
  const baseline = here.find(row => row.algo === "mpi" || (!row.algo && row.mapper === "identity"));
  const fastest = best(here, timeOf), auto = here.find(row => row.algo === "auto" && row.chosen);
  const winner = here.find(row => row !== auto && isSameCall(row, fastest)) || fastest;
  const name = row => (row === baseline ? usual : caseName(row, rows));
  const others = here.filter(row => !isSameCall(row, winner));
  const tied = others.filter(row => areApart(run, winner, row) === false || timeOf(row) < timeOf(winner));
  const isSure = others.every(row => areApart(run, winner, row) !== undefined);
  const gains = [[baseline, usual], [here.find(row => row.algo === "mpi:best"), "the library at its best"]]
    .map(([rival, text]) => !tied.includes(rival) && gainOver(run, winner, rival, text)).filter(Boolean);
  return [
    others.length > 0 && (tied.length > 0
      ? `${listText([winner, ...tied].map(name), TIES_NAMED)} are fastest, and cannot be told apart.`
      : `${name(winner)} ${isSure ? "is fastest" : "had the least time, but the noise is not known"}.`),
    gains.length > 0 && `${tied.length > 0 ? name(winner) : "It"} ${gains.join(", and ")}.`,
    auto && (auto.chosen === "mpi" ? `auto makes the same call as ${usual}.` : `auto chose ${auto.chosen}.`),
  ].filter(Boolean).join(" ");
}

// Neighbouring sizes of which the very same is true share a line.
function winners(run, rows) {
  const lines = [];
  for (const size of sizesOf(rows)) {
    const text = verdictAt(run, rows.filter(row => row.size === size), rows), last = lines[lines.length - 1];
    if (last && last.text === text) last.sizes.push(sizeText(size));
    else lines.push({ text, sizes: [sizeText(size)] });
  }
  return lines.filter(line => line.text).map(({ text, sizes }) => `At ${listText(sizes)}, ${text}`);
}

const pictureOf = (drawing, row) => (drawing.pictures || []).findIndex(({ label }) =>
  [row.algo || row.mapper, `${row.algo} at ${sizeText(row.size)}`].includes(label));

// A row names one busiest link and counts its ties. Its picture can name the others.
function bottleneck({ context }, row, name) {
  if (!row || !row.busiest_link) return false;
  const [drawing] = context.drawings || [{}], picture = (drawing.pictures || [])[pictureOf(drawing, row)];
  const drawn = picture ? leaders(linkRows(drawing, picture), link => -link.load) : [];
  const count = row.busiest_links || Math.max(drawn.length, 1);
  const names = drawn.length === count ? listText(drawn.map(link => link.link), 2 * TIES_NAMED)
    : `${row.busiest_link} and ${count - 1} more`;
  return (count > 1 ? `Under ${name}, ${count} links tie for busiest: ${names}. `
    : `Under ${name}, the busiest link is ${row.busiest_link}. `)
    + `The ${"routed_low" in row ? "expected highest " : ""}load is ${numberText(row.routed, 3)}, and the `
    + `${row.conditional ? "conditional " : ""}lower bound is ${numberText(row.bound, 3)}.`;
}

function timedFindings(run, rows) {
  const size = sizesOf(rows).pop(), here = rows.filter(row => row.size === size);
  const winner = best(here, timeOf), routed = best(here.filter(row => row.busiest_link), timeOf);
  return [
    ...("median_us" in winner ? winners(run, rows) : []),
    `At ${sizeText(size)}, ${caseName(winner, rows)} takes ${timeText(timeOf(winner))}`
      + (limitApplies(run, winner)
        ? `, ${times(timeOf(winner) / winner.limit_us)} the limit that the links set.` : "."),
    routed && bottleneck(run, routed, caseName(routed, rows)),
  ];
}

const OTHER_FINDINGS = {
  map(run) {
    const rows = leaders(run.results.filter(row => typeof row.routed === "number"), row => row.routed);
    const names = rows.map(row => row.mapper || row.file);
    return rows.length ? [`${listText(names, TIES_NAMED)} ${verb(rows, "is", "are")} the least congested`
      + `${rows.some(row => row.optimal) ? ", and optimal" : ""}.`, bottleneck(run, rows[0], names[0])] : [];
  },
  plan(run) {
    const rows = leaders(run.results.filter(row => row.predicted_us > 0), row => row.predicted_us);
    const names = rows.map(row => row.algo || row.file);
    return rows.length ? [`${listText(names, TIES_NAMED)} ${verb(rows, "is", "are")} predicted to be `
      + `fastest, at ${timeText(rows[0].predicted_us)}.`, bottleneck(run, rows[0], names[0])] : [];
  },
  profile: ({ context }) => [
    `The program ran for ${timeText(1e6 * context.wall_seconds)}, and spent `
      + `${numberText(100 * context.mpi_share, 3)}% of that in MPI.`,
    ...(context.advice || []).map(adviceText)],
  congest({ results }) {
    const rows = results.filter(row => row.impact > 0), worst = best(rows, row => -row.impact);
    const unfair = rows.filter(row => row.verdict === "unfair");
    return worst ? [`The highest impact is ${numberText(worst.impact, 3)}, that of ${worst.congestor} on `
      + `${worst.canary}.`, unfair.length > 0 && "Far worse than fair sharing predicts: "
      + `${listText(unfair.map(row => `${row.canary} beside ${row.congestor}`))}.`] : [];
  },
  topo: ({ results }) => results.filter(row => "diameter" in row).map(row =>
    `${row.network} has ${row.hosts} hosts, ${row.links} links and diameter ${row.diameter}.`
    + (row.bisection_upper >= 0 ? " Its bisection width is "
      + `${row.bisection_lower < row.bisection_upper ? `${numberText(row.bisection_lower)} to ` : ""}`
      + `${numberText(row.bisection_upper)}.` : "")),
  probe({ context, results }) {
    const slow = results.filter(row => row.verdict !== "ok").map(row => row.host);
    return [`A host's link carries ${numberText(context.fit.link_rate / 1e9, 3)} Gbit/s, and a `
      + `message takes ${timeText(context.fit.latency_us)}.`,
    context.groups.length ? `Groups of hosts that share an uplink: ${context.groups.length}.`
      : "No shared uplink was seen.",
    slow.length ? `Slow or failed: ${listText(slow, 12)}.` : "No host is slow.",
    ...(context.slow_links || []).map(({ links, relative }) =>
      `${links.join(" or ")} carries ${numberText(100 * relative, 2)}% of the rate expected.`),
    context.routing_seen && `The routes behave as if they were ${context.routing_seen}.`];
  },
  faults({ context, results }) {
    const [sound, worst] = context.damage, quickest = leaders(results, row => row.blink_steps);
    return [results.every(row => row.scenarios) && `With ${context.scenarios}, the `
      + `${listText(quickest.map(row => row.tree))} ${verb(quickest, "tree is", "trees are")} whole again `
      + `soonest: after ${numberText(quickest[0].blink_steps, 3)} steps on average.`,
    worst && `No loss is worse than that of ${worst.failed}. It cuts off ${worst.unreachable} hosts`
      + (worst.congestion >= 0 && sound.congestion > 0 ? ", and takes the congestion of an all-to-all "
        + `from ${numberText(sound.congestion)} to ${numberText(worst.congestion)}.` : ".")];
  },
  compare: ({ context }) => [
    `Rows in which ${context.b} is slower than ${context.a}, wrong or missing: ${context.regressions}.`],
};

function findings(run) {
  const timed = run.results.filter(isTimed), other = OTHER_FINDINGS[run.command];
  const wrong = run.results.filter(row => row.valid === false && "median_us" in row);
  return [
    ...wrong.map(row => `${caseName(row, run.results)} delivered wrong data at ${sizeText(row.size)}.`),
    run.context.complete === false && "This run was cut short.",
    ...(timed.length ? timedFindings(run, timed) : other && run.results.length ? other(run) : []),
  ].filter(Boolean);
}
