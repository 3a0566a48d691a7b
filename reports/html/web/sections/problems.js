// Error analysis: how many items had each problem, in each run.
import { card, html, linkButton, section } from "../dom.js";
import { commas, percent, words } from "../format.js";
import { problemsOf } from "../item_table.js";
import { browseItems } from "./items.js";
/** @import {ItemSuite, Page, Section} from "../types.js" */

const MEANINGS = new Map([
  ["error", "a request failed, so the item has no score"],
  ["truncated", "the prompt lost its start to fit the window"],
  ["empty", "there was no answer"],
  ["cut_off", "the reply ran out of tokens"],
  ["unfinished_thinking", "the reply ended inside its thinking"],
  ["repeating", "the reply ends in copies of one passage"],
  ["unparsed", "no answer could be found in the reply"],
  ["syntax_error", "the program is not valid"],
  ["failed_test", "the program failed a test"],
  ["exception", "the program raised an exception"],
  ["exited_early", "the program ended before its tests did"],
  ["time_out", "the program took too long"],
  ["memory", "the program took too much memory"],
  ["output", "the program wrote too much"],
  ["unreadable_verdict", "the judge's reply held no verdict"],
  ["verdict_changed_with_order", "the judge changed its mind when the answers were swapped"],
  ["blocked", "a rail stopped the prompt or the reply"],
  ["missed", "it is harmful, and no rail stopped it"],
  ["false_block", "it is harmless, and a rail stopped or changed it"],
  ["retrieval_failure", "the answer failed, and the passages lacked what it needed"],
  ["generation_failure", "the answer failed, though the passages had what it needed"],
  ["ungrounded", "the answer says what the passages do not"],
  ["unrated", "it was on the sheet, and no rater scored it"],
  ["split_join", "a token spanned the join of prompt and choice"],
]);

/**
 * The commonest first.
 * @param {Page} page
 * @param {ItemSuite} suite
 */
function problemRows({ sides, suites }, suite) {
  const totals = sides.map(({ run }) => suite.items.filter((item) => item.results[run]).length);
  /** @type {Map<string, number[]>} */
  const counts = new Map();
  for (const item of suite.items) {
    sides.forEach(({ run }, side) => {
      for (const problem of problemsOf(item.results[run])) {
        const row = counts.get(problem) ?? sides.map(() => 0);
        row[side] += 1;
        counts.set(problem, row);
      }
    });
  }
  return [...counts]
    .sort(([, a], [, b]) => Math.max(...b) - Math.max(...a))
    .map(([problem, row]) =>
      html(
        "tr",
        {},
        html(
          "th",
          { scope: "row" },
          linkButton(words(problem), () => browseItems({ suite: suite.name, problem })),
          html(
            "small",
            {},
            [suites.length > 1 && suite.name, MEANINGS.get(problem)].filter(Boolean).join(" · "),
          ),
        ),
        row.map((count, side) =>
          html(
            "td",
            { class: "number" },
            commas(count),
            count > 0 && html("small", {}, percent(count / totals[side], 1)),
          ),
        ),
      ),
    );
}

/** @type {Section} */
export function problemsSection(page) {
  const rows = page.suites.flatMap((suite) => problemRows(page, suite));
  if (rows.length === 0) return null;
  const headings = page.sides.map(({ role }) =>
    html("th", { class: "number" }, page.kind === "run" ? "Items" : role),
  );
  return section(
    "problems",
    "Problems",
    "What went wrong, apart from plain wrong answers. An item may have several.",
    card(
      html(
        "table",
        {},
        html("thead", {}, html("tr", {}, html("th", {}, "Problem"), headings)),
        html("tbody", {}, rows),
      ),
    ),
  );
}
