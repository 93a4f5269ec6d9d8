// Building a condition by picking, with no expression to type.

import { choice, menu, optionOf } from "../controls/choice.js";
import { button, fill, h } from "../dom.js";
import { columnOptions, isNumber, valuesOf } from "./options.js";
import { RELATIONS, joined, quoted } from "./phrases.js";

/** @import {Phrase, Test} from "./phrases.js" */
/** @import {Column, Model} from "../types.js" */

/**
 * @typedef {object} Conditions
 * @property {HTMLElement} element
 * @property {() => boolean} isEmpty
 * @property {() => Phrase | undefined} read `undefined` while it is empty or a row lacks something.
 */

const PLAIN_NUMBER = /^-?\d+(\.\d+)?%?$/;

/**
 * A menu that starts at its first option, and has a value at all times.
 * @template {string} T
 * @param {string} label
 * @param {[T, string][]} entries
 * @param {() => void} onChange
 */
export function setting(label, entries, onChange) {
  const control = menu(
    entries.map(([value, words]) => ({ value, label: words })),
    onChange,
    { label },
  );
  control.show(entries[0]?.[0]);
  const select = /** @type {HTMLSelectElement} */ (control.input);
  return { element: select, read: () => /** @type {T} */ (select.value) };
}

/**
 * @param {Model} model
 * @param {{isGroup: boolean, rows: number, adds: string}} how `adds` is the button for the first row.
 * @param {() => void} onChange
 * @returns {Conditions}
 */
export function conditions(model, { isGroup, rows: firstRows, adds }, onChange) {
  /** @type {Map<HTMLElement, () => Test | undefined>} */
  const rows = new Map();
  const list = h("div", { class: "stack tight" });
  const link = setting(
    "How the conditions combine",
    [
      ["and", "All of these"],
      ["or", "Any of these"],
    ],
    onChange,
  );
  const members = setting(
    "Which members of the group",
    [
      ["any", "For at least one of the group"],
      ["all", "For each of the group"],
    ],
    onChange,
  );
  const adder = button("", () => add().querySelector("input, select")?.focus(), { class: "link" });
  const changed = () => {
    link.element.hidden = rows.size < 2;
    members.element.hidden = !isGroup || rows.size === 0;
    adder.textContent = rows.size > 0 ? "+ Add a condition" : adds;
    onChange();
  };
  const add = () => {
    const { element, read } = row(model, onChange);
    const remove = () => {
      rows.delete(element);
      element.remove();
      adder.focus();
      changed();
    };
    element.append(button("×", remove, { class: "icon", "aria-label": "Remove this condition" }));
    rows.set(element, read);
    list.append(element);
    changed();
    return /** @type {{querySelector: (selector: string) => HTMLElement | null}} */ (element);
  };
  // The caller can be told of changes only once it has what this returns.
  queueMicrotask(() => (firstRows > 0 ? add() : changed()));
  const read = () => {
    const tests = [...rows.values()].flatMap((own) => own() ?? []);
    const isWhole = rows.size > 0 && tests.length === rows.size;
    return isWhole ? joined(tests, link.read(), isGroup ? members.read() : undefined) : undefined;
  };
  const head = h("div", { class: "row" }, members.element, link.element);
  return {
    element: h("div", { class: "stack tight" }, head, list, adder),
    isEmpty: () => rows.size === 0,
    read,
  };
}

/**
 * @param {Model} model
 * @param {() => void} onChange
 */
function row(model, onChange) {
  /** @type {() => Test | undefined} */
  let read = () => undefined;
  const rest = h("div", { class: "rest" });
  // People look for "tough" before they think of "trait".
  const shortcuts = model.columns.flatMap((column) =>
    valuesOf(column).map(({ value, label }) => {
      return { value: `${column.name} ${value}`, label, detail: column.about, column, name: value };
    }),
  );
  const pick = (/** @type {string} */ name) => {
    const shortcut = shortcuts.find((own) => own.value === name);
    const column = shortcut?.column ?? model.columns.find((own) => own.name === name);
    if (column) read = testOf(column, rest, onChange, shortcut?.name);
    subject.show(column?.name);
    onChange();
  };
  const subject = choice(columnOptions(model), pick, {
    label: "What to test",
    placeholder: "Choose what to test…",
    shortcuts,
  });
  return { element: h("div", { class: "condition" }, subject.element, rest), read: () => read() };
}

/**
 * Fills `holder` with the relation and the value that suit a column.
 * @param {Column} column
 * @param {HTMLElement} holder
 * @param {() => void} onChange
 * @param {string} [first] The value to start with.
 * @returns {() => Test | undefined}
 */
function testOf(column, holder, onChange, first) {
  const relations = RELATIONS[column.type];
  const relation = setting(
    "How it compares",
    relations.map(({ words }) => [words, words]),
    onChange,
  );
  /** @type {Phrase | undefined} */
  let value = column.type === "condition" ? { code: "", words: "" } : undefined;
  const names = valuesOf(column);
  const pick = (/** @type {string} */ name) => {
    value = { code: quoted(name), words: optionOf(names, name)?.label ?? name };
    onChange();
  };
  const number = h("input", { "aria-label": "Value", placeholder: "A number", autocomplete: "off" });
  number.addEventListener("input", () => {
    const text = number.value.trim();
    value = PLAIN_NUMBER.test(text) ? { code: text, words: text } : undefined;
    number.setAttribute("aria-invalid", String(!value && text !== ""));
    onChange();
  });
  const named = column.values && choice(names, pick, { label: "Value" });
  named?.show(first);
  if (first !== undefined) pick(first);
  fill(holder, relation.element, isNumber(column) ? number : named?.element);
  return () => {
    const chosen = relations.find(({ words }) => words === relation.read());
    if (!value || !chosen) return undefined;
    const words = `${column.about} ${chosen.words} ${value.words}`.trim();
    return { code: chosen.code(column.name, value.code), words, isOfGroup: Boolean(column.is_of_group) };
  };
}
