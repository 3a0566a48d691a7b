// One item: a line, which opens on its question and the runs' answers side by side.
import { badge, facts, html } from "./dom.js";
import { brief, figure, percent, words } from "./format.js";
import { problemsOf } from "./item_table.js";
/** @import {Child, Choices, Item, Output, Page, Pick, Prompt, Result} from "./types.js" */
/** @import {RankedItem} from "./item_status.js" */

/**
 * @param {string} label
 * @param {string} text
 */
function passage(label, text) {
  return !!text && html("div", {}, html("h4", {}, label), html("p", { class: "passage", dir: "auto" }, text));
}

/** @param {Prompt} prompt */
function promptView({ question, target, choices, references, followUps }) {
  const expected = references.length > 0 || choices.length > 0 ? references : [target];
  const passages = [
    passage("Question", question),
    ...followUps.map((text, i) => passage(`Follow-up ${i + 1}`, text)),
    ...expected.map((text, i) => passage(i === 0 ? "Expected" : "Also accepted", text)),
  ];
  return passages.some(Boolean) && html("div", { class: "stack inset" }, passages);
}

/**
 * @param {Choices} choices
 * @param {Pick | null | undefined} pick
 */
function choicesView({ name, texts, answers }, pick) {
  if (pick?.probabilities.length !== texts.length) return null;
  const rows = pick.probabilities.map((probability, i) => {
    const [isRight, isChosen] = [answers.includes(i), i === pick.chosen];
    const otherwise = answers.length > 0 ? "bad" : "plain";
    const row = html(
      "li",
      { class: isChosen ? `chosen ${isRight ? "good" : otherwise}` : "neutral" },
      html("span", { dir: "auto" }, texts[i] || `Choice ${i + 1}`),
      html(
        "span",
        {},
        isRight ? badge("good", isChosen ? "Chosen, right" : "Right") : isChosen && badge(otherwise, "Chosen"),
      ),
      html("span", { class: "number" }, percent(probability)),
    );
    row.style.setProperty("--share", percent(probability, 1));
    return row;
  });
  return html("div", {}, name && html("h4", {}, name), html("ul", { class: "choices" }, rows));
}

/**
 * @param {Output} output
 * @param {number} index
 * @param {Output[]} all
 */
function outputView({ text, thinking, cut_off }, index, all) {
  const label = `Answer${all.length > 1 ? ` ${index + 1}` : ""}${cut_off ? ", cut off" : ""}`;
  return [
    thinking &&
      html(
        "details",
        {},
        html("summary", { class: "label" }, "Thinking"),
        html("p", { class: "passage", dir: "auto" }, thinking),
      ),
    passage(label, text),
  ];
}

/**
 * What filters, programs and judges made of an answer, whatever its shape.
 * @param {unknown} value
 * @returns {Child}
 */
function detailView(value) {
  if (value === null) return "none";
  if (typeof value !== "object") return String(value);
  if (!Array.isArray(value))
    return facts(Object.entries(value).map(([key, part]) => [key, detailView(part)]));
  const parts = value.map(detailView);
  return parts.every((part) => typeof part === "string")
    ? parts.join(", ")
    : html("div", { class: "stack" }, ...parts);
}

/**
 * @param {Item} item
 * @param {Result | null} result
 * @param {string} role
 * @param {boolean} hasOwnPrompt
 */
function answerView(item, result, role, hasOwnPrompt) {
  const heading = html("h3", {}, role);
  if (!result)
    return html(
      "div",
      { class: "answer stack" },
      heading,
      html("p", { class: "note" }, "This run does not have the item."),
    );
  const prompt = result.prompt ?? item.prompt;
  const scores = result.scores.flatMap((score, i) =>
    score === null ? [] : [`${item.suite.metrics[i]} ${brief(score)}`],
  );
  const problems = problemsOf(result).map((problem) => badge("unsure", words(problem)));
  return html(
    "div",
    { class: "answer stack" },
    html("div", { class: "spread" }, heading, html("small", {}, scores.join(" · "))),
    problems.length > 0 && html("div", { class: "tags" }, problems),
    hasOwnPrompt && promptView(prompt),
    passage("Error", result.error ?? ""),
    prompt.choices.map((choices, i) => choicesView(choices, result.picks[i])),
    item.suite.metrics.includes("acc_norm") &&
      html(
        "small",
        {},
        "The chosen one is the likeliest. acc_norm also allows for length, and may pick another.",
      ),
    result.outputs?.flatMap(outputView),
    passage("Log-likelihood", result.loglikelihoods?.map((each) => figure(each)).join(", ") ?? ""),
    Object.entries(result.details ?? {}).map(([name, detail]) =>
      html(
        "div",
        { class: "inset" },
        html("h4", {}, words(name)),
        html("div", { class: "passage" }, detailView(detail)),
      ),
    ),
  );
}

/**
 * @param {Page} page
 * @param {Item} item
 */
function itemBody(page, item) {
  const differs = page.sides.some(({ run }) => item.results[run]?.prompt);
  const place = [
    item.suite.name,
    item.id,
    ...Object.entries(item.slices).map(([kind, value]) => `${kind}: ${value}`),
  ];
  return html(
    "div",
    { class: "stack" },
    !differs && promptView(item.prompt),
    html(
      "div",
      { class: "columns" },
      page.sides.map(({ run, role }) => answerView(item, item.results[run], role, differs)),
    ),
    html("small", {}, place.join(" · ")),
  );
}

/**
 * @param {Page} page
 * @param {RankedItem} ranked
 */
export function itemView(page, { item, status }) {
  const gist = (item.prompt.question || item.prompt.target || item.prompt.choices[0]?.texts[0] || "").slice(0, 300);
  const view = html(
    "details",
    { class: "item" },
    html(
      "summary",
      {},
      badge(status.tone, status.tag),
      html(
        "span",
        { class: "gist clipped", dir: "auto" },
        gist || html("span", { class: "note" }, "No text was kept"),
      ),
      html("small", { class: "clipped" }, page.suites.length > 1 ? `${item.suite.name} ${item.id}` : item.id),
    ),
  );
  view.addEventListener("toggle", () => view.append(itemBody(page, item)), { once: true });
  return view;
}
