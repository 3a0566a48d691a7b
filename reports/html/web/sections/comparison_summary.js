// The first screen of a comparison: may it ship, and if not why; what differed; what to keep in mind.
import { card, cautions, facts, findings, hero, html } from "../dom.js";
import { DECISIONS, checksInOrder, scoresIn } from "../evidence.js";
import { commas, counted, movement, runName, scoreName, words } from "../format.js";
/** @import {Child, Comparison, Page, Section, Tone, Verdict} from "../types.js" */

const HEADLINES = { pass: "Ready to ship", fail: "Do not ship", inconclusive: "Not enough evidence to ship" };

/**
 * @param {Page} page
 * @param {string} sentence
 * @returns {Child}
 */
function leadOf({ runs, subject, verdict }, sentence) {
  const [candidate, baseline] =
    runs.length > 0
      ? [runs[subject], runs[0]].map((run) => runName(run, runs))
      : [verdict?.candidate || "The candidate", verdict?.baseline];
  const name = (/** @type {string} */ text) => html("strong", {}, text);
  return [name(candidate), ...(baseline ? [" against the baseline ", name(baseline)] : []), `. ${sentence}`];
}

/**
 * @param {Page} page
 * @param {Verdict} verdict
 */
function verdictHero(page, { decision, checks }) {
  const deciding = checks.filter((check) => !check.advisory);
  const alike = deciding.filter((check) => check.finding.decision === decision).length;
  const outcome = { pass: "passed", fail: "failed", inconclusive: "could not be settled" }[decision];
  const tally =
    deciding.length > 0
      ? `${alike} of ${counted(deciding.length, "check")} ${outcome}.`
      : "Every check is advisory.";
  const unmet = checksInOrder(page).filter((check) => check.finding.decision !== "pass");
  const reasons = (unmet.length > 0 ? unmet : checks).map(({ name, advisory, finding, slices }) => ({
    ...(advisory ? { tone: /** @type {Tone} */ ("neutral"), tag: "Advisory" } : DECISIONS[finding.decision]),
    title: slices.length > 0 ? `${name}: ${finding.slice}` : name,
    text: finding.reason,
  }));
  return hero(DECISIONS[decision].tone, HEADLINES[decision], leadOf(page, tally), findings(reasons));
}

/**
 * @param {Comparison} comparison
 * @returns {[Tone, string]}
 */
function outcomeOf(comparison) {
  const [worse, better] = [scoresIn(comparison, "bad").length, scoresIn(comparison, "good").length];
  const all = counted(comparison.scores.length, "score");
  if (worse > 0) return ["bad", `Worse on ${worse} of ${all}${better > 0 ? `, better on ${better}` : ""}`];
  if (better > 0) return ["good", `Better on ${better} of ${all}`];
  const hasPairs = comparison.scores.some(({ difference }) => difference.items > 0);
  return hasPairs ? ["neutral", "No significant difference"] : ["unsure", "Nothing could be compared"];
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 */
function outcomeHero(page, comparison) {
  const moved = (/** @type {Tone} */ tone, /** @type {string} */ tag) =>
    scoresIn(comparison, tone).map((score) => ({
      tone,
      tag,
      title: scoreName(score),
      text: movement(score.difference, score.metric),
    }));
  const [tone, headline] = outcomeOf(comparison);
  const meaning =
    {
      neutral:
        "No score moved by more than chance would explain, though a small difference may have been missed.",
      unsure: "They have no scored item in common.",
    }[String(tone)] ?? "What follows is more than chance would explain.";
  return hero(
    tone,
    headline,
    leadOf(page, meaning),
    findings([...moved("bad", "Worse"), ...moved("good", "Better")]),
  );
}

/** @param {Page} page */
function candidatePicker({ comparisons, runs, subject, choose }) {
  const pick = (/** @type {number} */ index) => {
    choose(index + 1);
    /** @type {HTMLElement} */ (document.querySelectorAll(".candidates button")[index]).focus();
  };
  return html(
    "div",
    { class: "controls candidates", role: "group", "aria-label": "Candidate" },
    comparisons.map((comparison, i) => {
      const [tone, outcome] = outcomeOf(comparison);
      const warnings = comparison.warnings.length;
      return html(
        "button",
        { class: tone, "aria-pressed": String(i + 1 === subject), click: () => pick(i) },
        html("strong", {}, runName(runs[i + 1], runs)),
        html(
          "small",
          {},
          html("span", { class: "toned" }, outcome),
          warnings > 0 && ` · ${counted(warnings, "warning")}`,
        ),
      );
    }),
  );
}

/** @param {Comparison | Verdict} comparison */
function changesCard({ changes }) {
  const arrow = () => html("span", { class: "note", role: "img", "aria-label": "became" }, " → ");
  return card(
    html("h3", {}, "What differed"),
    changes.length === 0
      ? html("p", { class: "note" }, "Nothing that the results record.")
      : facts(
          changes.map(({ what, baseline, candidate }) => [
            words(what),
            [baseline || "none", arrow(), candidate || "none"],
          ]),
        ),
  );
}

/** @param {Page} page */
function canaryCautions(page) {
  const canary = page.verdict?.canary;
  if (!canary || canary.items_run === canary.items_planned) return [];
  return [
    `The canary stopped early, after ${commas(canary.items_run)} of ${counted(canary.items_planned, "item")}. ` +
      "The checks allow for that. The other figures do not, and may overstate the difference.",
  ];
}

/** @type {Section} */
export function comparisonSummary(page) {
  const comparison = page.comparisons[page.subject - 1];
  return html(
    "section",
    { id: "summary", "aria-label": "Summary" },
    page.comparisons.length > 1 && candidatePicker(page),
    page.verdict ? verdictHero(page, page.verdict) : outcomeHero(page, comparison),
    html(
      "div",
      { class: "columns" },
      changesCard(comparison),
      cautions([...canaryCautions(page), ...comparison.warnings, ...(page.verdict?.warnings ?? [])]),
    ),
  );
}

/**
 * Of a gate that ran no suite.
 * @type {Section}
 */
export function gateSummary(page) {
  const { verdict } = page;
  if (!verdict) return null;
  return html(
    "section",
    { id: "summary", "aria-label": "Summary" },
    verdictHero(page, verdict),
    html("div", { class: "columns" }, verdict.baseline && changesCard(verdict), cautions(verdict.warnings)),
  );
}
