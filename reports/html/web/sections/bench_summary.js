// The first screen of a lone bench: its point of highest throughput.
import { paceOf, workOf } from "../cells.js";
import { cautions, hero, html, tile } from "../dom.js";
import { amount, counted, dayOf, memory, percent } from "../format.js";
/** @import {Section} from "../types.js" */

/** @param {any} search */
function searchTile({ name, max_rate, failing_rate }) {
  return tile(
    `Highest rate within the SLO${name ? `, ${name}` : ""}`,
    max_rate === null ? "None" : `${amount(max_rate)}/s`,
    failing_rate === null ? "The limit was not reached" : `${amount(failing_rate)}/s did not meet it`,
  );
}

/** @param {any} point */
function pointTiles(point) {
  const latency = (/** @type {string} */ label, /** @type {string} */ key) =>
    point[`${key}_p50_ms`] !== null &&
    tile(label, `${amount(point[`${key}_p50_ms`])} ms`, `${amount(point[`${key}_p99_ms`])} ms at p99`);
  const bytes = point.gpu_peak_memory_bytes ?? point.peak_memory_bytes;
  const cost = point.cost_per_million_output_tokens;
  return [
    tile("Output tokens a second", amount(point.output_tokens_per_s), `${amount(point.requests_per_s)} requests a second`),
    latency("Time to the first token, p50", "ttft"),
    latency("Time per output token, p50", "tpot"),
    point.acceptance_rate !== null &&
      tile("Drafts accepted", percent(point.acceptance_rate), `of ${counted(point.tokens_drafted, "token")}`),
    bytes !== null && tile("Peak memory", memory(bytes)),
    cost !== null && tile("Cost per million output tokens", amount(cost)),
  ];
}

/** @type {Section} */
export function benchSummary({ runs: [run], cells: [{ points, native_speed }], searches }) {
  const best = points.reduce((a, b) => (b.output_tokens_per_s > a.output_tokens_per_s ? b : a));
  const errors = points.reduce((sum, point) => sum + point.errors, 0);
  const { precision, device, random_weights } = run.description.settings ?? {};
  const how = [precision && `In ${precision} on ${device}`, dayOf(run)].filter(Boolean).join(", ");
  const which = points.length > 1 ? `The fastest of ${points.length} points` : "The load";
  const warnings = [
    !native_speed && "This device only imitates the precision, so these timings say nothing of its speed.",
    random_weights && "The weights were random.",
    errors > 0 && `${counted(errors, "request")} failed, and the latencies leave those out.`,
  ];
  return html(
    "section",
    { id: "summary", "aria-label": "Summary" },
    hero(
      "plain",
      run.model,
      `${how && `${how}. `}${which}: ${workOf(best)}, ${paceOf(best)}.`,
      html("ul", { class: "figures" }, searches.map(searchTile), pointTiles(best)),
    ),
    cautions(warnings.flatMap((text) => text || [])),
  );
}
