// What went wrong, and what to do about it.

import { dialog } from "../controls/dialog.js";
import { h } from "../dom.js";
import { capitalised } from "../form/options.js";
import * as engine from "../host/engine.js";

/** @import {Child} from "../dom.js" */
/** @import {Fault} from "../types.js" */

/**
 * Anything but the host's own refusal is a fault of the page, and is thrown on.
 * @param {unknown} error
 */
export function faultOf(error) {
  if (error instanceof engine.Failure) return error.fault;
  throw error;
}

/**
 * One of the engine's messages, in which backticks stand around code.
 * @param {string} text
 */
export function sentence(text) {
  const whole = capitalised(text) + (/[.?!]$/.test(text) ? "" : ".");
  return whole.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
}

/**
 * @param {Fault} fault
 * @param {Child[]} remedies
 */
export function problemBox({ message, advice, warnings = [], location }, ...remedies) {
  const isElsewhere = location && !["scenario", "command line"].includes(location.source);
  return h(
    "div",
    { class: "problem stack tight", role: "alert" },
    h("strong", {}, ...sentence(message)),
    isElsewhere && h("p", {}, `It is in line ${location.line} of ${location.source}.`),
    ...advice.map((text) => h("p", {}, ...sentence(text))),
    ...warnings.map(({ text }) => h("p", { class: "hint" }, ...sentence(text))),
    h("div", { class: "row" }, ...remedies),
  );
}

/** @param {unknown} error */
export function complain(error) {
  // One that was closed stays in the page until the next frame.
  if (!document.querySelector("dialog.complaint[open]")) {
    dialog("That did not work", problemBox(faultOf(error))).classList.add("complaint");
  }
}

/**
 * An action that says so if the host refuses it.
 * @template {unknown[]} Arguments
 * @param {(...all: Arguments) => Promise<unknown>} action
 * @returns {(...all: Arguments) => Promise<unknown>}
 */
export function attempt(action) {
  return (...all) => action(...all).catch(complain);
}
