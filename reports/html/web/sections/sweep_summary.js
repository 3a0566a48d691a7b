// The first screen of a sweep: the cell to use, and why none that is cheaper will do.
import { costName, costOf } from "../cells.js";
import { card, cautions, findings, hero, html, tile } from "../dom.js";
import { DECISIONS } from "../evidence.js";
import { amount, counted, figure, memory, percent } from "../format.js";
/** @import {Cell, Figure, Recommendation, Section} from "../types.js" */

/**
 * @param {Cell} cell
 * @param {Cell | undefined} baseline
 * @param {Recommendation} recommendation
 */
function chosenTiles(cell, baseline, recommendation) {
  const other = baseline === cell ? undefined : baseline;
  const share = (/** @type {(cell: Cell) => Figure} */ of) => {
    const [own, base] = [of(cell), other && of(other)];
    return own && base ? `${percent(own / base)} of the baseline's` : null;
  };
  const [score] = Object.keys(cell.scores);
  return [
    tile(
      costName(recommendation),
      costOf(cell, recommendation),
      share((each) => each[recommendation.by]),
    ),
    tile(
      "Output tokens a second",
      amount(cell.output_tokens_per_s),
      share((each) => each.output_tokens_per_s),
    ),
    score &&
      tile(
        score,
        figure(cell.scores[score].value),
        other?.scores[score] && `The baseline has ${figure(other.scores[score].value)}`,
      ),
    cell.peak_memory_bytes !== null &&
      tile(
        "Peak memory",
        memory(cell.peak_memory_bytes),
        share((each) => each.peak_memory_bytes),
      ),
  ];
}

/**
 * @param {Cell} cell
 * @param {Recommendation} recommendation
 */
function refusalOf(cell, recommendation) {
  const { tone, tag } = DECISIONS[cell.objections[0].verdict];
  const hasCost = cell[recommendation.by] !== null && cell.native_speed;
  return {
    tone,
    tag: cell.verdict !== "pass" ? tag : cell.native_speed ? "No cost" : "Not native",
    title: cell.label + (hasCost ? `, at ${costOf(cell, recommendation)}` : ""),
    text: cell.objections.map(({ subject, reason }) => `${subject}: ${reason}`).join("\n"),
  };
}

/** @type {Section} */
export function sweepSummary({ cells, runs, recommendation, policy }) {
  const named = (/** @type {string | null} */ name) => cells.find((cell) => cell.name === name);
  const chosen = named(recommendation.cell);
  const done = cells.filter(({ state }) => state === "done").length;
  const refusals = recommendation.passed_over.flatMap((name) => named(name) ?? []);
  const opening = chosen
    ? hero(
        "good",
        `Use ${chosen.label}`,
        recommendation.sentence.replace(`Use ${chosen.label}: it`, "It"),
        html("ul", { class: "figures" }, chosenTiles(chosen, named(recommendation.baseline), recommendation)),
        html("small", {}, `${runs[cells.indexOf(chosen)].model} on ${chosen.hardware}`),
      )
    : hero(
        policy ? "unsure" : "plain",
        policy ? "No cell is recommended" : `${done} of ${counted(cells.length, "cell")} measured`,
        recommendation.sentence,
      );
  return html(
    "section",
    { id: "summary", "aria-label": "Summary" },
    opening,
    cautions(recommendation.cautions),
    refusals.length > 0 &&
      card(
        html("h3", {}, chosen ? "Why not a cheaper one" : "Why not, from the cheapest on"),
        findings(refusals.map((cell) => refusalOf(cell, recommendation))),
      ),
    policy &&
      card(
        html("h3", {}, "What a cell must pass", html("small", {}, policy.file)),
        html(
          "ul",
          { class: "demands" },
          policy.checks.map((text) => html("li", {}, text)),
        ),
      ),
  );
}
