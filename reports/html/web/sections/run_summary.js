// The first screen of one run: its scores, and what may have bent them.
import { cautions, hero, html, tile } from "../dom.js";
import { commas, counted, dayOf, directionOf, figure, span, words } from "../format.js";
/** @import {Metric, Run, Section, Suite} from "../types.js" */

/**
 * @param {Suite} suite
 * @param {Metric} metric
 */
function scoreTile(suite, metric) {
  const { value, ci95, items } = suite.entry?.metrics?.[metric.name] ?? {};
  return tile(
    `${suite.name} ${metric.name}`,
    figure(value, metric),
    [span(ci95, metric), items != null && counted(items, "item")].filter(Boolean).join(" · "),
    words(directionOf(metric) || ""),
  );
}

/** @param {Run} run */
function cautionsOf({ description, suites }) {
  const sentences = [];
  if (description.settings?.random_weights)
    sentences.push("The weights were random, so these scores mean nothing.");
  if (description.settings?.limit)
    sentences.push(`Only the first ${counted(description.settings.limit, "item")} of each subset ran.`);
  for (const { name, entry } of suites) {
    if (entry?.caution) sentences.push(`${name}: ${entry.caution}`);
    if (entry?.left_out)
      sentences.push(`In ${name}, ${counted(entry.left_out, "item")} had nothing to change, and the scores leave that many out.`);
    if (entry?.errors)
      sentences.push(
        `In ${name}, ${counted(entry.errors, "item")} ended in an error, and the scores leave that many out.`,
      );
    if (entry?.truncated)
      sentences.push(
        `In ${name}, ${commas(entry.truncated)} of the prompts lost their start to fit the window.`,
      );
  }
  return sentences;
}

/** @type {Section} */
export function runSummary({ runs: [run], suites }) {
  const items = suites.reduce((total, suite) => total + suite.items.length, 0);
  const day = dayOf(run);
  const lead =
    `${counted(items, "item")} of ${counted(run.suites.length, "suite")}${day && `, scored on ${day}`}. ` +
    "Under each score is its 95% interval.";
  // A single rail's rates are in its own card.
  const isShown = (/** @type {Metric} */ { name }) => !run.description.guard || !name.includes(",");
  const tiles = run.suites.flatMap((suite) => suite.metrics.filter(isShown).map((metric) => scoreTile(suite, metric)));
  return html(
    "section",
    { id: "summary", "aria-label": "Scores" },
    hero("plain", run.model, lead, html("ul", { class: "figures" }, tiles)),
    cautions(cautionsOf(run)),
  );
}
