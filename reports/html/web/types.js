// The data that overview.cc, cell_pages.cc, bulletin.cc and item_table.cc put in a page. A figure that is not defined is null.

/** @typedef {number | null} Figure */
/** @typedef {[number, number] | null} Interval */
/** @typedef {"pass" | "inconclusive" | "fail"} Decision */
/** @typedef {"good" | "bad" | "unsure" | "neutral" | "plain"} Tone */

/**
 * @typedef {{name: string, lower_is_better: boolean, is_mean: boolean, is_binary: boolean,
 *   range: Interval, neutral?: Figure}} Metric
 *
 * `description` and `entry` are parts of run.json, where any key may be absent.
 * @typedef {{name: string, metrics: Metric[], entry: any}} Suite
 * @typedef {{folder: string, model: string, command: string | null, description: any, suites: Suite[]}} Run
 */

/**
 * @typedef {{items: number, baseline: Figure, candidate: Figure, delta: Figure, ci95: Interval,
 *   p_value: Figure, detectable: Figure, worse: number, better: number}} Difference
 * @typedef {{kind: string, value: string, difference: Difference, holm_p_value: Figure}} Slice
 * @typedef {{suite: string, metric: Metric, difference: Difference, slices: Slice[]}} Score
 * @typedef {{what: string, baseline: string, candidate: string}} Change
 * @typedef {{changes: Change[], warnings: string[], scores: Score[]}} Comparison
 */

/**
 * @typedef {{slice: string, decision: Decision, reason: string, difference: Difference, bounds: Interval,
 *   stopped_early: boolean, value_bounds: Interval, ratio: Figure, ratio_bounds: Interval,
 *   drift: Figure, drift_bounds: Interval}} Finding
 * @typedef {{name: string, demand: string, suite: string, metric: string, slice_kind: string,
 *   max_drop: Figure, max_rise: Figure, min: Figure, max: Figure, min_ratio: Figure, max_ratio: Figure,
 *   kind: "suite" | "bench" | "fidelity" | "drift", advisory: boolean, finding: Finding, slices: Finding[]}} Check
 * @typedef {{seed: number, items_run: number, items_planned: number}} Canary
 * @typedef {{decision: Decision, policy_file: string, confidence: number, checks: Check[],
 *   canary: Canary | null, baseline: string, candidate: string, changes: Change[],
 *   warnings: string[]}} Verdict
 */

/**
 * @typedef {{run: number, value: Figure, ci95: Interval, step: Difference | null,
 *   break_reason: string}} Point
 * @typedef {{since: number, difference: Difference, is_slow: boolean}} Decline
 * @typedef {{suite: string, metric: Metric, points: Point[], decline: Decline | null}} Trend
 */

/**
 * @typedef {{name: string, texts: string[], answers: number[]}} Choices
 * @typedef {{question: string, target: string, choices: Choices[], references: string[],
 *   followUps: string[]}} Prompt
 * @typedef {{chosen: number, probabilities: number[]}} Pick
 * @typedef {{text: string, thinking: string, cut_off: boolean}} Output
 * @typedef {{name: string, metrics: string[], slicings: Record<string, string>[], items: Item[]}} ItemSuite
 * @typedef {{suite: ItemSuite, id: string, slices: Record<string, string>, prompt: Prompt,
 *   results: (Result | null)[]}} Item
 *
 * @typedef {object} Result
 * @property {Figure[]} scores in the order of its suite's metrics
 * @property {(Pick | null)[]} picks one for each set of choices
 * @property {Prompt} [prompt] only if this run had another item under that id
 * @property {Output[]} [outputs]
 * @property {Record<string, unknown>} [details]
 * @property {string[]} [problems]
 * @property {string} [error]
 * @property {boolean} [truncated]
 * @property {Figure[]} [loglikelihoods] only if there are no choices
 */

/**
 * A cell is as in sweep.json, and a point as in bench.json. The one cell of a lone measurement has only
 * `label`, `series`, `tp`, `native_speed`, `points` and `fidelity`.
 * @typedef {{subject: string, verdict: Decision, reason: string}} Objection
 * @typedef {{name: string, label: string, series: string, hardware: string, device: string, tp: number,
 *   state: "pending" | "done" | "skipped" | "failed", reason: string | null, verdict: Decision | null,
 *   objections: Objection[], native_speed: boolean | null, bits_per_weight: Figure,
 *   peak_memory_bytes: Figure, output_tokens_per_s: Figure, device_ms_per_token: Figure,
 *   cost_per_million_output_tokens: Figure, acceptance_rate: Figure, points: any[], fidelity: any,
 *   scores: Record<string, {value: Figure, ci95: Interval, lower_is_better: boolean}>}} Cell
 * @typedef {{cell: string | null, sentence: string, baseline: string | null, load: string | null,
 *   by: "cost_per_million_output_tokens" | "device_ms_per_token", passed_over: string[],
 *   cautions: string[]}} Recommendation
 */

/**
 * @typedef {{title: string, explanation: string, text_columns: number, lines: string[][]}} BulletinTable
 * @typedef {{tone: Tone, headline: string, lead: string, tiles: [string, string][], cautions: string[],
 *   tables: BulletinTable[]}} Bulletin
 */

/**
 * What a section is given.
 * @typedef {object} Page
 * @property {"run" | "comparison" | "gate" | "history" | "sweep" | "bench" | "fidelity" | "bulletin"} kind
 * @property {Run[]} runs the baseline is first
 * @property {Comparison[]} comparisons one for each run after the first
 * @property {Verdict | null} verdict
 * @property {Trend[]} trends
 * @property {Cell[]} cells each with a run in the same place, which says where it came from
 * @property {Recommendation} recommendation this and the next two are a sweep's
 * @property {string[]} files
 * @property {{file: string, checks: string[]} | null} policy
 * @property {any[]} searches a bench's
 * @property {Bulletin} bulletin
 * @property {ItemSuite[]} suites
 * @property {number} subject the index of the run in view: the only one, or the chosen candidate
 * @property {{run: number, role: string}[]} sides the runs whose answers are in view
 * @property {(subject: number) => void} choose puts another candidate in view
 *
 * @typedef {{suite?: string, metric?: string, slice?: [string, string], problem?: string}} ItemFilter
 * @typedef {Node | string | null | undefined | false} Leaf
 * @typedef {Leaf | Leaf[]} Child
 * @typedef {(page: Page) => HTMLElement | HTMLElement[] | null} Section null where it has nothing to show
 */

export {};
