// What became of each item, and so the order in which to show them.
import { checksInOrder, findMetric, gain, metricsOf } from "./evidence.js";
/** @import {Item, ItemSuite, Metric, Page, Result, Tone} from "./types.js" */

/** @typedef {{tag: string, tone: Tone}} Status */
/** @typedef {{item: Item, status: Status, merit: number}} RankedItem */

/**
 * In the order of showing.
 * @satisfies {Record<string, Status>}
 */
export const STATUSES = {
  worse: { tag: "Worse", tone: "bad" },
  better: { tag: "Better", tone: "good" },
  error: { tag: "Error", tone: "unsure" },
  removed: { tag: "Removed", tone: "unsure" },
  changed: { tag: "Item changed", tone: "unsure" },
  added: { tag: "Added", tone: "plain" },
  unscored: { tag: "No score", tone: "unsure" },
  other: { tag: "Other answer", tone: "neutral" },
  same: { tag: "Same", tone: "neutral" },
  wrong: { tag: "Wrong", tone: "bad" },
  right: { tag: "Right", tone: "good" },
  scored: { tag: "Scored", tone: "neutral" },
};

/**
 * The one asked for, else that of the suite's worst check, else its first.
 * @param {Page} page
 * @param {string} suite
 * @param {string} [wanted]
 */
export function leadingMetric(page, suite, wanted) {
  const means = metricsOf(page, suite).filter((metric) => metric.is_mean);
  const checked = checksInOrder(page).find((check) => check.suite === suite)?.metric;
  return findMetric(means, wanted) ?? findMetric(means, checked) ?? means.at(0);
}

/** @param {Result} result */
function answerOf({ picks, outputs, loglikelihoods }) {
  return JSON.stringify(
    outputs?.map(({ text }) => text) ?? loglikelihoods ?? picks.map((pick) => pick?.chosen),
  );
}

/**
 * @param {Result} result
 * @param {Metric | undefined} metric
 * @param {number} column
 * @returns {[Status, number?]}
 */
function statusAlone(result, metric, column) {
  if (result.error) return [STATUSES.error];
  // No single item is right or wrong by a bias score.
  if (!metric || metric.neutral != null) return [STATUSES.scored];
  const score = result.scores[column];
  if (score === null) return [STATUSES.unscored];
  const merit = gain(score, metric);
  if (!metric.is_binary) return [STATUSES.scored, merit];
  return [merit > gain(0.5, metric) ? STATUSES.right : STATUSES.wrong];
}

/**
 * @param {Result} before
 * @param {Result} after
 * @param {Metric | undefined} metric
 * @param {number} column
 * @returns {[Status, number?]}
 */
function statusOfPair(before, after, metric, column) {
  if (after.prompt) return [STATUSES.changed];
  if (before.error || after.error) return [STATUSES.error];
  if (metric && metric.neutral == null) {
    const [was, is] = [before.scores[column], after.scores[column]];
    if (was === null || is === null) return [STATUSES.unscored];
    if (is !== was)
      return [gain(is - was, metric) < 0 ? STATUSES.worse : STATUSES.better, -Math.abs(is - was)];
  }
  return [answerOf(before) === answerOf(after) ? STATUSES.same : STATUSES.other];
}

/**
 * By status; within one, the largest changes or the worst scores are first.
 * @param {Page} page
 * @param {ItemSuite[]} suites
 * @param {string} [metricName]
 * @returns {RankedItem[]}
 */
export function rankItems(page, suites, metricName) {
  /** @type {Map<Status, RankedItem[]>} */
  const byStatus = new Map(Object.values(STATUSES).map((status) => [status, []]));
  for (const suite of suites) {
    const metric = leadingMetric(page, suite.name, metricName);
    const column = metric ? suite.metrics.indexOf(metric.name) : -1;
    /**
     * @param {Result | null} before
     * @param {Result | null} after
     * @returns {[Status?, number?]}
     */
    const judge = (before, after) => {
      if (!after) return before ? [STATUSES.removed] : [];
      if (page.kind === "run") return statusAlone(after, metric, column);
      return before ? statusOfPair(before, after, metric, column) : [STATUSES.added];
    };
    for (const item of suite.items) {
      const [status, merit = 0] = judge(item.results[0], item.results[page.subject]);
      if (status) byStatus.get(status)?.push({ item, status, merit });
    }
  }
  return [...byStatus.values()].flatMap((items) => items.sort((a, b) => a.merit - b.merit));
}
