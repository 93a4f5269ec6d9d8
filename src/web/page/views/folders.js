// Picking a folder of this computer.

import { dialog } from "../controls/dialog.js";
import { button, fill, h } from "../dom.js";
import * as disk from "../host/disk.js";
import { keep, recall } from "../state/storage.js";
import { attempt, faultOf, problemBox } from "./problem.js";

/** @import {Folder, Listing} from "../types.js" */

/**
 * @typedef {object} Wish
 * @property {string} title
 * @property {string} help How to find it.
 * @property {string} badge What a folder that suits is marked with.
 * @property {(folder: Folder) => boolean} suits
 * @property {string} [start]
 */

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
    list.scrollTop = 0;
    const text = found
      ? `This is it: ${found.name}.`
      : `Open the folder that is marked “${badge}”, or one that leads to it.`;
    fill(verdict, h("p", { class: found ? "" : "hint" }, text));
  };
  const visit = async (/** @type {string | undefined} */ target) => {
    const own = (visits += 1);
    found = undefined;
    try {
      const listing = await disk.browse(target);
      if (own === visits) show(listing);
    } catch (error) {
      if (own === visits)
        fill(
          verdict,
          problemBox({ ...faultOf(error), advice: ["check the path, or go there folder by folder"] }),
        );
    }
    confirm.disabled = !found;
  };
  // Explorer's "Copy as path" puts it in quotes.
  const visitTyped = () => visit(path.value.trim().replace(/^"(.*)"$/, "$1") || undefined);
  const confirm = button(
    "Choose this folder",
    attempt(async () => {
      chosen = found && (await disk.choose(found.path));
      window.close();
    }),
    { class: "primary", disabled: true },
  );
  const go = h("form", { class: "row" }, path, h("button", {}, "Go"));
  go.addEventListener("submit", (event) => {
    event.preventDefault();
    void visitTyped();
  });
  path.addEventListener("input", (event) => {
    [found, confirm.disabled] = [undefined, true];
    visits += 1;
    if (event instanceof InputEvent && event.inputType === "insertFromPaste") void visitTyped();
  });
  const buttons = h(
    "div",
    { class: "row end" },
    button("Cancel", () => window.close()),
    confirm,
  );
  const window = dialog(
    title,
    h("p", { class: "hint" }, `${help} You can paste its path here.`),
    go,
    list,
    verdict,
    buttons,
  );
  void visit(start ?? recall("tab", "folder", undefined)).then(
    () => document.activeElement === path && path.select(),
  );
  return new Promise((resolve) => window.addEventListener("close", () => resolve(chosen)));
}
