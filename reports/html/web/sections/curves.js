// Latency against throughput, as the load grows.
import { NOTHING_TO_PLOT, keyedPlot, labelOf, lookOf, markAt, paceOf, plotMenu, workOf } from "../cells.js";
import { axisFromZero, axisOfSizes, chart, joined } from "../chart.js";
import { card, html, section, svg, wideTable } from "../dom.js";
import { amount, commas } from "../format.js";
/** @import {Cell, Section} from "../types.js" */

const LATENCIES = { ttft: "Time to the first token", tpot: "Time per output token" };

/**
 * @param {Cell} cell
 * @param {string} work
 */
function pointsAlong(cell, work) {
  const pace = (/** @type {any} */ point) => point.rate ?? point.concurrency;
  return cell.points.filter((point) => workOf(point) === work).sort((a, b) => pace(a) - pace(b));
}

/**
 * @param {Cell[]} shown
 * @param {Cell[]} cells
 * @param {string} work
 * @param {string} key a latency's in a point
 * @param {string} title
 */
function latencyChart(shown, cells, work, key, title) {
  const curves = shown.map((cell) => ({
    cell,
    points: pointsAlong(cell, work).filter((point) => typeof point[key] === "number"),
  }));
  const all = curves.flatMap(({ points }) => points);
  if (all.length === 0) return html("p", { class: "note" }, NOTHING_TO_PLOT);
  const across = axisFromZero(
    all.map((point) => point.output_tokens_per_s),
    "Output tokens a second",
  );
  const up = axisOfSizes(
    all.map((point) => point[key]),
    "Milliseconds",
  );
  return chart(`${title} against throughput`, across, up, (x, y) =>
    curves.map(({ cell, points }) => {
      const look = lookOf(cell, cells);
      const places = points.map((point) => [x(point.output_tokens_per_s), y(point[key])]);
      const marks = points.map((point, i) => {
        const figures = `${amount(point[key])} ms at ${amount(point.output_tokens_per_s)} tokens/s`;
        return markAt(look, places[i], `${labelOf(cell)}, ${paceOf(point)}: ${figures}`);
      });
      return svg("g", { class: look.kind }, joined("trace", places), marks);
    }),
  );
}

/**
 * A percentile, with as much of its interval as the requests could give.
 * @param {any} point
 * @param {string} key
 */
function latencyCell(point, key) {
  const [low, high] = point.ci95?.[key] ?? [null, null];
  const ends =
    high === null
      ? low !== null && `at least ${amount(low)}`
      : `${low === null ? "up" : amount(low)} to ${amount(high)}`;
  return html("td", { class: "number" }, amount(point[key]), ends && html("small", {}, ends));
}

/**
 * @param {Cell[]} shown
 * @param {string} work
 * @param {string} percentile
 * @param {boolean} namesCells
 */
function pointTable(shown, work, percentile, namesCells) {
  const rows = shown.flatMap((cell) =>
    pointsAlong(cell, work).map((point) =>
      html(
        "tr",
        {},
        html(
          "th",
          { scope: "row" },
          namesCells ? labelOf(cell) : paceOf(point),
          html("small", {}, [point.name, namesCells && paceOf(point)].filter(Boolean).join(", ")),
        ),
        ["ttft", "tpot", "e2e"].map((latency) => latencyCell(point, `${latency}_${percentile}_ms`)),
        [amount(point.output_tokens_per_s), commas(point.requests), commas(point.errors ?? 0)].map((text) =>
          html("td", { class: "number" }, text),
        ),
      ),
    ),
  );
  const latencies = ["First token", "Per token", "Whole reply"].map((name) => `${name}, ${percentile} ms`);
  const headings = [namesCells ? "Cell" : "Load", ...latencies, "Output tokens/s", "Requests", "Errors"];
  return wideTable("Table of points", headings, 1, rows);
}

/** @type {Section} */
export function curvesSection({ cells, kind }) {
  const plotted = cells.filter((cell) => cell.points.length > 0);
  if (plotted.length === 0) return null;
  const works = [...new Set(plotted.flatMap((cell) => cell.points.map(workOf)))];
  const choice = { work: works[0], percentile: "p50" };
  const figures = html("details", { open: kind === "bench" });
  const summary = html("summary", { class: "note" }, "Figures, with 95% intervals");
  const { views, redraw } = keyedPlot(plotted, cells, (shown) => {
    figures.replaceChildren(summary, pointTable(shown, choice.work, choice.percentile, kind === "sweep"));
    const charts = Object.entries(LATENCIES).map(([latency, name]) => {
      const title = `${name}, ${choice.percentile}`;
      const view = latencyChart(shown, cells, choice.work, `${latency}_${choice.percentile}_ms`, title);
      return html("figure", { class: "stack" }, html("h3", {}, title), view);
    });
    return html("div", { class: "columns" }, charts);
  });
  const controls = [
    plotMenu("Requests", works, (work) => (choice.work = work), redraw),
    plotMenu("Percentile", ["p50", "p95", "p99"], (name) => (choice.percentile = name), redraw),
  ];
  return section(
    "latency",
    "Latency",
    "A line follows one kind of request as more are sent. Lower and further to the right is better.",
    card(html("div", { class: "controls" }, controls), views, figures),
  );
}
