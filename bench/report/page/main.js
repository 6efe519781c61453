// Puts the page together: verdicts and findings first, then each run's figures and tables.
/* global html, folded, findings, runTitle, runFigures, runTables, scalingFigures, runsFigure, histories,
   trendFindings, trendFigure, acceptanceBox */
"use strict";

// A file that was edited by hand may lack what a figure needs. That costs only its own part.
function guarded(build) {
  try {
    return build();
  } catch (error) {
    console.error(error);
    return html("p", { class: "note" }, `This part could not be drawn from the data: ${error}`);
  }
}

// Of a history, the newest run is shown, and the others are folded.
function buildPage(runs) {
  const trends = [guarded(() => histories(runs))].flat().filter(each => each.runs);
  const trendOf = run => trends.find(trend => trend.runs.includes(run));
  const isOld = run => trendOf(run) && trendOf(run).runs[trendOf(run).runs.length - 1] !== run;
  const words = lines => html("ul", {}, lines.map(line => html("li", {}, line)));
  const parts = (run, i) => [html("p", { class: "note" }, run.path), guarded(() => runFigures(run, i)),
    guarded(() => runTables(run))];
  const together = guarded(() => [...trends.map(trendFigure), runsFigure(runs), ...scalingFigures(runs)]
    .filter(Boolean));
  return html("div", {},
    runs.map(run => !isOld(run) && guarded(() => acceptanceBox(run))),
    runs.map((run, i) => !isOld(run) && html("div", { class: "findings" },
      html("a", { href: `#run-${i}` }, html("strong", {}, runTitle(run))),
      trendOf(run) && guarded(() => [words(trendFindings(trendOf(run))), "In the newest run:"]),
      guarded(() => words(findings(run))))),
    together.length !== 0 && html("section", { id: "runs-together" }, html("h2", {}, "Across the runs"),
      together),
    runs.map((run, i) => !isOld(run)
      && html("section", { id: `run-${i}` }, html("h2", {}, runTitle(run)), parts(run, i))),
    trends.length > 0 && html("section", { id: "earlier" }, html("h2", {}, "Earlier runs"),
      runs.map((run, i) => isOld(run) && folded(`${run.context.date}, ${run.path}`, false,
        () => [guarded(() => [acceptanceBox(run), words(findings(run))]), parts(run, i)]))));
}

document.querySelector("main").append(buildPage(JSON.parse(document.getElementById("runs").text)));
addEventListener("beforeprint", () => {
  for (const rows of document.querySelectorAll("section[id^=run-] > details:first-of-type")) {
    rows.unfold();
    rows.open = true;
  }
});
