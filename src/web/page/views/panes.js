// The form, the text and the results: side by side on a wide screen, and one at a time on a phone.

import { button, h } from "../dom.js";
import { keep, recall } from "../state/storage.js";

/** @typedef {"form" | "text" | "results"} Pane */

/** From this width in pixels there is room for the text without being asked. */
const WIDE = 1500;

/**
 * @param {HTMLElement} form
 * @param {HTMLElement} text
 * @param {HTMLElement} results
 */
export function panes(form, text, results) {
  /** @type {[Pane, string, HTMLElement][]} */
  const all = [
    ["form", "Form", form],
    ["text", "Text", text],
    ["results", "Results", results],
  ];
  const frames = all.map(([id, label, content]) =>
    h("section", { class: `pane ${id}-pane`, "aria-label": label, tabindex: -1 }, content),
  );
  const skip = button("Skip to the results", () => frames.at(-1)?.focus(), { class: "skip" });
  const element = h("main", {}, skip, ...frames);

  const showText = (/** @type {boolean} */ isShown) => {
    element.classList.toggle("with-text", isShown);
    textToggle.setAttribute("aria-pressed", String(isShown));
  };
  const toggle = () => {
    showText(!element.classList.contains("with-text"));
    keep("browser", "text", element.classList.contains("with-text"));
  };
  const textToggle = button("Show as text", toggle, { class: "text-toggle" });
  showText(recall("browser", "text", innerWidth >= WIDE));

  const show = (/** @type {Pane} */ pane) => {
    element.dataset.pane = pane;
    if (pane === "text") showText(true);
    switches.forEach((own, index) => own.setAttribute("aria-pressed", String(all[index]?.[0] === pane)));
  };
  const switches = all.map(([id, label]) => button(label, () => show(id)));
  const switcher = h("nav", { class: "switcher", "aria-label": "What to show" }, ...switches);
  const scrollToTop = () => frames.forEach((frame) => frame.scrollTo(0, 0));
  return { element, switcher, textToggle, show, scrollToTop };
}
