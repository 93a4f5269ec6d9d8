// What went wrong, and what to do about it.

import { dialog } from "../controls/dialog.js";
import { pickFiles } from "../controls/transfer.js";
import { button, h } from "../dom.js";
import { capitalised } from "../form/options.js";
import * as disk from "../host/disk.js";
import * as engine from "../host/engine.js";

/** @import {Child} from "../dom.js" */
/** @import {Fault, Given} from "../types.js" */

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

/**
 * The engine reads nothing unasked, whatever a scenario names. So this asks.
 * @param {string} path
 * @param {() => void} again
 * @param {(file: Given) => unknown} [useInstead]
 */
export function permissionBox(path, again, useInstead) {
  const allow = attempt(async () => {
    await disk.choose(path);
    again();
  });
  const give = attempt(async () => {
    const [file] = await pickFiles();
    if (file) useInstead?.((await engine.give(file)).given);
  });
  return h(
    "div",
    { class: "notice stack tight", role: "alert" },
    h("strong", {}, "May oddsmith read this?"),
    h("p", {}, h("code", {}, path)),
    h("p", {}, "It is needed here, and oddsmith reads only what you choose. Nothing leaves this computer."),
    h(
      "div",
      { class: "row" },
      button("Allow", allow, { class: "primary" }),
      useInstead && button("Pick the file myself…", give),
    ),
  );
}

/** @param {unknown} error */
export function complain(error) {
  if (!document.querySelector("dialog.complaint")) {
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
