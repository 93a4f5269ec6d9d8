// A window over the page, and a passing message.

import { button, h, newId } from "../dom.js";

/** @import {Child} from "../dom.js" */

const TIME_TO_READ = 3500;

/**
 * The browser keeps the focus inside it, closes it on Escape, and then gives the focus back.
 * @param {string} title
 * @param {Child[]} content
 */
export function dialog(title, ...content) {
  const heading = h("h2", { id: newId() }, title);
  const element = h("dialog", { "aria-labelledby": heading.id });
  element.addEventListener("close", () => element.remove());
  const close = button("×", () => element.close(), { class: "icon", "aria-label": "Close" });
  element.append(h("header", {}, heading, close), h("div", { class: "stack" }, ...content));
  document.body.append(element);
  element.showModal();
  /** @type {HTMLElement | null} */ (element.querySelector(".stack :is(input, select, textarea)"))?.focus();
  return element;
}

const message = h("p", { class: "toast", role: "status" });
let timer = 0;
document.body.append(message);

/** @param {string} text */
export function toast(text) {
  // An open dialog lies over all else, and hides it from a screen reader.
  (document.querySelector("dialog[open]") ?? document.body).append(message);
  message.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => message.replaceChildren(), TIME_TO_READ);
}
