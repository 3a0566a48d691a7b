// What the figures allow a page to say, and in which tone.
/** @import {Comparison, Decision, Difference, Figure, Metric, Page, Tone} from "./types.js" */

const SIGNIFICANCE = 0.05;

/** @type {Record<Decision, {tone: Tone, tag: string, rank: number}>} */
export const DECISIONS = {
  fail: { tone: "bad", tag: "Failed", rank: 0 },
  inconclusive: { tone: "unsure", tag: "Inconclusive", rank: 1 },
  pass: { tone: "good", tag: "Passed", rank: 2 },
};

/**
 * A change with its sign turned so that more is better.
 * @param {number} delta
 * @param {Metric} [metric]
 */
export function gain(delta, metric) {
  return metric?.lower_is_better ? -delta : delta;
}

/**
 * A score turned so that more is better. A bias score is best at its neutral value.
 * @param {number} value
 * @param {Metric} metric
 */
export function meritOf(value, metric) {
  return metric.neutral == null ? gain(value, metric) : -Math.abs(value - metric.neutral);
}

/**
 * Neutral unless the difference is significant.
 * @param {Difference} difference
 * @param {Metric} metric
 * @param {Figure} [pValue]
 * @returns {Tone}
 */
export function toneOf(difference, metric, pValue = difference.p_value) {
  if (pValue === null || pValue >= SIGNIFICANCE || !difference.delta) return "neutral";
  return meritOf(difference.candidate ?? 0, metric) < meritOf(difference.baseline ?? 0, metric) ? "bad" : "good";
}

/**
 * @param {Comparison} comparison
 * @param {Tone} tone
 */
export function scoresIn(comparison, tone) {
  return comparison.scores.filter(({ difference, metric }) => toneOf(difference, metric) === tone);
}

/**
 * Those that decide come first, and then the worst.
 * @param {Page} page
 */
export function checksInOrder({ verdict }) {
  return [...(verdict?.checks ?? [])].sort(
    (a, b) =>
      Number(a.advisory) - Number(b.advisory) ||
      DECISIONS[a.finding.decision].rank - DECISIONS[b.finding.decision].rank,
  );
}

/**
 * A suite's metrics, of whichever run has it.
 * @param {Page} page
 * @param {string} suite
 */
export function metricsOf({ runs }, suite) {
  return runs.flatMap((run) => run.suites).find(({ name }) => name === suite)?.metrics ?? [];
}

/**
 * As in a policy, a name with no filter means the first that has one.
 * @param {Metric[]} metrics
 * @param {string | undefined} name
 */
export function findMetric(metrics, name) {
  return (
    metrics.find((metric) => metric.name === name) ??
    metrics.find((metric) => metric.name.startsWith(`${name},`))
  );
}
