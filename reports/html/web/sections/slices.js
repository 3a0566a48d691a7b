// The parts of each suite, worst first.
import { card, firstFew, html, linkButton, menu, refill, section } from "../dom.js";
import { meritOf, toneOf } from "../evidence.js";
import { DIFFERENCE_HEADINGS, differenceCells, forest } from "../forest.js";
import { counted, figure, scoreName, span } from "../format.js";
import { leadingMetric } from "../item_status.js";
import { browseItems } from "./items.js";
/** @import {Metric, Page, Section, Suite} from "../types.js" */
/** @import {ForestRow} from "../forest.js" */

/** @typedef {{suite: string, metric: Metric, rows: ForestRow[]}} SlicedScore */

/**
 * @param {string} suite
 * @param {Metric} metric
 * @param {[string, string]} slice
 * @param {number} items
 */
function sliceName(suite, metric, slice, items) {
  return [
    linkButton(slice[1] || "none", () => browseItems({ suite, metric: metric.name, slice })),
    html("small", {}, `${slice[0]} · ${counted(items, "item")}`),
  ];
}

/**
 * @param {Page} page
 * @param {SlicedScore[]} all
 * @param {string} explanation
 * @param {(rows: ForestRow[]) => HTMLElement} plot
 */
function slicesSection(page, all, explanation, plot) {
  const sliced = all.filter(({ rows }) => rows.length > 1);
  if (sliced.length === 0) return null;
  const cards = [...new Set(sliced.map(({ suite }) => suite))].map((suite) => {
    const scores = sliced.filter((score) => score.suite === suite);
    const [heading, holder] = [html("h3"), html("div")];
    const show = (/** @type {string} */ index) => {
      heading.textContent = scoreName(scores[Number(index)]);
      refill(holder, firstFew(scores[Number(index)].rows, 6, plot));
    };
    const picker = menu(
      `Metric of ${suite}`,
      scores.map(({ metric }, i) => [String(i), metric.name]),
      show,
    );
    const leading = leadingMetric(page, suite)?.name;
    picker.selectedIndex = Math.max(
      0,
      scores.findIndex(({ metric }) => metric.name === leading),
    );
    show(picker.value);
    return card(
      html(
        "div",
        { class: "spread" },
        heading,
        scores.length > 1 && html("div", { class: "controls" }, picker),
      ),
      holder,
    );
  });
  return section("slices", "Slices", explanation, cards);
}

/** @type {Section} */
export function comparedSlices(page) {
  const sliced = page.comparisons[page.subject - 1].scores.map(({ suite, metric, slices }) => ({
    suite,
    metric,
    rows: slices.map(({ kind, value, difference, holm_p_value }) => ({
      name: sliceName(suite, metric, [kind, value], difference.items),
      metric,
      tone: toneOf(difference, metric, holm_p_value),
      cells: differenceCells(difference, metric, difference.ci95),
      value: difference.delta,
      interval: difference.ci95,
    })),
  }));
  const explanation =
    "Worst first. Among many slices some look bad by chance, so a dot is filled only if it is " +
    "still significant after Holm's correction.";
  return slicesSection(page, sliced, explanation, (rows) =>
    forest({ name: "Slice", plot: "Difference", cells: DIFFERENCE_HEADINGS }, rows, true),
  );
}

/**
 * @param {Suite} suite
 * @param {Metric} metric
 * @returns {ForestRow[]}
 */
function rowsOfRun({ name, entry }, metric) {
  return Object.entries(entry?.slices ?? {})
    .filter(([, groups]) => Object.keys(groups).length > 1)
    .flatMap(([kind, groups]) =>
      Object.entries(groups).map(([label, group]) => ({ kind, label, ...group.metrics?.[metric.name] })),
    )
    .filter(({ value }) => typeof value === "number")
    .sort((a, b) => meritOf(a.value, metric) - meritOf(b.value, metric))
    .map(({ kind, label, value, ci95 = null, items = 0 }) => ({
      name: sliceName(name, metric, [kind, label], items),
      metric,
      tone: "plain",
      cells: [figure(value, metric), span(ci95, metric)],
      value,
      interval: ci95,
      reference: entry.metrics?.[metric.name]?.value,
    }));
}

/** @type {Section} */
export function runSlices(page) {
  const sliced = page.runs[0].suites.flatMap((suite) =>
    suite.metrics.map((metric) => ({ suite: suite.name, metric, rows: rowsOfRun(suite, metric) })),
  );
  return slicesSection(
    page,
    sliced,
    "Worst first. The upright line is the score of the whole suite.",
    (rows) => forest({ name: "Slice", plot: "", cells: ["Score", "95% interval"] }, rows, false),
  );
}
