// Picking a folder of this computer.

import { dialog } from "../controls/dialog.js";
import { pickFiles } from "../controls/transfer.js";
import { button, fill, h } from "../dom.js";
import { host } from "../host/host.js";
import { keep, recall } from "../state/storage.js";
import { attempt, faultOf, problemBox } from "./problem.js";

/** @import {Shelf} from "../host/host.js" */
/** @import {Folder, Listing} from "../types.js" */

/**
 * @typedef {object} Wish
 * @property {string} title
 * @property {string} help How to find it.
 * @property {string} badge What a folder that suits is marked with.
 * @property {(folder: Folder) => boolean} suits
 * @property {string} [start]
 */

/** @type {Map<Element, (folder: Folder) => boolean>} */
const waiting = new Map();

/**
 * While an element is in the page, it is offered each folder that is dropped there.
 * @param {Element} element
 * @param {(folder: Folder) => boolean} take Says whether it has taken it.
 */
export function onDroppedFolder(element, take) {
  waiting.set(element, take);
}

/**
 * The latest to ask comes first.
 * @param {Folder} folder
 * @returns {boolean} Whether any has taken it.
 */
export function offerFolder(folder) {
  for (const element of waiting.keys()) if (!element.isConnected) waiting.delete(element);
  return [...waiting.values()].reverse().some((take) => take(folder));
}

/**
 * @param {Wish} wish
 * @returns {Promise<Folder | undefined>} The engine may read it from then on.
 */
export function pickFolder({ title, help, badge, suits, start }) {
  const path = h("input", { "aria-label": "The folder's path", spellcheck: "false", autocomplete: "off" });
  const list = h("ul", { class: "folders", "aria-label": "Folders", tabindex: -1 });
  const verdict = h("div", { role: "status" });
  /** @type {Folder | undefined} */
  let found;
  /** @type {Folder | undefined} */
  let chosen;
  let visits = 0;

  const show = (/** @type {Listing} */ { folder, install, parent, folders, drives }) => {
    found = [folder, install].find((own) => own && suits(own)) ?? undefined;
    path.value = folder.path;
    keep("tab", "folder", parent ?? folder.path);
    const entry = (/** @type {string} */ label, /** @type {string} */ target, isMeant = false) => {
      const open = () => visit(target).then(() => (found ? confirm : list).focus());
      return h(
        "li",
        {},
        h("button", { type: "button", click: open }, label, isMeant && h("span", { class: "badge" }, badge)),
      );
    };
    const above =
      parent === null ? drives.map((drive) => entry(drive, drive)) : [entry("↑ Up one folder", parent)];
    fill(list, ...above, ...folders.map((own) => entry(own.name, own.path, suits(own))));
    Object.assign(list, { scrollTop: 0, hidden: false });
    const text = found
      ? `This is it: ${found.name}.`
      : (host.shelf ? `${folder.name} is not it. ` : "") +
        `Open the folder that is marked “${badge}”, or one that leads to it.`;
    fill(verdict, h("p", { class: found ? "" : "hint" }, text));
  };
  const visit = async (/** @type {string | undefined} */ target) => {
    const own = (visits += 1);
    found = undefined;
    try {
      const listing = await host.browse(target);
      if (own === visits) show(listing);
    } catch (error) {
      const fault = faultOf(error);
      const advice = host.shelf ? fault.advice : ["check the path, or go there folder by folder"];
      if (own === visits) fill(verdict, problemBox({ ...fault, advice }));
    }
    confirm.disabled = !found;
  };
  const finish = attempt(async () => {
    chosen = found && (await host.choose(found.path));
    window.close();
  });
  const confirm = button("Choose this folder", finish, { class: "primary", disabled: true });
  /** A folder that is handed over needs no second click, unless the one that is meant lies inside it. */
  const enter = async (/** @type {string} */ target) => {
    await visit(target);
    if (found) await finish();
  };
  const forget = () => {
    [found, confirm.disabled] = [undefined, true];
    visits += 1;
  };

  const way = host.shelf ? handingOver(host.shelf, enter) : pathBox(path, visit, forget);
  const buttons = h(
    "div",
    { class: "row end" },
    button("Cancel", () => window.close()),
    confirm,
  );
  const lead = h("p", { class: "hint" }, host.shelf ? help : `${help} You can paste its path here.`);
  const window = dialog(title, lead, way, list, verdict, buttons);
  if (host.shelf) {
    list.hidden = true;
    way.querySelector("button")?.focus();
    onDroppedFolder(window, (folder) => Boolean(enter(folder.path)));
  } else {
    void visit(start ?? recall("tab", "folder", undefined)).then(
      () => document.activeElement === path && path.select(),
    );
  }
  return new Promise((resolve) => window.addEventListener("close", () => resolve(chosen)));
}

/**
 * @param {HTMLInputElement} path
 * @param {(target: string | undefined) => unknown} visit
 * @param {() => void} onTyping
 */
function pathBox(path, visit, onTyping) {
  // Explorer's "Copy as path" puts it in quotes.
  const visitTyped = () => visit(path.value.trim().replace(/^"(.*)"$/, "$1") || undefined);
  const form = h("form", { class: "row" }, path, h("button", {}, "Go"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    visitTyped();
  });
  path.addEventListener("input", (event) => {
    onTyping();
    if (event instanceof InputEvent && event.inputType === "insertFromPaste") visitTyped();
  });
  return form;
}

/**
 * @param {Shelf} shelf
 * @param {(path: string) => unknown} enter
 */
function handingOver(shelf, enter) {
  const pick = async () => {
    const files = await pickFiles({ webkitdirectory: true });
    if (files.length > 0) enter(shelf.addPicked(files));
  };
  return h(
    "div",
    { class: "drop" },
    h("p", {}, "Drop the folder here, and your edits to it are followed. Or:"),
    button("Browse…", pick, { class: "primary" }),
    h("p", { class: "hint" }, "Your browser may call this uploading, but no file leaves your computer."),
  );
}
