// The first screen of a lone measurement of fidelity.
import { hero, html, tile } from "../dom.js";
import { counted, figure, span } from "../format.js";
/** @import {Section} from "../types.js" */

const FIDELITY_FIGURES = {
  kl_mean: "Mean KL divergence",
  kl_p99: "KL divergence at p99",
  top1_agreement: "Top-token agreement",
  perplexity_ratio: "Perplexity ratio",
  flips: "Flips",
};

/** @type {Section} */
export function fidelitySummary({ runs: [run], cells: [{ fidelity }] }) {
  const precision = run.description.settings?.precision;
  const lead =
    `How far ${precision ?? "it"} strays from the unquantized model, on ${counted(fidelity.positions, "token")}. ` +
    "Under each figure is its 95% interval.";
  const tiles = Object.entries(FIDELITY_FIGURES).map(([key, label]) =>
    tile(label, figure(fidelity[key]), span(fidelity.ci95[key])),
  );
  return html(
    "section",
    { id: "summary", "aria-label": "Summary" },
    hero("plain", run.model, lead, html("ul", { class: "figures" }, tiles)),
  );
}
