// Every score that the runs share, as a forest plot of differences.
import { card, html, section } from "../dom.js";
import { toneOf } from "../evidence.js";
import { DIFFERENCE_HEADINGS, differenceCells, forest } from "../forest.js";
import { commas, counted, directionOf, figure, runName, scoreName } from "../format.js";
/** @import {Score, Section} from "../types.js" */
/** @import {ForestRow} from "../forest.js" */

/**
 * @param {Score} score
 * @param {string | false} candidate its name, if there are several
 * @returns {ForestRow}
 */
function scoreRow(score, candidate) {
  const { metric, difference } = score;
  const tone = toneOf(difference, metric);
  const notes = [
    counted(difference.items, "item"),
    directionOf(metric),
    tone === "neutral" &&
      !!difference.detectable &&
      `enough to show ±${figure(difference.detectable, metric)}`,
  ];
  const flips = metric.is_mean && [
    `${commas(difference.worse)} worse`,
    html("small", {}, `${commas(difference.better)} better`),
  ];
  return {
    name: [
      html("strong", {}, scoreName(score)),
      candidate && html("div", {}, candidate),
      html("small", {}, notes.filter(Boolean).join(" · ")),
    ],
    metric,
    tone,
    cells: [...differenceCells(difference, metric, difference.ci95), flips],
    value: difference.delta,
    interval: difference.ci95,
  };
}

/** @type {Section} */
export function scoresSection({ comparisons, runs }) {
  const all = comparisons.flatMap(({ scores }, i) => scores.map((score) => ({ score, run: runs[i + 1] })));
  if (all.length === 0) return null;
  const rows = [...new Set(all.map(({ score }) => scoreName(score)))]
    .flatMap((name) => all.filter(({ score }) => scoreName(score) === name))
    .map(({ score, run }) => scoreRow(score, comparisons.length > 1 && runName(run, runs)));
  const explanation =
    "Candidate less baseline on the same items, with its 95% interval. " +
    "A filled dot is a significant difference; a hollow one may be chance.";
  return section(
    "scores",
    "Scores",
    explanation,
    card(forest({ name: "Score", plot: "Difference", cells: [...DIFFERENCE_HEADINGS, "Flips"] }, rows, true)),
  );
}
