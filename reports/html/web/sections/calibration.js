// For multiple choice: how often the likeliest choice is right, against the probability that it was given.
import { chart, joined } from "../chart.js";
import { html, section, svg } from "../dom.js";
import { counted, percent } from "../format.js";
/** @import {Item, ItemSuite, Page, Section} from "../types.js" */
/** @import {Scale} from "../chart.js" */

const BINS = 10;
const FEWEST_TO_CALIBRATE = 20;

/** @typedef {{items: number, confidence: number, accuracy: number}} Bin */

/**
 * The bins that are not empty, of each item's first set of choices.
 * @param {Item[]} items
 * @param {number} run
 * @returns {Bin[]}
 */
function binsOf(items, run) {
  const sums = Array.from({ length: BINS }, () => ({ items: 0, confidence: 0, right: 0 }));
  for (const { prompt, results } of items) {
    const pick = results[run]?.picks[0];
    if (!pick || prompt.choices[0].answers.length === 0) continue;
    const confidence = pick.probabilities[pick.chosen];
    const sum = sums[Math.min(BINS - 1, Math.floor(confidence * BINS))];
    sum.items += 1;
    sum.confidence += confidence;
    sum.right += Number(prompt.choices[0].answers.includes(pick.chosen));
  }
  return sums
    .filter((sum) => sum.items > 0)
    .map((sum) => ({
      items: sum.items,
      confidence: sum.confidence / sum.items,
      accuracy: sum.right / sum.items,
    }));
}

/**
 * @param {Bin[]} bins
 * @param {number} items
 * @param {Scale} x
 * @param {Scale} y
 */
function curveOf(bins, items, x, y) {
  return [
    ...joined(
      "trace faint",
      bins.map((bin) => [x(bin.confidence), y(bin.accuracy)]),
    ),
    ...bins.map((bin) =>
      svg(
        "circle",
        {
          class: "dot",
          cx: x(bin.confidence),
          cy: y(bin.accuracy),
          r: 2.5 + 8 * Math.sqrt(bin.items / items),
        },
        svg(
          "title",
          {},
          `${counted(bin.items, "item")}: ${percent(bin.confidence)} sure, ${percent(bin.accuracy)} right`,
        ),
      ),
    ),
  ];
}

/**
 * @param {Bin[]} bins
 * @param {number} items
 */
function digestOf(bins, items) {
  const mean = (/** @type {(bin: Bin) => number} */ of) =>
    bins.reduce((sum, bin) => sum + bin.items * of(bin), 0) / items;
  const [sure, right] = [mean((bin) => bin.confidence), mean((bin) => bin.accuracy)];
  const error = mean((bin) => Math.abs(bin.accuracy - bin.confidence));
  return [
    html("p", {}, `${percent(sure)} sure, ${percent(right)} right`),
    html("small", {}, `Calibration error ${error.toFixed(3)}`),
  ];
}

/**
 * @param {Page} page
 * @param {ItemSuite} suite
 */
function calibrationCard({ sides, subject }, suite) {
  const items = suite.items.filter(
    ({ prompt, results }) =>
      prompt.choices[0]?.texts.length > 1 &&
      sides.every(({ run }) => results[run]?.picks[0] && !results[run].prompt),
  );
  if (items.length < FEWEST_TO_CALIBRATE) return null;
  const curves = sides.map(({ run, role }) => ({
    role,
    tone: run === subject ? "plain" : "neutral",
    bins: binsOf(items, run),
  }));
  const axis = {
    low: 0,
    high: 1,
    ticks: [0, 0.25, 0.5, 0.75, 1],
    spell: (/** @type {number} */ tick) => percent(tick),
  };
  return html(
    "figure",
    { class: "card stack" },
    html("h3", {}, suite.name),
    html(
      "div",
      { class: "columns" },
      chart(
        `Calibration on ${suite.name}`,
        { ...axis, title: "How sure it was" },
        { ...axis, title: "How often it was right" },
        (x, y) => [
          svg("line", { class: "ideal", x1: x(0), y1: y(0), x2: x(1), y2: y(1) }),
          ...curves.map(({ tone, bins }) => svg("g", { class: tone }, curveOf(bins, items.length, x, y))),
        ],
      ),
      html(
        "ul",
        { class: "legend" },
        curves.map(({ role, tone, bins }) =>
          html("li", { class: tone }, html("strong", {}, role), digestOf(bins, items.length)),
        ),
      ),
    ),
  );
}

/** @type {Section} */
export function calibrationSection(page) {
  const cards = page.suites.map((suite) => calibrationCard(page, suite)).filter(Boolean);
  if (cards.length === 0) return null;
  const explanation =
    "Does the model know when it is right? Below the dashed line it is surer of its choice than it " +
    "should be. Larger dots hold more items.";
  return section("calibration", "Calibration", explanation, html("div", { class: "columns charts" }, cards));
}
