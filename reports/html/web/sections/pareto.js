// Quality against speed, with the cells that no other beats in both.
import { NOTHING_TO_PLOT, keyedPlot, labelOf, lookOf, markAt, plotMenu } from "../cells.js";
import { axisAround, axisFromZero, chart, joined, shareOf } from "../chart.js";
import { card, html, section, svg } from "../dom.js";
import { amount, figure, span } from "../format.js";
/** @import {Cell, Interval, Page, Section} from "../types.js" */
/** @import {Axis} from "../chart.js" */

/** @typedef {{cell: Cell, speed: number, value: number, ci95: Interval, lower_is_better: boolean}} Trade */

/**
 * Its suites' scores and its fidelity, by name.
 * @param {Cell} cell
 * @returns {Cell["scores"]}
 */
function qualitiesOf({ scores, fidelity }) {
  const of = (/** @type {string} */ key, /** @type {boolean} */ lower_is_better) => ({
    value: fidelity[key],
    ci95: fidelity.ci95[key],
    lower_is_better,
  });
  if (!fidelity) return scores;
  return { ...scores, "Mean KL": of("kl_mean", true), "Top-token agreement": of("top1_agreement", false) };
}

/**
 * From the fastest, each that is better than all before it.
 * @param {Trade[]} trades
 */
function frontierOf(trades) {
  const merit = (/** @type {Trade} */ { value, lower_is_better }) => (lower_is_better ? -value : value);
  const native = trades.filter(({ cell }) => cell.native_speed);
  native.sort((a, b) => b.speed - a.speed || merit(b) - merit(a));
  return native.filter((trade, i) => native.slice(0, i).every((faster) => merit(trade) > merit(faster)));
}

/**
 * Those whose names have room: a name that would lie on an earlier one is left to the key.
 * @param {Trade[]} trades
 * @param {Axis} across
 * @param {Axis} up
 */
function withRoom(trades, across, up) {
  /** @type {Trade[]} */
  const kept = [];
  const isNear = (/** @type {Trade} */ a, /** @type {Trade} */ b) =>
    Math.abs(shareOf(up, a.value) - shareOf(up, b.value)) < 0.05 &&
    Math.abs(shareOf(across, a.speed) - shareOf(across, b.speed)) < 0.5;
  for (const trade of trades) if (!kept.some((other) => isNear(trade, other))) kept.push(trade);
  return kept;
}

/**
 * @param {Cell[]} shown
 * @param {string} quality
 * @param {Page} page
 */
function paretoChart(shown, quality, { cells, recommendation }) {
  /** @type {Trade[]} */
  const trades = shown.flatMap((cell) => {
    const { value, ...rest } = qualitiesOf(cell)[quality] ?? {};
    return typeof value === "number" ? [{ cell, speed: cell.output_tokens_per_s ?? 0, value, ...rest }] : [];
  });
  if (trades.length === 0) return html("p", { class: "note" }, NOTHING_TO_PLOT);
  const across = axisFromZero(
    trades.map(({ speed }) => speed),
    "Output tokens a second",
  );
  const up = axisAround(
    trades.flatMap(({ value, ci95 }) => [value, ...(ci95 ?? [])]),
    quality + (trades[0].lower_is_better ? ", lower is better" : ""),
  );
  const frontier = frontierOf(trades);
  const chosen = trades.filter(({ cell }) => cell.name === recommendation.cell);
  const view = chart(`${quality} against speed`, across, up, (x, y) => [
    ...joined(
      "ideal frontier",
      frontier.flatMap(({ speed, value }, i) => [
        [x(speed), y(frontier[Math.max(0, i - 1)].value)],
        [x(speed), y(value)],
      ]),
    ),
    ...trades.map(({ cell, speed, value, ci95 }) => {
      const look = lookOf(cell, cells);
      const text = `${labelOf(cell)}: ${figure(value)}${ci95 ? ` (${span(ci95)})` : ""}, ${amount(speed)} tokens/s`;
      return svg(
        "g",
        { class: look.kind },
        ci95 && svg("line", { class: "whisker faint", x1: x(speed), x2: x(speed), y1: y(ci95[0]), y2: y(ci95[1]) }),
        markAt(look, [x(speed), y(value)], text),
      );
    }),
    ...chosen.map(({ speed, value }) => svg("circle", { class: "ring", cx: x(speed), cy: y(value), r: 10 })),
    ...withRoom([...chosen, ...frontier], across, up).map(({ cell, speed, value }) => {
      const anchor = shareOf(across, speed) > 0.5 ? { "text-anchor": "end", dx: -8 } : { dx: 8 };
      return svg("text", { class: "name", x: x(speed), y: y(value), dy: -12, ...anchor }, cell.label);
    }),
  ]);
  view.classList.add("large");
  const names = frontier.map(({ cell }) => cell.label);
  return [view, names.length > 0 && html("small", {}, `On the frontier, from the fastest: ${names.join("; ")}.`)];
}

/** @type {Section} */
export function paretoSection(page) {
  const plotted = page.cells.filter((cell) => cell.output_tokens_per_s !== null);
  const qualities = [...new Set(plotted.flatMap((cell) => Object.keys(qualitiesOf(cell))))];
  if (plotted.length < 2 || qualities.length === 0) return null;
  let quality = qualities[0];
  const { views, redraw } = keyedPlot(plotted, page.cells, (shown) => paretoChart(shown, quality, page));
  const choice = plotMenu("Measure of quality", qualities, (name) => (quality = name), redraw);
  const explanation =
    "The dashed line joins the cells that no other beats in both, and a ring marks the one recommended. " +
    "Bars are 95% intervals; the policy's paired test can tell apart cells whose bars overlap.";
  return section(
    "pareto",
    "Quality and speed",
    explanation,
    card(qualities.length > 1 && html("div", { class: "controls" }, choice), views),
  );
}
