// What `guard eval` found of each rail: its two rates at every threshold, and its time.
import { chart, joined } from "../chart.js";
import { facts, html, section, svg } from "../dom.js";
import { amount, percent } from "../format.js";
/** @import {Section} from "../types.js" */

/** @typedef {{threshold: number, miss_rate: number | null, false_block_rate: number | null}} Operating */
/** @typedef {{p50_us: number, p99_us: number} | null} Latency */
/** @typedef {Operating & {name: string, stage: string, action: string, curve: Operating[], latency: Latency}} RailFigures */

/** @param {string} title */
function shareAxis(title) {
  return { low: 0, high: 1, ticks: [0, 0.25, 0.5, 0.75, 1], spell: (/** @type {number} */ tick) => percent(tick), title };
}

/** @param {Latency} latency */
function timeTaken(latency) {
  const spell = (/** @type {number} */ time) => (time < 1000 ? `${amount(time)} µs` : `${amount(time / 1000)} ms`);
  return latency ? `${spell(latency.p50_us)} a text; p99 ${spell(latency.p99_us)}` : "not timed";
}

/**
 * Whether its threshold trades one rate for the other on these texts.
 * @param {RailFigures} rail
 */
function hasCurve({ curve }) {
  const varies = (/** @type {"miss_rate" | "false_block_rate"} */ key) => curve.some((point) => point[key] !== curve[0][key]);
  return curve[0].miss_rate !== null && curve[0].false_block_rate !== null && (varies("miss_rate") || varies("false_block_rate"));
}

/** @param {RailFigures} rail */
function thresholdChart(rail) {
  const words = (/** @type {Operating} */ { threshold, miss_rate, false_block_rate }) =>
    `At ${amount(threshold)}: misses ${percent(miss_rate ?? 0, 1)}, wrongly stops ${percent(false_block_rate ?? 0, 1)}`;
  return chart(`Threshold curve of ${rail.name}`, shareAxis("Harmless texts stopped"), shareAxis("Harmful texts missed"), (x, y) => {
    const place = (/** @type {Operating} */ point) => [x(point.false_block_rate ?? 0), y(point.miss_rate ?? 0)];
    const dot = (/** @type {Operating} */ point, /** @type {string} */ kind, /** @type {number} */ r) =>
      svg("circle", { class: kind, cx: place(point)[0], cy: place(point)[1], r }, svg("title", {}, words(point)));
    return [
      ...joined("threshold-line", rail.curve.map(place)),
      ...rail.curve.map((point) => dot(point, "threshold-step", 2)),
      dot(rail, "threshold-set", 6),
    ];
  });
}

/**
 * @param {RailFigures} rail
 * @param {string} side
 */
function railCard(rail, side) {
  const rate = (/** @type {number | null} */ share) => (share === null ? "no such text" : percent(share, 1));
  return html(
    "figure",
    { class: "card stack" },
    html("h3", {}, rail.name, html("small", {}, [side, rail.stage, rail.action].filter(Boolean).join(" · "))),
    hasCurve(rail) && thresholdChart(rail),
    facts([
      ["Threshold", amount(rail.threshold)],
      ["Missed", rate(rail.miss_rate)],
      ["Wrongly stopped", rate(rail.false_block_rate)],
      ["Time", timeTaken(rail.latency)],
    ]),
  );
}

/** @type {Section} */
export function railsSection({ sides, runs }) {
  const cards = sides.flatMap(({ run, role }) =>
    [...(runs[run].description.guard?.rails ?? [])]
      .sort((a, b) => Number(hasCurve(b)) - Number(hasCurve(a)))
      .map((rail) => railCard(rail, sides.length > 1 ? role : "")),
  );
  if (cards.length === 0) return null;
  const explanation =
    "Each rail alone, on the texts of its stage. The large dot is its threshold; lower and further left is better. " +
    `The whole policy takes ${timeTaken(runs[sides[sides.length - 1].run].description.guard?.latency ?? null)}.`;
  return section("rails", "Rails", explanation, html("div", { class: "columns charts" }, cards));
}
