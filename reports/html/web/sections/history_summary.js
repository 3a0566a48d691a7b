// The first screen of a history: which scores have declined, and above all those that did so slowly.
import { findings, hero, html } from "../dom.js";
import { counted, dayOf, movement, scoreName } from "../format.js";
/** @import {Decline, Run, Section, Tone, Trend} from "../types.js" */

/**
 * Slow declines, other declines, and then the rest.
 * @param {Trend[]} trends
 */
export function trendsInOrder(trends) {
  const rank = (/** @type {Trend} */ { decline }) => (decline ? Number(!decline.is_slow) : 2);
  return [...trends].sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {Trend} trend
 * @param {Decline} decline
 * @param {Run[]} runs
 */
function declineFinding(trend, { since, difference, is_slow }, runs) {
  const sentences = [
    `Worse than in run ${since + 1}, ${runs[since].folder}.`,
    movement(difference, trend.metric),
    is_slow && "No single step was significant, so comparing each run with the last would have missed it.",
  ];
  return {
    tone: /** @type {Tone} */ ("bad"),
    tag: is_slow ? "Slow decline" : "Decline",
    title: scoreName(trend),
    text: sentences.filter(Boolean).join(" "),
  };
}

/** @type {Section} */
export function historySummary({ runs, trends }) {
  const declines = trendsInOrder(trends).flatMap((trend) =>
    trend.decline ? [declineFinding(trend, trend.decline, runs)] : [],
  );
  const days = [...new Set([runs.at(0), runs.at(-1)].map((run) => run && dayOf(run)).filter(Boolean))];
  const lead =
    `${counted(runs.length, "run")}${days.length > 0 ? `, ${days.join(" to ")}` : ""}. ` +
    "A decline means that the latest run is significantly worse than an earlier one on the same items.";
  const hasPairs = trends.some(({ points }) => points.some(({ step }) => step));
  /** @type {[Tone, string]} */
  const [tone, headline] =
    declines.length > 0
      ? ["bad", `${declines.length} of ${counted(trends.length, "score")} declined`]
      : hasPairs
        ? ["good", "No score has declined"]
        : ["unsure", "No two runs could be compared"];
  return html(
    "section",
    { id: "summary", "aria-label": "Summary" },
    hero(tone, headline, lead, findings(declines)),
  );
}
