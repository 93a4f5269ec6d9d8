// Picking one of a list. A short list is the browser's own menu, and a long one can be searched.

import { fill, h, newId } from "../dom.js";

/** @import {Control} from "./field.js" */
/** @import {Value} from "../types.js" */

/** @typedef {{value: string, label: string, group?: string, detail?: string}} Option */

/**
 * @typedef {object} Look
 * @property {string} [placeholder] What it says while it has no value.
 * @property {string} [label] For a screen reader, where it has no label of its own.
 * @property {Option[]} [shortcuts] Further options, which only a search finds.
 * @property {boolean} [takesText] Whether what is typed counts even if it is not in the list.
 */

const MOST_IN_MENU = 12;
const MOST_MATCHES = 200;

/**
 * A name as the engine compares it: case, spaces, hyphens and underscores do not count.
 * @param {unknown} name
 */
export function loose(name) {
  return String(name)
    .toLowerCase()
    .replace(/[\s_]|(?<!:)-/g, "");
}

/**
 * @param {Option[]} options
 * @param {Value | undefined} value
 */
export function optionOf(options, value) {
  const exact = options.find((own) => own.value === value);
  return exact ?? options.find((own) => value !== undefined && loose(own.value) === loose(value));
}

/**
 * @param {Option[]} options
 * @param {(value: string) => unknown} onPick
 * @param {Look} [look]
 * @returns {Control}
 */
export function choice(options, onPick, look = {}) {
  return (
    options.length > MOST_IN_MENU || look.takesText || (look.shortcuts?.length ?? 0) > MOST_IN_MENU
      ? search
      : menu
  )(options, onPick, look);
}

/**
 * @param {Option[]} options
 * @param {(value: string) => unknown} onPick
 * @param {Look} [look]
 * @returns {Control}
 */
export function menu(options, onPick, { placeholder = "Choose…", label } = {}) {
  // It stands for no value, or for one that the text has and the list lacks.
  const other = h("option", { disabled: true, hidden: true });
  const input = h("select", { "aria-label": label }, other);
  for (const [name, members] of Map.groupBy(options, (own) => own.group)) {
    const all = members.map((own) => h("option", { value: own.value }, own.label));
    input.append(...(name ? [h("optgroup", { label: name }, ...all)] : all));
  }
  input.addEventListener("change", () => onPick(input.value));
  const show = (/** @type {Value | undefined} */ value) => {
    const known = optionOf(options, value);
    other.textContent = known || value === undefined ? placeholder : String(value);
    input.selectedIndex = [...input.options].findIndex((own) => own !== other && own.value === known?.value);
    if (!known) other.selected = true;
  };
  show(undefined);
  return { element: input, input, show };
}

/**
 * An editable combobox with a list, as WAI-ARIA's authoring practices describe it.
 * @param {Option[]} options
 * @param {(value: string) => unknown} onPick
 * @param {Look} look
 * @returns {Control}
 */
function search(options, onPick, { placeholder = "Type to search…", label, takesText, shortcuts = [] }) {
  const list = h("ul", { id: newId(), role: "listbox", "aria-label": "Choices", tabindex: -1, hidden: true });
  const input = h("input", {
    role: "combobox",
    "aria-label": label,
    "aria-controls": list.id,
    "aria-expanded": "false",
    "aria-autocomplete": "list",
    autocomplete: "off",
    spellcheck: "false",
    placeholder,
  });
  /** @type {{option: Option, item: HTMLElement}[]} */
  let offered = [];
  let active = -1;
  /** @type {Value | undefined} */
  let current;

  const moveTo = (/** @type {number} */ index) => {
    active = index;
    offered.forEach(({ item }, own) => item.setAttribute("aria-selected", String(own === index)));
    input.setAttribute("aria-activedescendant", offered[index]?.item.id ?? "");
    offered[index]?.item.scrollIntoView({ block: "nearest" });
  };
  const open = (/** @type {string} */ typed) => {
    const found = matching(typed ? [...options, ...shortcuts] : options, typed);
    const asTyped =
      takesText && typed.trim() ? [{ value: typed.trim(), label: `Use “${typed.trim()}”` }] : [];
    offered = [...found.slice(0, MOST_MATCHES), ...asTyped].map((option) => ({
      option,
      item: itemOf(option, pick),
    }));
    const note = (/** @type {string} */ text) => h("li", { role: "presentation", class: "note" }, text);
    const items = offered.flatMap(({ option, item }, index) => {
      const startsGroup = option.group && option.group !== offered[index - 1]?.option.group;
      return startsGroup ? [note(option.group ?? ""), item] : [item];
    });
    const more = found.length - MOST_MATCHES;
    fill(list, ...items, more > 0 && note(`${more} more. Type to narrow the list.`));
    if (offered.length === 0) fill(list, note("Nothing has that name. Try fewer letters."));
    list.hidden = false;
    input.setAttribute("aria-expanded", "true");
    list.scrollIntoView({ block: "nearest" });
    moveTo(typed ? 0 : offered.findIndex(({ option }) => option === optionOf(options, current)));
  };
  const close = () => {
    list.hidden = true;
    input.setAttribute("aria-expanded", "false");
    input.removeAttribute("aria-activedescendant");
    input.value = optionOf(options, current)?.label ?? (current === undefined ? "" : String(current));
  };
  const pick = (/** @type {Option} */ option) => {
    current = option.value;
    close();
    input.select();
    onPick(option.value);
  };

  input.addEventListener("focus", () => input.select());
  input.addEventListener("click", () => (list.hidden ? open("") : close()));
  input.addEventListener("input", () => open(input.value));
  input.addEventListener("blur", close);
  // A press on the list must not take the focus, which would close it before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = offered[active]?.option;
    if (step && list.hidden) open("");
    else if (step) moveTo(Math.min(Math.max(active + step, 0), offered.length - 1));
    else if (event.key === "Enter" && !list.hidden && chosen) pick(chosen);
    else if (event.key === "Escape" && !list.hidden) close();
    else return;
    event.preventDefault();
  });
  const show = (/** @type {Value | undefined} */ value) => {
    const isNew = value !== current;
    current = value;
    if (list.hidden && isNew) close();
  };
  return { element: h("div", { class: "search" }, input, list), input, show };
}

/**
 * The options that have every word. Those whose labels start with what was typed come first.
 * @param {Option[]} options
 * @param {string} typed
 */
function matching(options, typed) {
  const words = typed.split(/\s+/).map(loose);
  const found = options.filter((own) =>
    words.every((word) => loose(`${own.label} ${own.value}`).includes(word)),
  );
  const rank = (/** @type {Option} */ own) =>
    Number(!loose(own.label).startsWith(loose(typed))) + Number(loose(own.label) !== loose(typed));
  return typed ? found.sort((a, b) => rank(a) - rank(b)) : found;
}

/**
 * @param {Option} option
 * @param {(option: Option) => void} pick
 */
function itemOf(option, pick) {
  const detail = option.detail && h("small", {}, option.detail);
  return h(
    "li",
    { id: newId(), role: "option", click: () => pick(option) },
    h("span", {}, option.label),
    detail,
  );
}
