// A plot with two axes.
import { svg } from "./dom.js";
import { percent } from "./format.js";
/** @import {Child} from "./types.js" */

/**
 * @typedef {{low: number, high: number, ticks: number[], spell: (tick: number) => string, title?: string}}
 * Axis
 */
/** @typedef {(value: number) => string} Scale */

/**
 * @param {string} label
 * @param {Axis} across
 * @param {Axis} up
 * @param {(x: Scale, y: Scale) => Child} draw
 */
export function chart(label, across, up, draw) {
  /** @type {Scale} */
  const x = (value) => percent((value - across.low) / (across.high - across.low), 2);
  /** @type {Scale} */
  const y = (value) => percent((up.high - value) / (up.high - up.low), 2);
  return svg(
    "svg",
    { class: across.title ? "chart tall" : "chart", role: "img", "aria-label": label },
    up.ticks.flatMap((tick) => [
      svg("line", { class: "grid", x2: "100%", y1: y(tick), y2: y(tick) }),
      svg("text", { x: -8, y: y(tick), dy: 4, "text-anchor": "end" }, up.spell(tick)),
    ]),
    across.ticks.map((tick) =>
      svg("text", { x: x(tick), y: "100%", dy: 18, "text-anchor": "middle" }, across.spell(tick)),
    ),
    across.title && svg("text", { x: "50%", y: "100%", dy: 38, "text-anchor": "middle" }, across.title),
    up.title &&
      svg(
        "svg",
        { x: -44, y: "50%" },
        svg("text", { transform: "rotate(-90)", "text-anchor": "middle" }, up.title),
      ),
    draw(x, y),
  );
}
