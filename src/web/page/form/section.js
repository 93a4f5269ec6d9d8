// The frames that the form's parts share.

import { button, group, h, saying, stack } from "../dom.js";

/** @import {Child, Part} from "../dom.js" */
/** @import {Path} from "../types.js" */

/**
 * @param {string} title
 * @param {(Part | Child)[]} content
 */
export function section(title, ...content) {
  return group(h("section", { class: "stack" }), h("h2", {}, title), ...content);
}

/**
 * @param {string | (() => string)} title
 * @param {(Part | Child)[]} content
 */
export function folded(title, ...content) {
  const summary = saying(h("summary"), typeof title === "string" ? () => title : title);
  return group(h("details"), summary, stack(...content));
}

/**
 * One of a list's entries, which can be taken away.
 * @param {() => string} title
 * @param {Path} path
 * @param {() => unknown} remove
 * @param {(Part | Child)[]} content
 * @returns {Part}
 */
export function card(title, path, remove, ...content) {
  const remover = button("×", remove, { class: "icon", title: "Remove" });
  const head = group(h("div", { class: "card-head" }), saying(h("h3"), title), remover);
  const frame = h("div", { class: "card stack", "data-path": JSON.stringify(path) });
  const whole = group(frame, head, ...content);
  const update = () => {
    remover.setAttribute("aria-label", `Remove ${title()}`);
    whole.update();
  };
  return { element: frame, update };
}

/** @param {string} text */
export function hint(text) {
  return h("p", { class: "hint" }, text);
}
