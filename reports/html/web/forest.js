// A table in which each row also plots its estimate and interval. Rows in the same units share an axis.
import { html, svg } from "./dom.js";
import { brief, figure, percent, signed, span, ticks } from "./format.js";
/** @import {Child, Difference, Figure, Interval, Metric, Tone} from "./types.js" */

/**
 * @typedef {object} ForestRow
 * @property {Child} name
 * @property {Metric | undefined} metric
 * @property {Tone} tone
 * @property {Child[]} cells
 * @property {Figure} value
 * @property {Interval} interval
 * @property {Figure} [floor] a margin that the interval must stay above
 * @property {Figure} [ceiling]
 * @property {Figure} [reference] where a line is drawn to compare with
 */

/**
 * @param {ForestRow[]} rows
 * @param {boolean} isCentred on zero
 * @returns {[number, number]}
 */
function extentOf(rows, isCentred) {
  const values = rows.flatMap((row) => [
    row.value,
    ...(row.interval ?? []),
    row.floor,
    row.ceiling,
    row.reference,
  ]);
  const known = values.filter((value) => typeof value === "number");
  const reach = 1.15 * known.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 0.01;
  return isCentred ? [-reach, reach] : (rows[0].metric?.range ?? [known.some((value) => value < 0) ? -reach : 0, reach]);
}

/**
 * @param {ForestRow} row
 * @param {(value: number) => number} place from 0 to 1
 */
function marksOf({ value, interval, floor, ceiling, reference }, place) {
  const x = (/** @type {number} */ at) => percent(place(at), 2);
  const upright = (/** @type {string} */ kind, /** @type {number} */ at) =>
    svg("line", { class: kind, x1: x(at), x2: x(at), y2: "100%" });
  const shade = (/** @type {number} */ from, /** @type {number} */ to) =>
    svg("rect", { class: "beyond", x: percent(from, 2), width: percent(to - from, 2), height: "100%" });
  return svg(
    "svg",
    { "aria-hidden": "true" },
    floor != null && [shade(0, place(floor)), upright("margin", floor)],
    ceiling != null && [shade(place(ceiling), 1), upright("margin", ceiling)],
    reference != null && upright("zero", reference),
    interval &&
      svg("line", { class: "whisker", x1: x(interval[0]), x2: x(interval[1]), y1: "50%", y2: "50%" }),
    value !== null && svg("circle", { class: "dot", cx: x(value), cy: "50%", r: 4.5 }),
  );
}

/**
 * @param {string[]} labels
 * @param {ForestRow[]} rows
 * @param {boolean} isCentred
 */
function rowsOnOneAxis(labels, rows, isCentred) {
  const [low, high] = extentOf(rows, isCentred);
  const place = (/** @type {number} */ value) => Math.min(1, Math.max(0, (value - low) / (high - low)));
  const axis = ticks(low, high).map((tick) =>
    svg(
      "text",
      { x: percent(place(tick), 2), y: 16, "text-anchor": "middle" },
      (isCentred && tick > 0 ? "+" : "") + brief(tick),
    ),
  );
  return html(
    "tbody",
    {},
    rows.map((row) =>
      html(
        "tr",
        { class: row.tone },
        html("th", { scope: "row" }, row.name),
        html(
          "td",
          { class: "plot" },
          (row.value ?? row.floor ?? row.ceiling) != null &&
            marksOf(isCentred ? { ...row, reference: 0 } : row, place),
        ),
        row.cells.map((cell, i) => html("td", { class: "number", "data-label": labels[i] }, cell)),
      ),
    ),
    rows.some(({ value }) => value !== null) &&
      html(
        "tr",
        { class: "axis", "aria-hidden": "true" },
        html("td"),
        html("td", { class: "plot" }, svg("svg", {}, axis)),
        html("td", { colspan: labels.length }),
      ),
  );
}

/**
 * @param {{name: string, plot: string, cells: string[]}} headings
 * @param {ForestRow[]} rows
 * @param {boolean} isCentred whether it plots differences
 */
export function forest(headings, rows, isCentred) {
  /** @type {Map<string, ForestRow[]>} */
  const byUnit = new Map();
  for (const row of rows) {
    const unit = String(row.metric ? (row.metric.range ?? row.metric.name) : [0, 1]);
    if (!byUnit.has(unit)) byUnit.set(unit, []);
    byUnit.get(unit)?.push(row);
  }
  return html(
    "table",
    { class: "forest" },
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        html("th", {}, headings.name),
        html("th", { class: "plot" }, headings.plot),
        headings.cells.map((label) => html("th", { class: "number" }, label)),
      ),
    ),
    [...byUnit.values()].map((group) => rowsOnOneAxis(headings.cells, group, isCentred)),
  );
}

export const DIFFERENCE_HEADINGS = ["Baseline", "Candidate", "Difference"];

/**
 * @param {Difference} difference
 * @param {Metric | undefined} metric
 * @param {Interval} interval
 * @returns {Child[]}
 */
export function differenceCells({ baseline, candidate, delta }, metric, interval) {
  const change = [
    html("span", { class: "toned" }, signed(delta, metric)),
    html("small", {}, span(interval, metric, signed)),
  ];
  return [figure(baseline, metric), figure(candidate, metric), change];
}
