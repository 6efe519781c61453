// Puts the page together: the findings of every run first, then each run's figures and tables.
/* global html, findings, runTitle, runFigures, runTables, scalingFigures, runsFigure */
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

function buildPage(runs) {
  const together = guarded(() => [runsFigure(runs), ...scalingFigures(runs)].filter(Boolean));
  return html("div", {},
    runs.map((run, i) => html("div", { class: "findings" },
      html("a", { href: `#run-${i}` }, html("strong", {}, runTitle(run))),
      guarded(() => html("ul", {}, findings(run).map(line => html("li", {}, line)))))),
    together.length !== 0 && html("section", {}, html("h2", {}, "Across the runs"), together),
    runs.map((run, i) => html("section", { id: `run-${i}` }, html("h2", {}, runTitle(run)),
      html("p", { class: "note" }, run.path),
      guarded(() => runFigures(run, i)), guarded(() => runTables(run)))));
}

document.querySelector("main").append(buildPage(JSON.parse(document.getElementById("runs").text)));
addEventListener("beforeprint", () => {
  for (const rows of document.querySelectorAll("section > details:first-of-type")) {
    rows.unfold();
    rows.open = true;
  }
});
