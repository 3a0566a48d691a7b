// The item browser. Only one screenful of items is ever in the document.
import { html, menu, refill, section } from "../dom.js";
import { metricsOf } from "../evidence.js";
import { commas, counted, words } from "../format.js";
import { leadingMetric, rankItems } from "../item_status.js";
import { problemsOf, searchFor } from "../item_table.js";
import { itemView } from "../item_view.js";
/** @import {ItemFilter, Page, Section} from "../types.js" */
/** @import {RankedItem, Status} from "../item_status.js" */

const ITEMS_PER_SCREEN = 15;

/**
 * Takes the reader to these items.
 * @param {ItemFilter} filter
 */
export function browseItems(filter) {
  document.getElementById("items")?.dispatchEvent(new CustomEvent("browse", { detail: filter }));
}

class ItemBrowser {
  /** @type {ItemFilter} */ filter = {};
  /** @type {Status | null} */ status = null;
  /** @type {RankedItem[]} all of the chosen suites */ ranked = [];
  /** @type {RankedItem[]} those that the filter and the search leave, of any status */ found = [];
  start = 0;

  search = html("input", {
    type: "search",
    placeholder: "Search questions and answers",
    "aria-label": "Search items",
    input: () => this.find(),
  });
  menus = html("div", { class: "controls" }, this.search);
  chips = html("div", { class: "controls chips", role: "group", "aria-label": "Status" });
  list = html("div", { class: "card items" });
  position = html("span", { class: "note", role: "status" });
  previous = html("button", { click: () => this.show(this.start - ITEMS_PER_SCREEN) }, "Previous");
  next = html("button", { click: () => this.show(this.start + ITEMS_PER_SCREEN) }, "Next");

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.runs = page.sides.map(({ run }) => run);
  }

  /** @param {ItemFilter} filter */
  open(filter) {
    this.search.value = "";
    this.status = null;
    this.apply(filter);
  }

  /** @param {ItemFilter} filter */
  apply(filter) {
    this.filter = filter;
    const suites = this.page.suites.filter(({ name }) => filter.suite === undefined || name === filter.suite);
    this.ranked = rankItems(this.page, suites, filter.metric);
    this.showMenus(suites.length === 1 ? suites[0] : null);
    this.find();
  }

  /**
   * @param {Page["suites"][number] | null} suite the only one in view, whose metrics and slices are on offer
   */
  showMenus(suite) {
    const { page, filter } = this;
    const focused = document.activeElement?.getAttribute("aria-label");
    this.menus.querySelectorAll("select").forEach((select) => select.remove());
    /**
     * @param {keyof ItemFilter} key
     * @param {[unknown, string][]} options
     * @param {unknown} chosen
     */
    const add = (key, options, chosen = filter[key]) => {
      if (options.length < 2) return;
      const select = menu(
        words(key),
        options.map(([, text], i) => [String(i), text]),
        (index) => this.apply({ ...(key === "suite" ? {} : filter), [key]: options[Number(index)][0] }),
      );
      select.selectedIndex = Math.max(
        0,
        options.findIndex(([value]) => JSON.stringify(value) === JSON.stringify(chosen)),
      );
      this.menus.append(select);
      if (focused === words(key)) select.focus();
    };
    if (page.suites.length > 1)
      add("suite", [[undefined, "All suites"], ...page.suites.map(({ name }) => option(name, name))]);
    if (suite) {
      const means = metricsOf(page, suite.name).filter((metric) => metric.is_mean);
      add(
        "metric",
        means.map(({ name }) => option(name, `By ${name}`)),
        leadingMetric(page, suite.name, filter.metric)?.name,
      );
      const slices = new Map(
        suite.slicings.flatMap(Object.entries).map((slice) => [slice.join(": "), slice]),
      );
      add("slice", [
        [undefined, "All slices"],
        ...[...slices.keys()].sort().map((text) => option(slices.get(text), text)),
      ]);
    }
    const problems = new Set(
      this.ranked.flatMap(({ item }) => this.runs.flatMap((run) => problemsOf(item.results[run]))),
    );
    add("problem", [
      [undefined, "Problem or not"],
      ...[...problems].sort().map((problem) => option(problem, words(problem))),
    ]);
  }

  find() {
    const { slice, problem } = this.filter;
    const matches = searchFor(this.search.value, this.runs);
    this.found = this.ranked.filter(
      ({ item }) =>
        (!slice || item.slices[slice[0]] === slice[1]) &&
        (!problem || this.runs.some((run) => problemsOf(item.results[run]).includes(problem))) &&
        matches(item),
    );
    this.showChips();
    this.show(0);
  }

  showChips() {
    /** @type {Map<Status | null, number>} */
    const counts = new Map([[null, this.found.length]]);
    for (const { status } of this.found) counts.set(status, (counts.get(status) ?? 0) + 1);
    if (!counts.has(this.status)) counts.set(this.status, 0);
    const chips = [...counts].map(([status, count]) => {
      const click = () => {
        this.status = status;
        for (const other of chips) other.setAttribute("aria-pressed", String(other === chip));
        this.show(0);
      };
      /** @type {HTMLElement} */
      const chip = html(
        "button",
        { "aria-pressed": String(status === this.status), click },
        status?.tag ?? "All",
        html("span", {}, commas(count)),
      );
      return chip;
    });
    refill(this.chips, chips);
  }

  /** @param {number} start */
  show(start) {
    const all = this.found.filter(({ status }) => !this.status || status === this.status);
    const shown = all.slice(start, start + ITEMS_PER_SCREEN);
    this.start = start;
    refill(
      this.list,
      shown.map((ranked) => itemView(this.page, ranked)),
    );
    this.list.hidden = shown.length === 0;
    this.position.textContent =
      shown.length === 0
        ? "No item matches."
        : `${commas(start + 1)} to ${commas(start + shown.length)} of ${counted(all.length, "item")}`;
    this.previous.disabled = start === 0;
    this.next.disabled = start + shown.length === all.length;
  }
}

/**
 * @param {unknown} value
 * @param {string} text
 * @returns {[unknown, string]}
 */
function option(value, text) {
  return [value, text];
}

/** @type {Section} */
export function itemsSection(page) {
  if (page.suites.every(({ items }) => items.length === 0)) return null;
  const browser = new ItemBrowser(page);
  const explanation =
    page.kind === "run"
      ? "The worst come first. Open one to see the answer."
      : "Those that flipped come first. Open one to see the answers side by side.";
  const view = section(
    "items",
    "Items",
    explanation,
    browser.menus,
    browser.chips,
    browser.list,
    html(
      "div",
      { class: "spread" },
      browser.position,
      html("div", { class: "controls" }, browser.previous, browser.next),
    ),
  );
  view.tabIndex = -1;
  view.addEventListener("browse", (event) => {
    browser.open(/** @type {CustomEvent<ItemFilter>} */ (event).detail);
    view.focus({ preventScroll: true });
    view.scrollIntoView();
  });
  browser.open({});
  return view;
}
