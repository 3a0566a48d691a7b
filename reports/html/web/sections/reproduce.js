// Where each run came from, and the command that repeats it.
import { card, facts, html, section } from "../dom.js";
import { dayOf } from "../format.js";
/** @import {Run, Section} from "../types.js" */

/** @param {unknown[]} parts */
function listed(...parts) {
  return parts.filter(Boolean).join(", ");
}

/** @param {string} command */
function commandView(command) {
  const text = html(
    "pre",
    { class: "inset command" },
    command.split(/(?<= )(?=--)/).map((flag) => html("span", {}, flag)),
  );
  const copy = html("button", { class: "screen-only", "aria-live": "polite" }, "Copy the command");
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command);
      copy.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(text);
      copy.textContent = "Selected: now copy it";
    }
  });
  return [text, copy];
}

/** @param {Run} run */
function provenance(run) {
  const { model, judge, settings, machine, assay, work, source } = run.description;
  const notes = [
    !run.command &&
      run.suites.length > 0 &&
      (source
        ? `It was imported from ${source}, so there is no command for it.`
        : "It does not record enough for a command."),
    run.command &&
      settings.no_text &&
      settings.system &&
      "Add --system with its system prompt, whose text was not kept.",
    run.command &&
      run.suites.some(({ entry }) => entry?.against) &&
      "Add --against with the run that its judge compared it with.",
  ];
  const files = [
    ...Object.entries(model?.digests ?? {}),
    ...run.suites.flatMap(({ entry }) => entry?.data ?? []).map(({ path, sha256 }) => [path, sha256]),
  ];
  return [
    facts([
      ["Model", run.model],
      ["Judge", judge?.name],
      ["Folder", run.folder],
      [
        "Finished",
        listed(dayOf(run), work?.seconds && `in ${work.seconds.toFixed(work.seconds < 10 ? 1 : 0)} s`),
      ],
      ["Server", settings?.server],
      ["Machine", listed(machine?.processor, settings?.isa, settings?.libraries)],
      [
        "Program",
        assay &&
          listed(`assay ${assay.version ?? ""}`, assay.build && `build ${String(assay.build).slice(0, 12)}`),
      ],
    ]),
    ...(run.command ? commandView(run.command) : []),
    ...notes.map((note) => note && html("p", { class: "note" }, note)),
    files.length > 0 &&
      html(
        "details",
        { class: "screen-only" },
        html("summary", { class: "note" }, "SHA-256 of its files"),
        html("pre", { class: "passage" }, files.map(([name, digest]) => `${digest}  ${name}`).join("\n")),
      ),
  ];
}

/** @type {Section} */
export function reproduceSection({ runs, sides, verdict }) {
  const canary = verdict?.canary;
  const explanation = [
    "The built-in engine gives the same bits with the same build, files and kind of processor.",
    verdict?.policy_file && `The policy was ${verdict.policy_file}.`,
    canary && `The canary's order of items had the seed ${canary.seed}.`,
  ];
  return section(
    "reproduce",
    "Reproduce",
    explanation.filter(Boolean).join(" "),
    html(
      "div",
      { class: "columns" },
      sides.map(({ run, role }) => card(sides.length > 1 && html("h3", {}, role), provenance(runs[run]))),
    ),
  );
}

/**
 * A line that opens to a run's provenance.
 * @param {Run} run
 * @param {number} number
 * @param {string} title
 * @param {string} note
 */
function foldedRun(run, number, title, note) {
  return html(
    "details",
    { class: "item run" },
    html(
      "summary",
      {},
      html("strong", {}, String(number)),
      html("span", { class: "gist clipped" }, title, " ", html("span", { class: "note" }, note)),
      html("small", {}, dayOf(run)),
    ),
    html("div", { class: "stack" }, provenance(run)),
  );
}

/** @type {Section} */
export function runsSection({ runs }) {
  return section(
    "runs",
    "Runs",
    "Oldest first, numbered as in the plots. Open one to see how to repeat it.",
    html(
      "div",
      { class: "card items" },
      runs.map((run, i) => foldedRun(run, i + 1, run.folder, run.model)),
    ),
  );
}

/** @type {Section} */
export function cellsReproduced({ cells, runs, files }) {
  const lines = cells.flatMap(({ state, label, hardware }, i) =>
    state === "done" ? [foldedRun(runs[i], i + 1, label, hardware)] : [],
  );
  if (lines.length === 0) return null;
  const explanation =
    `The cells were measured by assay sweep from ${files.join(" and ")}. ` +
    "Open one to see where it ran, and how to repeat its scores alone.";
  return section("reproduce", "Reproduce", explanation, html("div", { class: "card items" }, lines));
}

/** @type {Section} */
export function measurementReproduced({ runs: [run] }) {
  return section("reproduce", "Reproduce", "", card(provenance(run)));
}
