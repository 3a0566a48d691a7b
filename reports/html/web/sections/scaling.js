// What more ranks buy: each series' throughput over its tp, against that of its narrowest cell.
import { NOTHING_TO_PLOT, keyedPlot, labelOf, lookOf, markAt, paceOf, plotMenu, workOf } from "../cells.js";
import { axisFromZero, chart, joined } from "../chart.js";
import { card, facts, html, section, svg } from "../dom.js";
import { amount } from "../format.js";
/** @import {Cell, Section} from "../types.js" */

/** @param {any} point */
const loadName = (point) => `${point.name}: ${workOf(point)}, ${paceOf(point)}`;

/**
 * The series of `first` under a load, narrowest first.
 * @param {Cell} first
 * @param {Cell[]} cells
 * @param {string} load
 */
function speedUps(first, cells, load) {
  const steps = cells
    .filter((cell) => cell.series === first.series)
    .map((cell) => ({ cell, speed: cell.points.find((point) => loadName(point) === load)?.output_tokens_per_s }))
    .filter(({ speed }) => speed > 0)
    .sort((a, b) => a.cell.tp - b.cell.tp);
  return steps.map((step) => ({ ...step, times: step.speed / steps[0].speed }));
}

/**
 * @param {Cell[]} shown the narrowest of each series
 * @param {Cell[]} cells
 * @param {string} load
 */
function scalingChart(shown, cells, load) {
  const lines = shown.map((first) => speedUps(first, cells, load)).filter((steps) => steps.length > 1);
  if (lines.length === 0) return html("p", { class: "note" }, NOTHING_TO_PLOT);
  const widths = [...new Set(lines.flat().map(({ cell }) => cell.tp))].sort((a, b) => a - b);
  const [least, most] = [widths[0], widths[widths.length - 1]];
  const room = 0.08 * (most - least);
  const across = { low: least - room, high: most + room, ticks: widths, spell: String, title: "Ranks (tp)" };
  const up = axisFromZero([most / least, ...lines.flat().map(({ times }) => times)], "Speed-up");
  const view = chart("Speed-up over tp", across, up, (x, y) => [
    svg("line", { class: "ideal", x1: x(least), y1: y(1), x2: x(most), y2: y(most / least) }),
    ...lines.map((steps) => {
      const look = lookOf(steps[0].cell, cells);
      const places = steps.map(({ cell, times }) => [x(cell.tp), y(times)]);
      const marks = steps.map(({ cell, speed }, i) => markAt(look, places[i], `${labelOf(cell)}: ${amount(speed)} tokens/s`));
      return svg("g", { class: look.kind }, joined("trace", places), marks);
    }),
  ]);
  const figures = facts(
    lines.map(([first, ...wider]) => [
      first.cell.series,
      wider.map(({ cell, times }) => `${times.toFixed(2)}× at tp ${cell.tp}`).join(", "),
    ]),
  );
  return html("div", { class: "columns scaling" }, view, figures);
}

/** @type {Section} */
export function scalingSection({ cells, recommendation }) {
  const timed = cells.filter((cell) => cell.points.length > 0);
  const narrowest = timed.filter((cell) => {
    const others = timed.filter((other) => other !== cell && other.series === cell.series);
    return others.length > 0 && others.every((other) => other.tp > cell.tp);
  });
  if (narrowest.length === 0) return null;
  // The best point of the load for costs comes first.
  const rank = (/** @type {any} */ point) => (point.name === recommendation.load ? point.output_tokens_per_s : 0);
  const points = narrowest.flatMap((cell) => cell.points).sort((a, b) => rank(b) - rank(a));
  const loads = [...new Set(points.map(loadName))];
  let load = loads[0];
  const { views, redraw } = keyedPlot(
    narrowest,
    cells,
    (shown) => scalingChart(shown, cells, load),
    (cell) => labelOf({ ...cell, label: cell.series }),
  );
  const choice = plotMenu("Load", loads, (name) => (load = name), redraw);
  const explanation = [
    "Throughput against that of the fewest ranks. The dashed line is perfect scaling.",
    narrowest.some(({ device }) => device === "cpu") && "On a CPU the ranks share the same cores, so expect no gain.",
  ];
  return section(
    "scaling",
    "Scaling",
    explanation.filter(Boolean).join(" "),
    card(html("div", { class: "controls" }, choice), views),
  );
}
