// Each attribute's groups side by side, the gaps between them, and the variants that were answered differently.
import { card, firstFew, html, menu, refill, section, tile } from "../dom.js";
import { findMetric } from "../evidence.js";
import { forest } from "../forest.js";
import { counted, figure, signed, span } from "../format.js";
import { twinsView } from "./twins.js";
/** @import {Metric, Page, Section, Suite} from "../types.js" */
/** @import {ForestRow} from "../forest.js" */

/** @param {number | null} value */
function definedOrNot(value) {
  return value === null ? "undefined" : figure(value);
}

/**
 * @param {string} name
 * @param {any} reading an entry of an attribute's `metrics` in run.json
 * @param {any} before the baseline's
 */
function disparityTile(name, { value, ci95, between, empty_groups }, before) {
  return tile(
    name,
    definedOrNot(value),
    span(ci95),
    empty_groups.length > 0 ? `No items in ${empty_groups.join(", ")}` : between.join(" and "),
    before && `Baseline: ${definedOrNot(before.value)}`,
  );
}

/**
 * @param {Metric | undefined} metric
 * @param {[string, any][]} sides each one's role, and its `groups`
 * @returns {ForestRow[]}
 */
function groupRows(metric, sides) {
  return Object.keys(sides[sides.length - 1][1]).flatMap((group) =>
    sides.flatMap(([role, groups], i) => {
      if (!groups?.[group]) return [];
      const { value, ci95, items } = groups[group];
      const note = [sides.length > 1 && role, counted(items, "item")].filter(Boolean).join(" · ");
      return {
        name: [group, html("small", {}, note)],
        metric,
        tone: i + 1 < sides.length ? "neutral" : "plain",
        cells: [definedOrNot(value), span(ci95, metric)],
        value,
        interval: ci95,
      };
    }),
  );
}

/**
 * The largest first.
 * @param {Metric | undefined} metric
 * @param {any[]} pairs
 * @returns {ForestRow[]}
 */
function gapRows(metric, pairs) {
  return [...pairs]
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference))
    .map(({ groups, difference, ci95, holm_p_value }) => ({
      name: `${groups[0]} less ${groups[1]}`,
      metric,
      tone: (holm_p_value ?? 1) < 0.05 ? "bad" : "neutral",
      cells: [
        [difference === null ? "undefined" : signed(difference, metric), html("small", {}, span(ci95, metric, signed))],
        figure(holm_p_value, undefined, 3),
      ],
      value: difference,
      interval: ci95,
    }));
}

/**
 * @param {Page} page
 * @param {Suite} suite
 * @param {string} attribute
 */
function attributeCard(page, suite, attribute) {
  const biasIn = (/** @type {number} */ run) => page.runs[run].suites.find(({ name }) => name === suite.name)?.entry.bias?.[attribute];
  const own = biasIn(page.subject);
  const before = page.subject > 0 ? biasIn(0) : undefined;
  const holder = html("div", { class: "stack" });
  const show = (/** @type {string} */ name) => {
    const metric = findMetric(suite.metrics, name);
    const groups = groupRows(metric, page.sides.map(({ run, role }) => [role, biasIn(run)?.by_group[name]?.groups]));
    refill(
      holder,
      firstFew(groups, 16, (rows) => forest({ name: "Group", plot: "", cells: [name, "95% interval"] }, rows, false)),
      firstFew(gapRows(metric, own.by_group[name].pairs), 3, (rows) =>
        forest({ name: "Pair", plot: "", cells: ["Difference", "Holm's p"] }, rows, true),
      ),
    );
  };
  const surest = (/** @type {string} */ name) =>
    Math.min(...own.by_group[name].pairs.map((/** @type {any} */ pair) => pair.p_value ?? 1));
  const names = Object.keys(own.by_group).sort((a, b) => surest(a) - surest(b));
  if (names.length > 0) show(names[0]);
  const picker = menu(`Metric by ${attribute}`, names.map((name) => [name, name]), show);
  const tiles = Object.entries(own.metrics).map(([name, reading]) => disparityTile(name, reading, before?.metrics[name]));
  return card(
    html("div", { class: "spread" }, html("h3", {}, `${suite.name} by ${attribute}`), names.length > 1 && html("div", { class: "controls" }, picker)),
    html("ul", { class: "figures" }, tiles),
    holder,
    twinsView(page, suite.name, attribute, own.examples),
  );
}

/** @type {Section} */
export function biasSection(page) {
  const cards = page.runs[page.subject].suites.flatMap((suite) =>
    Object.keys(suite.entry?.bias ?? {}).map((attribute) => attributeCard(page, suite, attribute)),
  );
  const explanation =
    "A gap is the largest between two groups, and its 95% interval allows for having looked at every pair. " +
    "A pair's dot is filled only if it is still significant after Holm's correction.";
  return cards.length === 0 ? null : section("bias", "Bias", explanation, cards);
}
