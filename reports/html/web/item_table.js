// Reads the lines that item_table.h describes.
/** @import {Item, ItemSuite, Prompt, Result} from "./types.js" */

/**
 * @param {any[]} row
 * @returns {Prompt}
 */
function readPrompt([question, target, sets, references = [], followUps = []]) {
  const choices = sets.map((/** @type {any[]} */ [name, texts, answers]) => ({ name, texts, answers }));
  return { question, target, choices, references, followUps };
}

/**
 * @param {any[]} row
 * @returns {Result}
 */
function readResult([scores, rows, rest]) {
  const picks = rows.map(
    (/** @type {number[] | null} */ row) =>
      row && { chosen: row[0], probabilities: row.slice(1).map((parts) => parts / 1e4) },
  );
  return { scores, picks, ...rest, prompt: rest?.prompt && readPrompt(rest.prompt) };
}

/** @param {string} lines */
export function readItemTable(lines) {
  /** @type {ItemSuite[]} */
  const suites = [];
  for (const line of lines.split("\n").filter(Boolean)) {
    const row = JSON.parse(line);
    if (!Array.isArray(row)) {
      suites.push({ ...row, items: [] });
      continue;
    }
    const suite = suites[suites.length - 1];
    const [id, slicing, prompt, ...results] = row;
    suite.items.push({
      suite,
      id,
      slices: suite.slicings[slicing],
      prompt: readPrompt(prompt),
      results: results.map((result) => result && readResult(result)),
    });
  }
  return suites;
}

/**
 * All that went wrong with a result.
 * @param {Result | null} result
 */
export function problemsOf(result) {
  if (!result) return [];
  return [
    ...(result.error ? ["error"] : []),
    ...(result.truncated ? ["truncated"] : []),
    ...(result.problems ?? []),
  ];
}

/**
 * Whether any text in a value, however deep, has the pattern.
 * @param {unknown} value
 * @param {RegExp} pattern
 * @returns {boolean}
 */
function hasText(value, pattern) {
  if (typeof value === "string") return pattern.test(value);
  return (
    typeof value === "object" && value !== null && Object.values(value).some((part) => hasText(part, pattern))
  );
}

/**
 * Tests whether an item has every word of the query, in any case.
 * @param {string} query
 * @param {number[]} runs
 */
export function searchFor(query, runs) {
  const patterns = query
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu"));
  return (/** @type {Item} */ item) =>
    patterns.every((pattern) =>
      hasText([item.id, item.prompt, item.slices, runs.map((run) => item.results[run])], pattern),
    );
}
