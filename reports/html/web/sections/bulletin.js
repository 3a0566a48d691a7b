// The page of a check that is no run: a headline, and a section for each of its tables.
import { card, cautions, firstFew, hero, html, section, tile, wideTable } from "../dom.js";
import { words } from "../format.js";
/** @import {Page, Section} from "../types.js" */

/** @type {Section} */
export function bulletinSummary({ bulletin }) {
  const tiles = bulletin.tiles.map(([label, value]) => tile(label, value));
  return html(
    "section",
    { id: "summary", "aria-label": "Summary" },
    hero(bulletin.tone, bulletin.headline, bulletin.lead, tiles.length > 0 && html("ul", { class: "figures" }, tiles)),
    cautions(bulletin.cautions),
  );
}

/** @param {Page} page */
export function bulletinTables({ bulletin }) {
  return bulletin.tables.map(({ title, explanation, text_columns, lines: [headings, ...lines] }, index) => {
    const cell = (/** @type {string} */ text, /** @type {number} */ column) =>
      html("td", { class: column < text_columns ? "prose" : "number", dir: column < text_columns && "auto" }, text);
    const table = (/** @type {string[][]} */ shown) =>
      wideTable(title, headings.map(words), text_columns, shown.map((line) => html("tr", {}, line.map(cell))));
    return section(`table-${index}`, title, explanation, card(firstFew(lines, 12, table)));
  });
}
