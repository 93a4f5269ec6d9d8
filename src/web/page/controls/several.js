// Picking any number of names: boxes to tick for a few, and for many a list in the order of picking.

import { button, fill, h } from "../dom.js";
import { choice, loose, optionOf } from "./choice.js";

/** @import {Option} from "./choice.js" */
/** @import {Control, OnChange} from "./field.js" */
/** @import {Value} from "../types.js" */

const MOST_BOXES = 9;

/**
 * @param {Option[]} options
 * @param {OnChange} onChange
 * @returns {Control}
 */
export function several(options, onChange) {
  return (options.length > MOST_BOXES ? chips : boxes)(options, onChange);
}

/**
 * The names in a value, which may also be one name, or several with commas.
 * @param {Value | undefined} value
 */
function namesIn(value) {
  const names = Array.isArray(value) ? value.map(String) : String(value ?? "").split(",");
  return names.map((name) => name.trim()).filter((name) => name !== "");
}

/**
 * @param {Option[]} options
 * @param {OnChange} onChange
 * @returns {Control}
 */
function boxes(options, onChange) {
  const inputs = options.map(({ value }) => h("input", { type: "checkbox", value }));
  const labels = options.map(({ label }, index) => h("label", {}, inputs[index], label));
  const element = h("div", { class: "boxes", role: "group" }, ...labels);
  element.addEventListener("change", () => {
    const ticked = inputs.filter((input) => input.checked).map((input) => input.value);
    onChange(ticked.length === 0 ? "none" : ticked);
  });
  const show = (/** @type {Value | undefined} */ value) => {
    const names = namesIn(value).map(loose);
    for (const input of inputs) input.checked = names.includes("all") || names.includes(loose(input.value));
  };
  return { element, input: element, show };
}

/**
 * @param {Option[]} options
 * @param {OnChange} onChange
 * @returns {Control}
 */
function chips(options, onChange) {
  /** @type {string[]} */
  let picked = [];
  const list = h("ul", { class: "chips" });
  const change = (/** @type {string[]} */ names) => {
    picked = names;
    onChange(names.length > 0 ? names : undefined);
  };
  const adder = choice(
    options,
    (name) => {
      adder.show(undefined);
      if (!picked.includes(name)) change([...picked, name]);
    },
    { placeholder: "Add…" },
  );
  const chip = (/** @type {string} */ name) => {
    const label = optionOf(options, name)?.label ?? name;
    const remove = () => {
      adder.input.focus();
      change(picked.filter((own) => own !== name));
    };
    return h("li", {}, label, button("×", remove, { "aria-label": `Remove ${label}` }));
  };
  let shown = "";
  const show = (/** @type {Value | undefined} */ value) => {
    if (shown === JSON.stringify([value])) return;
    shown = JSON.stringify([value]);
    const names = namesIn(value);
    // A word such as "all" stands in place of a list.
    const isWord = typeof value === "string" && names.length === 1 && !optionOf(options, value);
    picked = isWord ? [] : names;
    fill(list, ...picked.map(chip), isWord && h("li", { class: "word" }, value));
  };
  return { element: h("div", { class: "stack tight" }, list, adder.element), input: adder.input, show };
}
