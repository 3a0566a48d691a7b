// Every check of the policy, with its difference plotted against its margin.
import { badge, card, firstFew, html, section } from "../dom.js";
import { DECISIONS, checksInOrder, findMetric, metricsOf } from "../evidence.js";
import { DIFFERENCE_HEADINGS, differenceCells, forest } from "../forest.js";
import { brief, counted } from "../format.js";
/** @import {Check, Child, Finding, Page, Section} from "../types.js" */
/** @import {ForestRow} from "../forest.js" */

/**
 * @param {Page} page
 * @param {Check} check
 * @param {Finding} finding
 * @param {Child} name
 * @returns {ForestRow}
 */
function findingRow(page, check, { decision, difference, bounds }, name) {
  const metric = findMetric(metricsOf(page, check.suite), check.metric);
  const { tone, tag } = DECISIONS[decision];
  const hasMargin = check.max_drop !== null || check.max_rise !== null;
  return {
    name,
    metric,
    tone,
    cells: [...differenceCells(difference, metric, hasMargin ? bounds : null), badge(tone, tag)],
    value: hasMargin ? difference.delta : null,
    interval: hasMargin ? bounds : null,
    floor: check.max_drop === null ? null : -check.max_drop,
    ceiling: check.max_rise,
  };
}

/** @param {Check} check */
function checkName({ name, demand, advisory, finding, slices }) {
  const notes = [
    `Passes if it ${demand}.`,
    slices.length > 0 && `The worst is ${finding.slice}.`,
    finding.stopped_early && "Stopped early.",
    advisory && "Advisory: it decides nothing.",
  ];
  return [html("strong", {}, name), html("small", {}, notes.filter(Boolean).join(" "))];
}

/**
 * @param {string} name
 * @param {ForestRow[]} rows
 */
function checkForest(name, rows) {
  return forest(
    { name, plot: "Difference and margin", cells: [...DIFFERENCE_HEADINGS, "Result"] },
    rows,
    true,
  );
}

/**
 * @param {Page} page
 * @param {Check} check
 */
function slicesOfCheck(page, check) {
  const row = (/** @type {Finding} */ finding) =>
    findingRow(page, check, finding, [
      finding.slice,
      html("small", {}, counted(finding.difference.items, "item")),
    ]);
  return html(
    "details",
    { class: "card" },
    html("summary", {}, `${check.name}: ${counted(check.slices.length, "slice")}`),
    firstFew(check.slices, 12, (shown) => checkForest("Slice", shown.map(row))),
  );
}

/** @type {Section} */
export function checksSection(page) {
  if (!page.verdict) return null;
  const checks = checksInOrder(page);
  const explanation =
    "A margin is met when the whole line is clear of the shaded area, and broken when it is all inside. " +
    `Each end of a line holds with ${brief(100 * page.verdict.confidence)}% confidence.`;
  return section(
    "checks",
    "Checks",
    explanation,
    card(
      checkForest(
        "Check",
        checks.map((check) => findingRow(page, check, check.finding, checkName(check))),
      ),
    ),
    checks.filter((check) => check.slices.length > 0).map((check) => slicesOfCheck(page, check)),
  );
}
