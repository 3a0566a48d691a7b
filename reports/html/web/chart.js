// A plot with two axes.
import { svg } from "./dom.js";
import { brief, percent, ticks } from "./format.js";
/** @import {Child} from "./types.js" */

/**
 * @typedef {{low: number, high: number, ticks: number[], spell: (tick: number) => string, title?: string,
 *   is_log?: boolean}} Axis
 */
/** @typedef {(value: number) => string} Scale */

/**
 * An axis with some room around the values.
 * @param {number[]} values
 * @param {string} [title]
 * @returns {Axis}
 */
export function axisAround(values, title) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const room = 0.1 * (most - least || Math.abs(most) || 1);
  const [low, high] = [least - room, most + room];
  return { low, high, ticks: ticks(low, high, 6), spell: brief, title };
}

/**
 * @param {number[]} values
 * @param {string} title
 * @returns {Axis}
 */
export function axisFromZero(values, title) {
  const high = 1.08 * Math.max(...values) || 1;
  return { low: 0, high, ticks: ticks(0, high, 6), spell: brief, title };
}

/**
 * Logarithmic, where the small values would otherwise lie in a heap.
 * @param {number[]} values
 * @param {string} title
 * @returns {Axis}
 */
export function axisOfSizes(values, title) {
  const [low, high] = [Math.min(...values) / 1.25, Math.max(...values) * 1.25];
  if (low <= 0 || high < 20 * low) return axisFromZero(values, title);
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({ length: Math.ceil(Math.log10(high)) - first }, (_, i) => 10 ** (first + i));
  const round = powers.flatMap((power) => (powers.length > 4 ? [power] : [power, 2 * power, 5 * power]));
  const shown = round.filter((tick) => tick >= low && tick <= high);
  return { low, high, ticks: shown, spell: brief, title: `${title}, log scale`, is_log: true };
}

/**
 * How far along its axis a value lies, from 0 to 1.
 * @param {Axis} axis
 * @param {number} value
 */
export function shareOf({ low, high, is_log }, value) {
  return is_log ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
}

/**
 * Lines that join the points in their order.
 * @param {string} kind
 * @param {string[][]} places
 */
export function joined(kind, places) {
  return places
    .slice(1)
    .map(([x2, y2], i) => svg("line", { class: kind, x1: places[i][0], y1: places[i][1], x2, y2 }));
}

/**
 * @param {string} label
 * @param {Axis} across
 * @param {Axis} up
 * @param {(x: Scale, y: Scale) => Child} draw
 */
export function chart(label, across, up, draw) {
  /** @type {Scale} */
  const x = (value) => percent(shareOf(across, value), 2);
  /** @type {Scale} */
  const y = (value) => percent(1 - shareOf(up, value), 2);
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
