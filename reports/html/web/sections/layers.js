// What quantizing each layer alone costs.
import { axisFromZero, chart, shareOf } from "../chart.js";
import { facts, html, section, svg } from "../dom.js";
import { amount, percent, ticks } from "../format.js";
/** @import {Cell, Section} from "../types.js" */

const WORST_NAMED = 3;

/** @param {Cell} cell */
function layerCard({ series, fidelity }) {
  /** @type {number[]} */
  const layers = fidelity.layers;
  const total = layers.reduce((sum, kl) => sum + kl, 0);
  const worst = [...layers.keys()].sort((a, b) => layers[b] - layers[a]).slice(0, WORST_NAMED);
  const share = worst.reduce((sum, layer) => sum + layers[layer], 0) / total;
  const across = {
    low: -0.5,
    high: layers.length - 0.5,
    ticks: ticks(0, layers.length - 0.6, 10).filter(Number.isInteger),
    spell: String,
    title: "Layer",
  };
  const up = axisFromZero(layers, "");
  const view = chart(`Mean KL by layer of ${series}`, across, up, (x, y) =>
    layers.map((kl, layer) =>
      svg(
        "rect",
        {
          class: worst.includes(layer) ? "column plain" : "column plain faint",
          x: x(layer - 0.4),
          width: percent(0.8 / layers.length, 2),
          y: y(kl),
          height: percent(Math.max(0, shareOf(up, kl)), 2),
        },
        svg("title", {}, `Layer ${layer}: ${amount(kl)}`),
      ),
    ),
  );
  const note =
    layers.length > WORST_NAMED &&
    total > 0 &&
    `Layers ${worst.join(", ")} are the most sensitive, with ${percent(share)} of the sum.`;
  return html(
    "figure",
    { class: "card stack" },
    html("h3", {}, series, note && html("small", {}, note)),
    view,
    html(
      "details",
      { class: "screen-only" },
      html("summary", { class: "note" }, "Figures"),
      facts(layers.map((kl, layer) => [`Layer ${layer}`, amount(kl)])),
    ),
  );
}

/** @type {Section} */
export function layersSection({ cells }) {
  const scanned = cells.filter((cell) => cell.fidelity?.layers.length > 0);
  // More ranks change only the rounding, so one cell stands for its series.
  const shown = scanned.filter((cell) => cell === scanned.find(({ series }) => series === cell.series));
  if (shown.length === 0) return null;
  const explanation =
    "The mean KL divergence with one layer quantized and the others as they were. " +
    "--keep-wide N leaves the N worst unquantized.";
  return section("layers", "Layers", explanation, html("div", { class: "columns charts" }, shown.map(layerCard)));
}
