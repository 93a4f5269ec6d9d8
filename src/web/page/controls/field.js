// A control with its label and its hint, and the plain kinds of control.

import { h, newId } from "../dom.js";

/** @import {Child, Part} from "../dom.js" */
/** @import {Path, Value} from "../types.js" */

/**
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {HTMLElement} input What the label names: one input, or a group of them.
 * @property {(value: Value | undefined) => void} show
 */

/** @typedef {(value: Value | undefined) => unknown} OnChange `undefined` is no value at all. */

/**
 * @param {string} label
 * @param {Control} control
 * @param {() => Value | undefined} read
 * @param {{hint?: string, path?: Path, aside?: Child}} [more] With a `path`, a fault there shows here.
 * @returns {Part}
 */
export function field(label, control, read, { hint, path, aside } = {}) {
  const { input } = control;
  const name = h("label", { id: newId(), for: (input.id ||= newId()) }, label);
  const below = hint ? h("p", { id: newId(), class: "hint" }, hint) : undefined;
  for (const own of new Set([input, ...control.element.querySelectorAll("[type=range]")])) {
    own.setAttribute("aria-labelledby", name.id);
    if (below) own.setAttribute("aria-describedby", below.id);
  }
  const isBox = input.matches("[type=checkbox]");
  const element = h(
    "div",
    { class: "field", "data-path": path && JSON.stringify(path) },
    h("div", { class: "field-head" }, isBox && input, name, aside),
    !isBox && control.element,
    below,
  );
  return { element, update: () => control.show(read()) };
}

/**
 * Shows a text in a box, unless somebody is typing there. It then waits until they have left.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 */
export function politely(input) {
  /** @type {string | undefined} */
  let waiting;
  let isTyping = false;
  input.addEventListener("input", () => {
    [isTyping, waiting] = [true, undefined];
  });
  input.addEventListener("blur", () => {
    input.value = waiting ?? input.value;
    [isTyping, waiting] = [false, undefined];
  });
  return (/** @type {string} */ text) => {
    if (isTyping) waiting = text;
    else input.value = text;
  };
}

/**
 * @param {OnChange} onChange
 * @param {{placeholder?: string, lines?: number, isCode?: boolean}} [look]
 * @returns {Control & {input: HTMLInputElement | HTMLTextAreaElement}}
 */
export function textBox(onChange, { placeholder, lines, isCode = false } = {}) {
  const attributes = { placeholder, class: isCode && "code", spellcheck: "false", autocomplete: "off" };
  const input = lines ? h("textarea", { rows: lines, ...attributes }) : h("input", attributes);
  const show = politely(input);
  input.addEventListener("input", () => onChange(input.value.trim() === "" ? undefined : input.value));
  return { element: input, input, show: (value) => show(value === undefined ? "" : String(value)) };
}

/**
 * @param {(isOn: boolean) => unknown} onChange
 * @returns {Control}
 */
export function checkBox(onChange) {
  const input = h("input", { type: "checkbox" });
  input.addEventListener("change", () => onChange(input.checked));
  const show = (/** @type {Value | undefined} */ value) => {
    input.checked = /^(true|yes|on|1)$/i.test(String(value).trim());
  };
  return { element: input, input, show };
}

/**
 * @param {{value: string, label: string, detail?: string}[]} options
 * @param {(value: string) => unknown} onChange
 * @returns {Control}
 */
export function radios(options, onChange) {
  const name = newId();
  const inputs = options.map(({ value }) =>
    h("input", { type: "radio", name, value, change: () => onChange(value) }),
  );
  const labels = options.map(({ label, detail }, index) =>
    h("label", { class: "radio" }, inputs[index], h("span", {}, label, detail && h("small", {}, detail))),
  );
  const element = h("div", { class: "radios", role: "radiogroup" }, ...labels);
  const show = (/** @type {Value | undefined} */ value) => {
    for (const input of inputs) input.checked = input.value === value;
  };
  return { element, input: element, show };
}
