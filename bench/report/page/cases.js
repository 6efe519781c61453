// Names for runs and rows, and what their times allow one to say.
/* global unique */
/* exported capitalised, runTitle, caseName, timeOf, sizesOf, isTimed, areApart, limitApplies */
"use strict";

const WORK = { bcast: "Broadcast", reduce: "Reduction", map: "Mapping", plan: "Plans", topo: "Network",
  compare: "Comparison", congest: "Congestion" };
const SMOOTH_SIZE = 256 * 1024; // for emulated rows that were saved with no limit_applies
const capitalised = word => word.charAt(0).toUpperCase() + word.slice(1);

// Another benchmark's log has only a mean over ranks.
const timeOf = row => ("median_us" in row ? row.median_us : row.rank_mean_us);
const isTimed = row => timeOf(row) > 0 && row.valid !== false;
const sizesOf = rows => unique(rows.map(row => row.size)).sort((a, b) => a - b);

// Whether two times differ beyond noise; undefined if their noise is not known.
function areApart({ context }, a, b) {
  if (["simulated", "hypothetical"].includes(context.source)) {
    return Math.abs(timeOf(a) / timeOf(b) - 1) > 1e-3;
  }
  return a.ci_high_us > 0 && b.ci_high_us > 0
    ? a.ci_high_us < b.ci_low_us || b.ci_high_us < a.ci_low_us : undefined;
}

const limitApplies = ({ context }, row) => row.limit_us > 0 && context.source !== "hypothetical"
  && ("limit_applies" in row ? row.limit_applies : context.source !== "emulated" || row.size >= SMOOTH_SIZE);

function caseName(row, rows) {
  const varies = key => rows.some(other => other[key] !== row[key]);
  const parts = [row.algo, (!row.algo || varies("mapper")) && row.mapper,
    varies("communicator") && row.communicator, varies("method") && row.method,
    varies("ranks") && `on ${row.ranks}`];
  return parts.filter(Boolean).join(" ");
}

function runTitle({ command, context, results }) {
  const networks = context.network || unique(results.map(row => row.network)).join(", ");
  return [WORK[command] || capitalised(command), context.pattern && `of ${context.pattern}`,
    networks && `on ${networks}`].filter(Boolean).join(" ")
    + (context.ranks ? `, ${context.ranks} ranks` : "") + ` (${context.source || "computed"})`;
}
