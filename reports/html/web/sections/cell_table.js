// Every cell of a sweep with its figures, or with the reason that it has none.
import { costName, costOf } from "../cells.js";
import { badge, card, html, section, wideTable } from "../dom.js";
import { DECISIONS } from "../evidence.js";
import { amount, figure, memory, percent, words } from "../format.js";
/** @import {Cell, Page, Section} from "../types.js" */

/** @typedef {{heading: string, of: (cell: Cell) => string}} CellColumn */

/**
 * Without those that no cell has a figure for.
 * @param {Page} page
 */
function cellColumns({ cells, recommendation }) {
  const scores = [...new Set(cells.flatMap((cell) => Object.keys(cell.scores)))];
  const timed = (/** @type {Cell} */ cell, /** @type {string} */ text) =>
    cell.native_speed || text === "–" ? text : `${text}*`;
  /** @type {CellColumn[]} */
  const columns = [
    ...scores.map((name) => ({ heading: name, of: (/** @type {Cell} */ cell) => figure(cell.scores[name]?.value) })),
    { heading: "Mean KL", of: (cell) => figure(cell.fidelity?.kl_mean) },
    { heading: "Output tokens/s", of: (cell) => timed(cell, amount(cell.output_tokens_per_s)) },
    { heading: "Drafts accepted", of: (cell) => (cell.acceptance_rate === null ? "–" : percent(cell.acceptance_rate)) },
    { heading: costName(recommendation), of: (cell) => timed(cell, costOf(cell, recommendation)) },
    { heading: "Peak memory", of: (cell) => memory(cell.peak_memory_bytes) },
    { heading: "Bits a weight", of: (cell) => amount(cell.bits_per_weight || null) },
  ];
  return columns.filter((column) => cells.some((cell) => column.of(cell) !== "–"));
}

/** @param {Cell} cell */
function resultBadge({ state, verdict }) {
  if (verdict) return badge(DECISIONS[verdict].tone, DECISIONS[verdict].tag);
  return state === "failed" ? badge("bad", "Broke") : badge("neutral", words(state));
}

/**
 * @param {Cell} cell
 * @param {CellColumn[]} columns
 * @param {Page} page
 */
function cellRow(cell, columns, { recommendation, policy }) {
  const isChosen = cell.name === recommendation.cell;
  const notes = [
    isChosen && "Recommended",
    policy && cell.name === recommendation.baseline && "Baseline",
    cell.native_speed === false && "* Speed not native",
    cell.verdict !== "pass" && cell.objections[0] && `On ${cell.objections[0].subject}`,
  ].filter(Boolean);
  return html(
    "tr",
    { class: isChosen && "chosen" },
    html("th", { scope: "row" }, cell.label, notes.length > 0 && html("small", {}, notes.join(" · "))),
    html("td", { title: cell.objections.map(({ reason }) => reason).join("\n") || null }, resultBadge(cell)),
    cell.state === "done"
      ? columns.map((column) => html("td", { class: "number" }, column.of(cell)))
      : html("td", { class: "reason", colspan: columns.length || 1 }, cell.reason ?? "It has not run yet."),
  );
}

/** @type {Section} */
export function cellTable(page) {
  const columns = cellColumns(page);
  const explanation = [
    page.recommendation.load &&
      `Speed and cost are of output tokens, at each cell's best point of the load ${page.recommendation.load}.`,
    page.cells.some((cell) => cell.fidelity) && "KL is the divergence from the same model, unquantized.",
  ];
  const headings = ["Cell", "Result", ...columns.map(({ heading }) => heading)];
  const rows = page.cells.map((cell) => cellRow(cell, columns, page));
  return section(
    "cells",
    "Cells",
    explanation.filter(Boolean).join(" "),
    card(wideTable("Table of cells", headings, 2, rows)),
  );
}
