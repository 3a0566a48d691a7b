// How a sweep's cells look in every plot, and the key that shows and hides them.
import { html, menu, refill, svg } from "./dom.js";
import { amount } from "./format.js";
/** @import {Cell, Child, Recommendation} from "./types.js" */

// Seven colours and five shapes make 35 pairs.
const COLOURS = 7;
const SHAPES = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "M-4-4h8v8h-8z",
  "M0-5l5 9h-10z",
  "M0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z",
  "M0 5l5-9h-10z",
];

/** @typedef {{kind: string, shape: string}} Look */

/**
 * @param {Cell} cell
 * @param {Cell[]} cells all of the page's, so that it looks the same in each plot
 * @returns {Look}
 */
export function lookOf(cell, cells) {
  const measured = cells.filter(({ state }) => (state ?? "done") === "done");
  const series = [...new Set(measured.map((each) => each.series))].indexOf(cell.series);
  const isWider = measured.some((other) => other.series === cell.series && other.tp < cell.tp);
  const kinds = [`series-${series % COLOURS}`, isWider && "wider", cell.native_speed === false && "imitated"];
  return { kind: kinds.filter(Boolean).join(" "), shape: SHAPES[series % SHAPES.length] };
}

/**
 * @param {Look} look
 * @param {string[]} place
 * @param {string} [title]
 */
export function markAt({ shape }, [x, y], title) {
  return svg("svg", { x, y }, svg("path", { class: "mark", d: shape }, title && svg("title", {}, title)));
}

/** @param {Cell} cell */
export function labelOf({ label, native_speed }) {
  return native_speed === false ? `${label} (speed not native)` : label;
}

/**
 * Plots of the cells that are in view, over a key whose buttons hide them. `redraw` is for other controls.
 * @param {Cell[]} plotted
 * @param {Cell[]} cells
 * @param {(shown: Cell[]) => Child} draw
 */
export function keyedPlot(plotted, cells, draw, name = labelOf) {
  const hidden = new Set();
  const plot = html("div", { class: "stack" });
  const redraw = () => refill(plot, draw(plotted.filter((cell) => !hidden.has(cell))));
  const keys = plotted.map((cell) => {
    const look = lookOf(cell, cells);
    const sample = svg(
      "svg",
      { class: look.kind, "aria-hidden": "true" },
      svg("line", { class: "trace", x2: "100%", y1: "50%", y2: "50%" }),
      markAt(look, ["50%", "50%"]),
    );
    const key = html("button", { "aria-pressed": "true" }, sample, name(cell));
    key.addEventListener("click", () => {
      if (!hidden.delete(cell)) hidden.add(cell);
      key.setAttribute("aria-pressed", String(!hidden.has(cell)));
      redraw();
    });
    return key;
  });
  redraw();
  const group = { class: "keys", role: "group", "aria-label": "Cells to show" };
  return { redraw, views: [plot, keys.length > 1 && html("div", group, keys)] };
}

/**
 * @param {string} label
 * @param {string[]} options
 * @param {(option: string) => void} pick
 * @param {() => void} redraw
 */
export function plotMenu(label, options, pick, redraw) {
  const select = menu(
    label,
    options.map((option) => [option, option]),
    pick,
  );
  select.addEventListener("change", redraw);
  select.classList.add("whole");
  return select;
}

export const NOTHING_TO_PLOT = "There is nothing to plot for this choice.";

/** @param {Recommendation} recommendation */
export function costName({ by }) {
  return by === "device_ms_per_token" ? "Device time per token" : "Cost per million tokens";
}

/**
 * @param {Cell} cell
 * @param {Recommendation} recommendation
 */
export function costOf(cell, { by }) {
  return amount(cell[by]) + (by === "device_ms_per_token" && cell[by] !== null ? " ms" : "");
}

/**
 * "concurrency 4", "2 requests/s".
 * @param {any} point
 */
export function paceOf({ rate, concurrency }) {
  return rate ? `${Number(rate.toPrecision(3))} requests/s` : `concurrency ${concurrency}`;
}

/**
 * Points with the same make one curve.
 * @param {any} point
 */
export function workOf({ prompt_tokens, output_tokens, prompts, shared_prefix, rate }) {
  return [
    prompts ? `Prompts of ${prompts}` : `${prompt_tokens} tokens in`,
    shared_prefix > 0 && `${shared_prefix} of them shared`,
    `${output_tokens} out`,
    rate && "at a rate",
  ]
    .filter(Boolean)
    .join(", ");
}
