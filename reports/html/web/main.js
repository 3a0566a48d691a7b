// Reads the page's data and lays out its sections. A new section is one more function in these lists.
import { html, refill } from "./dom.js";
import { runName } from "./format.js";
import { readItemTable } from "./item_table.js";
import { benchSummary } from "./sections/bench_summary.js";
import { biasSection } from "./sections/bias.js";
import { bulletinSummary, bulletinTables } from "./sections/bulletin.js";
import { calibrationSection } from "./sections/calibration.js";
import { cellTable } from "./sections/cell_table.js";
import { checksSection } from "./sections/checks.js";
import { comparisonSummary, gateSummary } from "./sections/comparison_summary.js";
import { contaminationSection } from "./sections/contamination.js";
import { curvesSection } from "./sections/curves.js";
import { fidelitySummary } from "./sections/fidelity_summary.js";
import { historySummary } from "./sections/history_summary.js";
import { itemsSection } from "./sections/items.js";
import { layersSection } from "./sections/layers.js";
import { paretoSection } from "./sections/pareto.js";
import { problemsSection } from "./sections/problems.js";
import { railsSection } from "./sections/rails.js";
import { cellsReproduced, measurementReproduced, reproduceSection, runsSection } from "./sections/reproduce.js";
import { runSummary } from "./sections/run_summary.js";
import { scalingSection } from "./sections/scaling.js";
import { scoresSection } from "./sections/scores.js";
import { comparedSlices, runSlices } from "./sections/slices.js";
import { sweepSummary } from "./sections/sweep_summary.js";
import { trendsSection } from "./sections/trends.js";
/** @import {Page, Section} from "./types.js" */

/** @type {Record<Page["kind"], Section[]>} */
const SECTIONS = {
  run: [
    runSummary,
    contaminationSection,
    railsSection,
    biasSection,
    runSlices,
    calibrationSection,
    problemsSection,
    itemsSection,
    reproduceSection,
  ],
  comparison: [
    comparisonSummary,
    checksSection,
    scoresSection,
    contaminationSection,
    railsSection,
    biasSection,
    comparedSlices,
    calibrationSection,
    problemsSection,
    itemsSection,
    reproduceSection,
  ],
  gate: [gateSummary, checksSection],
  history: [historySummary, trendsSection, runsSection],
  sweep: [
    sweepSummary,
    cellTable,
    paretoSection,
    curvesSection,
    scalingSection,
    layersSection,
    cellsReproduced,
  ],
  bench: [benchSummary, curvesSection, measurementReproduced],
  fidelity: [fidelitySummary, layersSection, measurementReproduced],
  bulletin: [bulletinSummary, bulletinTables],
};

const part = (/** @type {string} */ selector) =>
  /** @type {HTMLElement} */ (document.querySelector(selector));
const overview = JSON.parse(part("#overview-data").textContent ?? "");
const itemSuites = readItemTable(part("#item-data").textContent ?? "");

/** @param {number} subject */
function showPage(subject) {
  const sides =
    subject === 0
      ? [{ run: 0, role: "Model" }]
      : [
          { run: 0, role: "Baseline" },
          { run: subject, role: "Candidate" },
        ];
  /** @type {Page} */
  const page = {
    comparisons: [],
    verdict: null,
    trends: [],
    cells: [],
    ...overview,
    suites: itemSuites,
    subject,
    sides,
    choose: showPage,
  };
  const sections = SECTIONS[page.kind].flatMap((render) => render(page)).filter((view) => view !== null);
  refill(part("main"), sections);
  refill(
    part("nav"),
    sections.map((view) => html("a", { href: `#${view.id}` }, view.getAttribute("aria-label"))),
  );
  const name = page.kind === "comparison" && runName(page.runs[subject], page.runs);
  document.title = [part("h1").textContent, name, "assay"].filter(Boolean).join(" · ");
}

showPage(overview.kind === "comparison" ? 1 : 0);
