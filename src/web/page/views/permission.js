// Asking for a file or a folder that a task names. The engine reads nothing unasked.

import { pickFiles } from "../controls/transfer.js";
import { button, h } from "../dom.js";
import * as engine from "../host/engine.js";
import { host } from "../host/host.js";
import { isNameless, caselessName, namesFile } from "../state/folders.js";
import { onDroppedFolder } from "./folders.js";
import { askForFolder, giveFor, nameOf, needsSuitedBy, suits } from "./needs.js";
import { attempt } from "./problem.js";

/** @import {Shelf} from "../host/host.js" */
/** @import {Given, Need} from "../types.js" */

/**
 * @typedef {object} Remedies
 * @property {() => void} again
 * @property {(file: Given) => unknown} [useInstead]
 * @property {import("./needs.js").AfterGiving["nameInstead"]} nameInstead
 * @property {Need[]} [needs] What is known of the task's paths.
 */

/**
 * @param {string} path
 * @param {Remedies} remedies
 */
export function permissionBox(path, remedies) {
  if (host.shelf) return handingBox(path, remedies, host.shelf);
  const allow = attempt(async () => {
    await host.choose(path);
    remedies.again();
  });
  return box(
    "May oddsmith read this?",
    path,
    "It is needed here, and oddsmith reads only what you choose. Nothing leaves this computer.",
    button("Allow", allow, { class: "primary" }),
    fileButton("Pick the file myself…", remedies),
  );
}

/**
 * A page cannot open a path, so the user hands over what it stands for.
 * @param {string} denied
 * @param {Remedies} remedies
 * @param {Shelf} shelf
 */
function handingBox(denied, remedies, shelf) {
  const holder = shelf.holderOf(denied);
  const path = holder ?? denied;
  const { needs = [] } = remedies;
  const need = needs.find((own) => own.path === path);
  const isFile = need ? need.kind === "save" : !holder && namesFile(path);
  if (isFile) {
    const why = "It is read here in your browser, and goes nowhere.";
    return box("This needs a file", path, why, fileButton("Choose the file…", remedies, "primary"));
  }

  const choose = attempt(async () => {
    const folder = await askForFolder(path, needs);
    if (folder) giveFor(folder, path, remedies);
  });
  const why = holder
    ? "A browser cannot follow edits in a folder that was chosen. It can in one that you drop on this page."
    : "Choose it, or drop it on this page. It is read here in your browser, and goes nowhere." +
      (isNameless(path) ? ` Its name will replace “${path}” in the scenario's text.` : "");
  const element = box(
    holder ? "This folder has changed" : "This needs a folder",
    need ? nameOf(need, needs) : path,
    why,
    button("Choose the folder…", choose, { class: "primary" }),
    !holder && !need && fileButton("It is a file…", remedies),
  );
  onDroppedFolder(element, (folder) => {
    // A folder of another name may suit, but not without a question while a path of that name is waiting.
    const isNamesake = (/** @type {string} */ own) => caselessName(own) === caselessName(folder.path);
    const waiting = needsSuitedBy(folder, needs).filter((own) => !shelf.holderOf(own.path));
    const hasRival = waiting.some((own) => isNamesake(own.path));
    if (!suits(folder, path, need) || (hasRival && !isNamesake(path))) return false;
    giveFor(folder, path, remedies);
    return true;
  });
  return element;
}

/**
 * @param {string} label
 * @param {Remedies} remedies
 * @param {string} [style]
 */
function fileButton(label, { useInstead }, style) {
  const give = attempt(async () => {
    const [file] = await pickFiles();
    if (file) useInstead?.((await engine.give(file)).given);
  });
  return useInstead && button(label, give, { class: style });
}

/**
 * @param {string} title
 * @param {string} name
 * @param {string} why
 * @param {import("../dom.js").Child[]} buttons
 */
function box(title, name, why, ...buttons) {
  return h(
    "div",
    { class: "notice stack tight", role: "alert" },
    h("strong", {}, title),
    h("p", {}, h("code", {}, name)),
    h("p", {}, why),
    h("div", { class: "row" }, ...buttons),
  );
}
