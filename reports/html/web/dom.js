// Builds elements. Strings only ever become text nodes and attributes' values, so no data can become markup.
/** @import {Child, Tone} from "./types.js" */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, any>} attributes a function listens for that event; false and null are left out
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Record<string, any>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, ...children) {
  element.replaceChildren();
  furnish(element, {}, children);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {string} explanation
 * @param {Child[]} children
 */
export function section(id, title, explanation, ...children) {
  const heading = [html("h2", {}, title), explanation && html("p", {}, explanation)];
  return html("section", { id, "aria-label": title }, heading, ...children);
}

/** @param {Child[]} children */
export function card(...children) {
  return html("div", { class: "card stack" }, ...children);
}

/**
 * @param {Tone} tone
 * @param {string} text
 */
export function badge(tone, text) {
  return html("span", { class: `badge ${tone}` }, text);
}

/**
 * @param {string} text
 * @param {() => void} click
 */
export function linkButton(text, click) {
  return html("button", { class: "link", click }, text);
}

/**
 * Labelled values, without the empty ones.
 * @param {[string, Child][]} pairs
 */
export function facts(pairs) {
  const rows = pairs.flatMap(([label, value]) =>
    value ? [html("dt", {}, label), html("dd", {}, value)] : [],
  );
  return html("dl", { class: "facts" }, rows);
}

/**
 * @param {string} label
 * @param {[string, string][]} options values and texts
 * @param {(value: string) => void} pick
 */
export function menu(label, options, pick) {
  const select = html(
    "select",
    { "aria-label": label },
    options.map(([value, text]) => html("option", { value }, text)),
  );
  select.addEventListener("change", () => pick(select.value));
  return select;
}

/**
 * A figure to show large, with notes under it.
 * @param {string} label
 * @param {string} value
 * @param {Child[]} notes
 */
export function tile(label, value, ...notes) {
  return html(
    "li",
    {},
    html("span", { class: "label" }, label),
    html("strong", {}, value),
    notes.map((note) => note && html("small", {}, note)),
  );
}

/**
 * A table that scrolls sideways where the page is too narrow. Its first columns are text, and the rest numbers.
 * @param {string} label
 * @param {string[]} headings
 * @param {number} textColumns
 * @param {HTMLElement[]} rows
 */
export function wideTable(label, headings, textColumns, rows) {
  const heads = headings.map((text, i) => html("th", { scope: "col", class: i >= textColumns && "number" }, text));
  return html(
    "div",
    { class: "wide", role: "region", "aria-label": label, tabindex: 0 },
    html("table", {}, html("thead", {}, html("tr", {}, heads)), html("tbody", {}, rows)),
  );
}

/**
 * The first few of a list, and a button for the rest.
 * @template T
 * @param {T[]} list
 * @param {number} few
 * @param {(shown: T[]) => Child} render
 */
export function firstFew(list, few, render) {
  const holder = html("div", {}, render(list.slice(0, few)));
  if (list.length <= few) return holder;
  const all = `Show all ${list.length.toLocaleString("en")}`;
  const toggle = linkButton(all, () => {
    const opens = toggle.textContent === all;
    refill(holder, render(opens ? list : list.slice(0, few)));
    toggle.textContent = opens ? "Show fewer" : all;
  });
  return html("div", { class: "stack" }, holder, toggle);
}

const SIGNS = {
  good: "M7 12.5l3.3 3.3L17 9",
  bad: "M8.5 8.5l7 7m0-7l-7 7",
  unsure: "M12 7v6m0 4v.01",
  neutral: "M8 10h8M8 14h8",
};

/**
 * The card that opens a page.
 * @param {Tone} tone
 * @param {string} headline
 * @param {Child} lead
 * @param {Child[]} children
 */
export function hero(tone, headline, lead, ...children) {
  const sign =
    tone !== "plain" &&
    svg(
      "svg",
      { class: "sign", viewBox: "0 0 24 24", "aria-hidden": "true" },
      svg("circle", { cx: 12, cy: 12, r: 12 }),
      svg("path", { d: SIGNS[tone] }),
    );
  return html(
    "div",
    { class: `card stack hero ${tone}` },
    html("h1", {}, sign, headline),
    html("p", { class: "lead" }, lead),
    ...children,
  );
}

/**
 * The reasons under a headline.
 * @param {{tone: Tone, tag: string, title: string, text: string}[]} list
 */
export function findings(list) {
  return (
    list.length > 0 &&
    firstFew(list, 4, (shown) =>
      html(
        "ul",
        { class: "findings" },
        shown.map(({ tone, tag, title, text }) =>
          html("li", {}, badge(tone, tag), html("div", {}, html("strong", {}, title), html("p", {}, text))),
        ),
      ),
    )
  );
}

/** @param {string[]} sentences */
export function cautions(sentences) {
  return (
    sentences.length > 0 &&
    card(
      html("h3", {}, "Keep in mind"),
      html(
        "ul",
        { class: "cautions" },
        sentences.map((text) => html("li", {}, text)),
      ),
    )
  );
}
