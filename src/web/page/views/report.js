// Showing what the engine has drawn, and acting on the buttons in it.

import { copy, downloadFile } from "../controls/transfer.js";
import { h } from "../dom.js";
import * as engine from "../host/engine.js";
import { attempt } from "./problem.js";

/** @import {Answer, Given, Saved} from "../types.js" */

/**
 * @typedef {object} Shown
 * @property {Answer} answer
 * @property {Saved} [saved]
 * @property {Given[]} [files]
 * @property {(fields: Record<string, unknown>) => void} [explain] Takes fields of the task `explain`.
 */

/** @param {() => Shown | undefined} shown The final answer, while that is what it shows. */
export function reportView(shown) {
  const element = h("article", { class: "report" });

  const act = attempt(async (/** @type {HTMLElement} */ pressed) => {
    const own = shown();
    const story =
      "story" in pressed.dataset ? pressed.parentElement?.querySelector("option:checked") : pressed;
    const {
      copy: text,
      file,
      run,
      sample,
    } = { .../** @type {HTMLElement} */ (story)?.dataset, ...pressed.dataset };
    if (!own) return;
    if (text !== undefined) await copy(text);
    if (file) downloadFile((await engine.exportFile(own.answer, own.saved, { file })).file);
    if (run && sample) own.explain?.({ ...JSON.parse(run), sample: JSON.parse(sample) });
  });
  element.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) void act(target);
  });

  /** @type {Map<string, boolean>} What the reader has opened or closed stays so as answers sharpen. */
  const folds = new Map();
  const eachFold = (/** @type {(fold: HTMLDetailsElement, key: string) => void} */ visit) =>
    element
      .querySelectorAll("details")
      .forEach((fold, index) => visit(fold, `${index} ${fold.firstChild?.textContent}`));

  /**
   * This is the page's only markup from a string. The engine's templates escape all that comes from a
   * scenario or a mod, and the content security policy would not run a script in it.
   * @param {string} html
   */
  const draw = (html) => {
    if (html === "") folds.clear();
    else eachFold((fold, key) => folds.set(key, fold.open));
    element.innerHTML = html;
    eachFold((fold, key) => (fold.open = folds.get(key) ?? fold.open));
    for (const link of element.querySelectorAll("a"))
      Object.assign(link, { target: "_blank", rel: "noreferrer" });
    // A keyboard can then scroll what is wider than the page.
    for (const wide of element.querySelectorAll(".scroll, pre")) wide.setAttribute("tabindex", "0");
    for (const way of element.querySelectorAll("[data-story], button[data-run]")) {
      way.parentElement?.toggleAttribute("hidden", !shown()?.explain);
    }
  };
  return { element, draw };
}
