// Every check of the policy, with its figure plotted against its limit.
import { badge, card, firstFew, html, section } from "../dom.js";
import { DECISIONS, checksInOrder, findMetric, metricsOf } from "../evidence.js";
import { DIFFERENCE_HEADINGS, differenceCells, forest } from "../forest.js";
import { brief, counted, figure, span, words } from "../format.js";
/** @import {Check, Child, Figure, Finding, Interval, Metric, Page, Section} from "../types.js" */
/** @import {ForestRow} from "../forest.js" */

/**
 * @param {Page} page
 * @param {Check} check
 * @param {Finding} finding
 * @param {Child} name
 * @returns {ForestRow}
 */
function scoreCheckRow(page, check, { decision, difference, bounds, drift, drift_bounds }, name) {
  const metric = findMetric(metricsOf(page, check.suite), check.metric) ?? (check.kind === "drift" ? unitOf(check.name) : undefined);
  const { tone, tag } = DECISIONS[decision];
  const hasMargin = check.max_drop !== null || check.max_rise !== null;
  if (drift !== null) {
    return {
      name: [name, html("small", {}, "The difference is in the size of the bias, whichever way it leans.")].flat(),
      metric,
      tone,
      cells: [...differenceCells({ ...difference, delta: drift }, metric, drift_bounds), badge(tone, tag)],
      value: drift,
      interval: drift_bounds,
      ceiling: Math.min(check.max_drop ?? Infinity, check.max_rise ?? Infinity),
    };
  }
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

const NOUNS = { suite: "item", bench: "request", fidelity: "window", drift: "exchange" };

/** @param {Check} check */
function isOnRatio(check) {
  return check.min_ratio !== null || check.max_ratio !== null;
}

/**
 * Rows with the same of these share an axis.
 * @param {string} name
 * @returns {Metric}
 */
function unitOf(name) {
  return { name, lower_is_better: true, is_mean: false, is_binary: false, range: null };
}

/**
 * A ratio of timings, as a change in percent; or a figure of the candidate alone.
 * @param {Check} check
 * @param {Finding} finding
 * @param {Child} name
 * @returns {ForestRow}
 */
function figureRow(check, finding, name) {
  const { baseline, candidate } = finding.difference;
  const { tone, tag } = DECISIONS[finding.decision];
  const decimals = check.kind === "fidelity" ? 5 : (candidate ?? 0) < 1 ? 4 : 2;
  const spell = (/** @type {Figure} */ value) => figure(value, undefined, decimals);
  const times = (/** @type {Figure} */ value) => figure(value, undefined, 3);
  const toned = (/** @type {string} */ text, /** @type {string} */ bounds) => [
    html("span", { class: "toned" }, text),
    html("small", {}, bounds),
  ];
  const isRatio = isOnRatio(check);
  const plot = (/** @type {Figure} */ value) => (value !== null && isRatio ? 100 * (value - 1) : value);
  const bounds = isRatio ? finding.ratio_bounds : finding.value_bounds;
  const [low, high] = (bounds ?? [null, null]).map(plot);
  const figures = isRatio
    ? [spell(candidate), toned(times(finding.ratio), span(bounds, undefined, times))]
    : [toned(spell(candidate), span(bounds, undefined, spell))];
  return {
    name,
    metric: unitOf(isRatio ? "ratio" : check.name),
    tone,
    cells: [spell(baseline), ...figures, badge(tone, tag)],
    value: plot(isRatio ? finding.ratio : candidate),
    // An end that too few requests cannot give is null, and then no line is drawn.
    interval: low !== null && high !== null ? [low, high] : null,
    floor: plot(isRatio ? check.min_ratio : check.min),
    ceiling: plot(isRatio ? check.max_ratio : check.max),
  };
}

const FORESTS = {
  scores: { plot: "Difference and margin", cells: [...DIFFERENCE_HEADINGS, "Result"] },
  ratios: { plot: "Change in percent, and limit", cells: ["Baseline", "Candidate", "Ratio", "Result"] },
  values: { plot: "Value and limit", cells: ["Baseline", "Candidate", "Result"] },
};

/** @param {Check} check */
function forestOf(check) {
  const hasMargin = (check.max_drop ?? check.max_rise) !== null;
  const isOnChange = hasMargin || (check.kind === "suite" && (check.min ?? check.max) === null);
  return isOnChange ? FORESTS.scores : isOnRatio(check) ? FORESTS.ratios : FORESTS.values;
}

/**
 * @param {Page} page
 * @param {Check} check
 * @param {Finding} finding
 * @param {Child} name
 */
function findingRow(page, check, finding, name) {
  return forestOf(check) === FORESTS.scores ? scoreCheckRow(page, check, finding, name) : figureRow(check, finding, name);
}

/** @param {Check} check */
function checkName({ name, kind, demand, advisory, finding, slices }) {
  const notes = [
    `Passes if it ${demand}.`,
    kind !== "suite" && finding.difference.items > 0 && `On ${counted(finding.difference.items, NOUNS[kind])}.`,
    slices.length > 0 && `The worst is ${finding.slice}.`,
    finding.stopped_early && "Stopped early.",
    advisory && "Advisory: it decides nothing.",
  ];
  return [html("strong", {}, name), html("small", {}, notes.filter(Boolean).join(" "))];
}

/**
 * @param {string} name
 * @param {typeof FORESTS.scores} headings
 * @param {ForestRow[]} rows
 */
function checkForest(name, headings, rows) {
  return forest({ name, ...headings }, rows, headings !== FORESTS.values);
}

/**
 * @param {Page} page
 * @param {Check} check
 */
function slicesOfCheck(page, check) {
  const noun = check.kind === "suite" ? "slice" : "point";
  const row = (/** @type {Finding} */ finding) =>
    findingRow(page, check, finding, [
      finding.slice,
      html("small", {}, counted(finding.difference.items, NOUNS[check.kind])),
    ]);
  return html(
    "details",
    { class: "card" },
    html("summary", {}, `${check.name}: ${counted(check.slices.length, noun)}`),
    firstFew(check.slices, 12, (shown) => checkForest(words(noun), forestOf(check), shown.map(row))),
  );
}

/** @type {Section} */
export function checksSection(page) {
  if (!page.verdict) return null;
  const checks = checksInOrder(page);
  const explanation =
    "A limit is met when the whole line is clear of the shaded area, and broken when it is all inside. " +
    `Each end of a line holds with ${brief(100 * page.verdict.confidence)}% confidence.`;
  return section(
    "checks",
    "Checks",
    explanation,
    Object.values(FORESTS).map((headings) => {
      const rows = checks
        .filter((check) => forestOf(check) === headings)
        .map((check) => findingRow(page, check, check.finding, checkName(check)));
      return rows.length > 0 && card(checkForest("Check", headings, rows));
    }),
    checks.filter((check) => check.slices.length > 0).map((check) => slicesOfCheck(page, check)),
  );
}
