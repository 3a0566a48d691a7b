// Each score across the runs.
import { axisAround, chart } from "../chart.js";
import { badge, facts, html, section, svg } from "../dom.js";
import { toneOf } from "../evidence.js";
import { directionOf, figure, percent, scoreName, signed, span, ticks } from "../format.js";
import { trendsInOrder } from "./history_summary.js";
/** @import {Metric, Point, Run, Section, Trend} from "../types.js" */

/**
 * @param {Point} point
 * @param {Metric} metric
 */
function pointText({ value, ci95, step }, metric) {
  return (
    figure(value, metric) +
    (ci95 ? ` (${span(ci95, metric)})` : "") +
    (step ? `, a step of ${signed(step.delta, metric)}` : "")
  );
}

/**
 * @param {Trend} trend
 * @param {Run[]} runs
 */
function trendChart(trend, runs) {
  const { metric, decline } = trend;
  const points = trend.points.flatMap(({ value, ...point }) => (value === null ? [] : [{ ...point, value }]));
  if (points.length === 0) return html("p", { class: "note" }, "No run has a value.");
  const up = axisAround(points.flatMap(({ value, ci95 }) => [value, ...(ci95 ?? [])]));
  const numbers = ticks(0.5, runs.length + 0.4, 12).filter(Number.isInteger);
  const across = {
    low: -0.5,
    high: runs.length - 0.5,
    ticks: numbers.map((number) => number - 1),
    spell: (/** @type {number} */ run) => String(run + 1),
  };
  return chart(`${scoreName(trend)} by run`, across, up, (x, y) => [
    decline &&
      svg("rect", {
        class: "beyond",
        x: x(decline.since),
        width: percent((points[points.length - 1].run - decline.since) / runs.length, 2),
        height: "100%",
      }),
    ...points.map(
      ({ run, value, step }, i) =>
        i > 0 &&
        step &&
        svg("line", {
          class: `trace ${toneOf(step, metric)}`,
          x1: x(points[i - 1].run),
          y1: y(points[i - 1].value),
          x2: x(run),
          y2: y(value),
        }),
    ),
    ...points.map((point) =>
      svg(
        "g",
        { class: "plain" },
        svg("title", {}, `${runs[point.run].folder}: ${pointText(point, metric)}`),
        point.ci95 &&
          svg("line", {
            class: "whisker faint",
            x1: x(point.run),
            x2: x(point.run),
            y1: y(point.ci95[0]),
            y2: y(point.ci95[1]),
          }),
        svg("circle", { class: "dot", cx: x(point.run), cy: y(point.value), r: 4.5 }),
      ),
    ),
  ]);
}

/**
 * @param {Trend} trend
 * @param {Run[]} runs
 */
function trendCard(trend, runs) {
  const { metric, points, decline } = trend;
  return html(
    "figure",
    { class: "card stack" },
    html(
      "div",
      { class: "spread" },
      html(
        "h3",
        {},
        scoreName(trend),
        html(
          "small",
          {},
          `Latest ${figure(points.at(-1)?.value, metric)}`,
          directionOf(metric) && ` · ${directionOf(metric)}`,
        ),
      ),
      decline && badge("bad", decline.is_slow ? "Slow decline" : "Decline"),
    ),
    trendChart(trend, runs),
    points.map(
      ({ run, break_reason }) =>
        break_reason &&
        html("small", {}, `Run ${run + 1} is not compared with the one before: ${break_reason}`),
    ),
    html(
      "details",
      { class: "screen-only" },
      html("summary", { class: "note" }, "Figures"),
      facts(points.map((point) => [`Run ${point.run + 1}`, pointText(point, metric)])),
    ),
  );
}

/** @type {Section} */
export function trendsSection({ trends, runs }) {
  if (trends.length === 0) return null;
  const explanation =
    "Each run's score with its 95% interval. A step is red or green where it was significant, " +
    "and a decline is shaded.";
  return section(
    "trends",
    "Trends",
    explanation,
    html(
      "div",
      { class: "columns charts" },
      trendsInOrder(trends).map((trend) => trendCard(trend, runs)),
    ),
  );
}
