// Typing a number, or sliding to one. Whatever is not plainly a number goes to the engine as it was
// typed, which reads it as an expression or says what is wrong with it.

import { h } from "../dom.js";
import { politely } from "./field.js";

/** @import {Control, OnChange} from "./field.js" */
/** @import {Value} from "../types.js" */

/**
 * @typedef {object} Scale
 * @property {string | null} [unit]
 * @property {boolean} [isShare] Whether 1 is shown as 100%.
 * @property {boolean} [isWhole]
 * @property {[number, number] | null} [slider]
 * @property {string} [placeholder]
 * @property {string} [label] For a screen reader, where it has no label of its own.
 */

/** While a slider is dragged, each value gets so many milliseconds for its rough answer. */
const TIME_FOR_A_VALUE = 120;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** @param {number} number */
function withoutNoise(number) {
  return Number(number.toPrecision(12));
}

/**
 * @param {string} text
 * @param {Scale} [scale]
 * @returns {string | number | undefined}
 */
export function typed(text, { unit, isShare } = {}) {
  const whole = text.trim();
  const digits = unit === "%" ? whole.replace(/\s*%$/, "") : whole;
  const number = NUMBER.test(digits) ? Number(digits) : NaN;
  if (!(Math.abs(number) <= Number.MAX_SAFE_INTEGER)) return whole || undefined;
  return isShare ? withoutNoise(number / 100) : number;
}

/**
 * @param {Value | null | undefined} value
 * @param {Scale} [scale]
 * @returns {string}
 */
export function written(value, { isShare } = {}) {
  if (typeof value === "number") return String(isShare ? withoutNoise(value * 100) : value);
  if (typeof value === "object" && value !== null) return JSON.stringify(value);
  const text = String(value ?? "");
  if (!isShare) return text;
  // In quotes, "0.5" is still a half.
  return NUMBER.test(text.trim()) ? written(Number(text), { isShare }) : text.replace(/^([\d.]+)%$/, "$1");
}

/**
 * @param {OnChange} onChange
 * @param {Scale} [scale]
 * @returns {Control & {input: HTMLInputElement}}
 */
export function numberBox(onChange, scale = {}) {
  const { unit, placeholder, label } = scale;
  const input = h("input", { placeholder, "aria-label": label, autocomplete: "off", spellcheck: "false" });
  const showText = politely(input);
  input.addEventListener("input", () => onChange(typed(input.value, scale)));
  const slider = sliderFor(scale, input, onChange);
  const box = h("span", { class: "with-unit" }, input, unit && h("span", {}, unit));
  const show = (/** @type {Value | undefined} */ value) => {
    if (slider?.matches(":active")) return;
    const text = written(value, scale);
    showText(text);
    slider?.classList.toggle("unset", !NUMBER.test(text));
    if (slider) slider.value = NUMBER.test(text) ? text : slider.min;
  };
  return { element: h("div", { class: "number" }, slider, box), input, show };
}

/**
 * @param {Scale} scale
 * @param {HTMLInputElement} input
 * @param {OnChange} onChange
 */
function sliderFor(scale, input, onChange) {
  if (!scale.slider) return undefined;
  const [low = 0, high = 1] = scale.slider.map((end) => Number(written(end, scale)));
  const step = scale.isWhole ? 1 : 10 ** Math.floor(Math.log10((high - low) / 40));
  const min = withoutNoise(Math.ceil(low / step) * step);
  const slider = h("input", { type: "range", min, max: high, step });
  let [sent, timer] = [-Infinity, 0];
  const send = () => {
    sent = performance.now();
    onChange(typed(slider.value, scale));
  };
  slider.addEventListener("input", () => {
    input.value = slider.value;
    slider.classList.remove("unset");
    slider.setAttribute("aria-valuetext", `${slider.value} ${scale.unit ?? ""}`);
    clearTimeout(timer);
    const wait = sent + TIME_FOR_A_VALUE - performance.now();
    if (wait > 0) timer = setTimeout(send, wait);
    else send();
  });
  return slider;
}

/**
 * Several numbers in one box. A comma parts them only with a space after it, since `1,5` may be one.
 * @param {OnChange} onChange
 * @param {string} placeholder
 * @returns {Control}
 */
export function numbersBox(onChange, placeholder) {
  const input = h("input", { placeholder, autocomplete: "off", spellcheck: "false" });
  const showText = politely(input);
  input.addEventListener("input", () => {
    const numbers = input.value.split(/,?\s+(?:to\s+)?|;|,$/).flatMap((piece) => typed(piece) ?? []);
    onChange(numbers.length > 0 ? numbers : undefined);
  });
  return { element: input, input, show: (value) => showText([value ?? []].flat().join(", ")) };
}
