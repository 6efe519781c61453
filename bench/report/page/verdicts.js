// The parts of the commands that end in a verdict or in advice: probe, congest and profile.
/* global html, figure, choice, folded, table, barChart, heatMap, numberText, timeText, unique, largest,
   capitalised, adviceText */
/* exported acceptanceBox, COMMAND_PARTS */
"use strict";

const CALLS_DRAWN = 12;
const gigabits = rate => `${numberText(rate / 1e9, 3)} Gbit/s`;
const LIMITS = {
  min_bandwidth: rate => `Each host reaches ${gigabits(rate)}.`,
  min_relative: share =>
    `Each host and link reaches ${numberText(100 * share, 3)}% of its peers' rate, or of its design.`,
  max_latency_us: us => `Each host's median latency is at most ${timeText(us)}.`,
  min_bisection: rate => `The effective bisection bandwidth is at least ${gigabits(rate)}.`,
};

function repeatingCommand({ source, network, link_rate: rate, hostlist, ranks, command_line: line }) {
  const outer = { emulated: "emulate", simulated: "simulate" }[source];
  return outer ? line.replace("topocast", () => `topocast ${outer} --network ${network} --rate ${rate}bit --`)
    : `srun --nodelist=${hostlist} --ntasks=${ranks} ${line}`;
}

// For a probe that was held to limits. It stands alone, so that it can go to a vendor.
function acceptanceBox({ command, context, results }) {
  const limits = Object.keys(LIMITS).filter(key => key in (context.limits || {}));
  if (command !== "probe" || limits.length === 0) return false;
  const links = (context.slow_links || []).map(each => ({ link: each.links.join(" or "), ...each }));
  const hosts = results.filter(row => row.verdict !== "ok" || row.new_errors > 0);
  return html("div", { class: `verdict ${context.accepted ? "passed" : "failed"}` },
    html("strong", {}, context.accepted ? "PASS" : "FAIL"),
    html("p", {}, `${context.hosts} hosts of ${context.network}, ${context.source}, at ${context.date}`
      + `${context.job_id ? `, in job ${context.job_id}` : ""}. `,
    context.failure && `${capitalised(context.failure)}.`),
    html("h3", {}, "Limits"),
    html("ul", {}, limits.map(key => html("li", {}, LIMITS[key](context.limits[key])))),
    html("h3", {}, "Evidence"),
    links.length > 0 && table(links),
    hosts.length > 0 && table(hosts, ["host", "verdict", "slow_side", "send_gbit", "receive_gbit",
      "latency_us", "adapter", "firmware", "error_counters"]),
    html("p", {}, `${(context.links || []).length} directions of links and ${results.length} hosts were `
      + `tested. ${links.length + hosts.length > 0 ? "Those above stood out" : "None stood out"}, and the `
      + "tables below have them all."),
    html("h3", {}, "To repeat it"),
    html("pre", {}, repeatingCommand(context)));
}

function probeParts({ context, results }) {
  const order = results.map((_, i) => i)
    .sort((a, b) => String(results[a].group).localeCompare(results[b].group, "en", { numeric: true }));
  const place = new Map(order.map((host, i) => [host, i]));
  const views = [["Bandwidth, all pairs at once", "Gbit/s", pair => pair[3] / 1e6],
    ["Bandwidth, alone if suspect", "Gbit/s", pair => (pair[4] || pair[3]) / 1e6],
    ["Latency", "µs", pair => pair[2] / 1e3]];
  function show(index) {
    const [, unit, valueOf] = views[index];
    const cells = context.pairs.map(pair => [place.get(pair[0]), place.get(pair[1]), valueOf(pair)]);
    return element.show(() => heatMap(order.map(host => results[host].host),
      cells.flatMap(([a, b, value]) => [[a, b, value], [b, a, value]]), unit,
      largest(views.filter(view => view[1] === unit).flatMap(view => context.pairs.map(view[2])))));
  }
  const element = figure("Pairs of hosts", "Brighter is more: good for bandwidth, and bad for latency. A "
    + "slow host stands out as one row and one column. Hosts are in the order of any groups that were "
    + "found. White pairs were not measured.", choice("Figure", views.map(view => view[0]), 0, show));
  return context.pairs && [show(0),
    context.links && folded(`Links (${context.links.length})`, false, () => table(context.links))];
}

function congestParts({ results }) {
  const canaries = unique(results.map(row => row.canary));
  const show = index => element.show(() => barChart(results.filter(row => row.canary === canaries[index])
    .map(row => ({ name: row.congestor, row })), ["impact", "impact_p99", "predicted_impact"], "Impact"));
  const element = figure("Impact of each congestor", "The canary's time beside the congestor over its time "
    + "alone: the mean, the 99th percentile, and what fair sharing of the links would give. Each canary "
    + "has its own scale.", choice("Canary", canaries, 0, show));
  return [show(0), folded("Shared links", true, () => table(results.map(({ canary, congestor, ...row }) =>
    ({ canary, congestor, shared: row.shared, busiest: (row.shared_links || []).join(", ") }))))];
}

function timeByCall({ context, results }) {
  const keys = ["seconds", "waiting_seconds"];
  const mean = (call, key) => (results.some(row => row.call === call && typeof row[key] === "number")
    ? results.reduce((sum, row) => sum + (row.call === call && row[key]), 0) / context.ranks : undefined);
  const calls = unique(results.map(row => row.call))
    .map(name => ({ name, row: Object.fromEntries(keys.map(key => [key, mean(name, key)])) }))
    .sort((a, b) => b.row.seconds - a.row.seconds);
  return figure("Time by call", "The mean over the ranks, and the part of it that was spent waiting for a "
    + `late rank.${calls.length > CALLS_DRAWN ? ` ${calls.length - CALLS_DRAWN} lesser calls are only in `
    + "the table." : ""}`).show(() => barChart(calls.slice(0, CALLS_DRAWN), keys, "Time by call"));
}

// What every pair exchanges is saved once. Past a thousand ranks it is only told.
function rankMatrix({ context: { ranks, traffic, bytes_between_every_pair: everyone } }) {
  const names = Array.from({ length: ranks }, (_, rank) => rank), isDrawn = everyone > 0 && ranks <= 1000;
  const bytes = new Map(isDrawn ? names.flatMap(a => names.filter(b => a !== b)
    .map(b => [a * ranks + b, everyone])) : []);
  for (const [a, b, sent] of traffic) bytes.set(a * ranks + b, (bytes.get(a * ranks + b) || 0) + sent);
  const cells = [...bytes].map(([key, sent]) => [Math.floor(key / ranks), key % ranks, sent / 1e6]);
  return figure("Traffic between ranks", "Each row is a sender, and each column a receiver. White pairs "
    + `have no recorded traffic${everyone > 0 && !isDrawn ? ` but the ${numberText(everyone / 1e6)} MB `
    + "that every pair exchanges, which is not drawn" : ""}.`).show(() => heatMap(names, cells, "MB"));
}

const profileParts = run => [
  (run.context.advice || []).length > 0 && [html("h3", {}, "Advice, by seconds saved"),
    html("ol", { class: "advice" }, run.context.advice.map(advice =>
      html("li", {}, adviceText(advice), advice.command && html("pre", {}, advice.command))))],
  run.results.length > 0 && timeByCall(run),
  run.context.traffic && rankMatrix(run),
];

const COMMAND_PARTS = new Map([["probe", probeParts], ["congest", congestParts], ["profile", profileParts]]);
