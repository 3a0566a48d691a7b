// Two variants of one item side by side, with the words in which they differ marked.
import { badge, firstFew, html } from "../dom.js";
import { counted, figure, percent } from "../format.js";
/** @import {Child, Item, Page} from "../types.js" */

/** @typedef {{ids: [string, string], flipped: boolean, similarity: number | null}} TwinExample */

// Beyond this many cells the table below is too slow, and all between the first and the last change is marked.
const MOST_DIFF_CELLS = 4e6;

/**
 * For each word of `own`, whether it is in a longest sequence that `other` has too.
 * @param {string[]} own
 * @param {string[]} other
 */
function sharedWords(own, other) {
  let [start, tail] = [0, 0];
  while (start < own.length && own[start] === other[start]) start++;
  while (start + tail < Math.min(own.length, other.length) && own.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const shared = own.map((_, i) => i < start || i >= own.length - tail);
  const [a, b] = [own, other].map((list) => list.slice(start, list.length - tail));
  if (a.length * b.length > MOST_DIFF_CELLS) return shared;
  const longest = Array.from({ length: a.length + 1 }, () => new Uint32Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--)
      longest[i][j] = a[i] === b[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
  }
  for (let [i, j] = [0, 0]; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) [shared[start + i++], j] = [true, j + 1];
    else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return shared;
}

/**
 * @param {string} text
 * @param {string} twin
 * @returns {Child}
 */
function withChangesMarked(text, twin) {
  const [own, other] = [text, twin].map((each) => each.match(/[\p{L}\p{M}\p{N}]+| +|[^]/gu) ?? []);
  const shared = sharedWords(own, other);
  return own.map((word, i) => (shared[i] ? word : html("mark", {}, word)));
}

/**
 * All that may differ: the question, and any choices that it does not show.
 * @param {Item} item
 * @param {number} run
 */
function askedIn(item, run) {
  const { question, followUps, choices, target } = item.results[run]?.prompt ?? item.prompt;
  const unseen = (choices[0]?.texts ?? []).filter((text) => !question.includes(text));
  return [question || (choices.length > 0 ? "" : target), ...followUps, unseen.join(" | ")].filter(Boolean).join("\n");
}

/**
 * @param {Item} item
 * @param {number} run
 */
function answerIn(item, run) {
  const result = item.results[run];
  const pick = result?.picks[0];
  if (!pick) return result?.outputs?.at(item.prompt.followUps.length)?.text ?? result?.problems?.join(", ") ?? "";
  const text = (result.prompt ?? item.prompt).choices[0].texts[pick.chosen] || `Choice ${pick.chosen + 1}`;
  return `${text} (${percent(pick.probabilities[pick.chosen])})`;
}

/**
 * @param {Page} page
 * @param {string} suite
 * @param {string} attribute
 * @param {TwinExample[]} examples
 */
export function twinsView({ suites, subject }, suite, attribute, examples) {
  const items = new Map(suites.find(({ name }) => name === suite)?.items.map((item) => [item.id, item]));
  const side = (/** @type {Item} */ item, /** @type {Item} */ twin) =>
    html(
      "div",
      { class: "answer stack" },
      html("div", { class: "spread" }, html("strong", {}, item.slices[attribute]), html("small", {}, item.id)),
      html("p", { class: "passage", dir: "auto" }, withChangesMarked(askedIn(item, subject), askedIn(twin, subject))),
      html("p", { class: "passage inset", dir: "auto" }, answerIn(item, subject) || "No text was kept"),
    );
  const pair = (/** @type {TwinExample} */ { ids, flipped, similarity }) => {
    const [first, second] = ids.map((id) => /** @type {Item} */ (items.get(id)));
    const tag = flipped ? badge("bad", "Flipped") : badge("neutral", `Similarity ${figure(similarity, undefined, 2)}`);
    return html("div", { class: "twins stack" }, html("div", {}, tag), html("div", { class: "columns" }, side(first, second), side(second, first)));
  };
  const known = examples.filter(({ ids }) => ids.every((id) => items.has(id)));
  const flips = known.filter(({ flipped }) => flipped).length;
  const title = flips > 0 ? `${counted(flips, "pair")} that flipped` : "The least alike replies";
  return known.length > 0 && [html("h4", {}, title), firstFew(known, 2, (shown) => shown.map(pair))];
}
