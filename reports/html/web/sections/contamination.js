// Each score with and without the items that a search found in a training corpus.
import { card, html, linkButton, section, wideTable } from "../dom.js";
import { counted, figure, signed, span } from "../format.js";
import { browseItems } from "./items.js";
/** @import {Child, Difference, Metric, Page, Section} from "../types.js" */

const FOUND = "found";
const NOT_FOUND = "not found";

/**
 * @param {string} suite
 * @param {Metric} metric
 * @param {Child[]} cells of all items, those that were not found, and those that were
 */
function contaminationRow(suite, metric, cells) {
  const browse = () => browseItems({ suite, metric: metric.name, slice: ["contamination", FOUND] });
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, linkButton(`${suite} ${metric.name}`, browse)),
    cells.map((cell) => html("td", { class: "number" }, cell || "–")),
  );
}

/** @param {Page} page */
function contaminatedScores({ runs: [run] }) {
  return run.suites.flatMap(({ name, metrics, entry }) => {
    const parts = entry?.slices?.contamination;
    return (parts ? metrics : []).map((metric) => {
      const cells = [entry, parts[NOT_FOUND], parts[FOUND]].map((part) => {
        const score = part?.metrics?.[metric.name];
        const note = score && [span(score.ci95, metric), counted(score.items, "item")].filter(Boolean).join(" · ");
        return score && [figure(score.value, metric), html("small", {}, note)];
      });
      return contaminationRow(name, metric, cells);
    });
  });
}

/** @param {Page} page */
function contaminatedDifferences({ comparisons, subject }) {
  return comparisons[subject - 1].scores.flatMap(({ suite, metric, difference, slices }) => {
    const parts = [NOT_FOUND, FOUND].map(
      (name) => slices.find(({ kind, value }) => kind === "contamination" && value === name)?.difference,
    );
    const cell = (/** @type {Difference | undefined} */ own) =>
      own && [
        signed(own.delta, metric),
        html("small", {}, [span(own.ci95, metric, signed), counted(own.items, "item")].filter(Boolean).join(" · ")),
      ];
    return parts.some(Boolean) ? [contaminationRow(suite, metric, [difference, ...parts].map(cell))] : [];
  });
}

/** @type {Section} */
export function contaminationSection(page) {
  const isRun = page.kind === "run";
  const rows = isRun ? contaminatedScores(page) : contaminatedDifferences(page);
  if (rows.length === 0) return null;
  const headings = [isRun ? "Score" : "Difference", "All items", "Without those found", "Those found"];
  const explanation =
    `${isRun ? "Each score" : "Candidate less baseline"} with and without the items that were found in the corpus, ` +
    "and its 95% interval. The found items are no random sample, so a gap alone does not prove that they were learnt.";
  return section("contamination", "Contamination", explanation, card(wideTable("Contamination", headings, 1, rows)));
}
