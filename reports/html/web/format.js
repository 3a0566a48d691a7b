// Figures and names as text. Scores stay in their metric's own units, as in a policy and in the terminal.
/** @import {Difference, Figure, Interval, Metric, Run} from "./types.js" */

/**
 * @param {Figure | undefined} value
 * @param {Metric} [metric]
 * @param {number} [decimals]
 */
export function figure(value, metric, decimals = (metric?.range?.[1] ?? 1) > 1 ? 2 : 4) {
  if (typeof value !== "number") return "–";
  const size = Math.abs(value);
  return (
    (value < 0 ? "−" : "") +
    (size >= 1e6 ? size.toExponential(2) : size.toFixed(size >= 100 ? Math.min(decimals, 2) : decimals))
  );
}

/**
 * @param {Figure} value
 * @param {Metric} [metric]
 */
export function signed(value, metric) {
  return (value !== null && value > 0 ? "+" : "") + figure(value, metric);
}

/**
 * @param {Interval | undefined} interval
 * @param {Metric} [metric]
 * @param {typeof signed} [spell]
 */
export function span(interval, metric, spell = figure) {
  return interval ? `${spell(interval[0], metric)} to ${spell(interval[1], metric)}` : "";
}

/**
 * With no trailing zeros, for an axis or an item's score.
 * @param {number} value
 */
export function brief(value) {
  const rounded = Number(value.toPrecision(4));
  return (Math.abs(rounded) >= 1e6 ? rounded.toExponential() : String(rounded)).replace("-", "−");
}

/**
 * A measured amount, to about three digits.
 * @param {Figure | undefined} value
 */
export function amount(value) {
  if (typeof value !== "number") return "–";
  return value >= 999.5 ? commas(Math.round(value)) : value === 0 ? "0" : value.toPrecision(3);
}

/** @param {Figure | undefined} bytes */
export function memory(bytes) {
  if (typeof bytes !== "number") return "–";
  return bytes < 999.5e6 ? `${amount(bytes / 1e6)} MB` : `${amount(bytes / 1e9)} GB`;
}

/** @param {number} share */
export function percent(share, decimals = 0) {
  return `${(100 * share).toFixed(decimals)}%`;
}

/** @param {number} count */
export function commas(count) {
  return count.toLocaleString("en");
}

/**
 * "1 item", "1,200 items".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * `cut_off` as "Cut off".
 * @param {string} name
 */
export function words(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/**
 * False where higher is better.
 * @param {Metric} metric
 */
export function directionOf({ neutral, lower_is_better }) {
  return neutral == null ? lower_is_better && "lower is better" : `best at ${neutral}`;
}

/** @param {{suite: string, metric: Metric}} score */
export function scoreName({ suite, metric }) {
  return `${suite} ${metric.name}`;
}

/**
 * "Fell by 0.0310, from 0.6210 to 0.5900, on 2,376 items."
 * @param {Difference} difference
 * @param {Metric} metric
 */
export function movement({ delta, baseline, candidate, items }, metric) {
  const move = `${(delta ?? 0) < 0 ? "Fell" : "Rose"} by ${figure(delta && Math.abs(delta), metric)}`;
  const ends = `from ${figure(baseline, metric)} to ${figure(candidate, metric)}`;
  return `${move}, ${ends}, on ${counted(items, "item")}.`;
}

/** @param {Run} run */
export function dayOf(run) {
  const date = new Date(run.description.finished ?? NaN);
  return Number.isNaN(date.getTime())
    ? ""
    : date.toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
}

/**
 * Its model, or its folder where another run has the same model.
 * @param {Run} run
 * @param {Run[]} runs
 */
export function runName(run, runs) {
  const isShared = runs.some((other) => other !== run && other.model === run.model);
  return (isShared && run.folder) || run.model;
}

/**
 * Round values from `low` to `high`, at most `most` steps apart.
 * @param {number} low
 * @param {number} high
 */
export function ticks(low, high, most = 5) {
  const least = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least * 0.999) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}
