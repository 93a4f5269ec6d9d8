// The games, mods and saves that a scenario names, and finding the user's folder for one.

import { pickFolder } from "./folders.js";

/** @import {Shelf} from "../host/host.js" */
/** @import {Folder, Need} from "../types.js" */

/**
 * Two mods of one name are told apart by their sides of the comparison.
 * @param {Need} need
 * @param {Need[]} all
 */
export function nameOf(need, all) {
  const { name, side } = need;
  if (side === "earlier") return `${name}, in the earlier version`;
  if (side) return `${name}, for “${side.variant}”`;
  const twin = all.find((own) => own !== need && own.name === name);
  if (!twin) return name;
  return twin.side === "earlier" ? `${name}, in the later version` : `${name}, as ${need.path}`;
}

/**
 * A report may call a mod after its path, so no other mod may stand in for it.
 * @param {Folder} folder
 * @param {string} path
 * @param {Need} [need] What is known of that path.
 */
export function suits(folder, path, need) {
  const lastPart = (/** @type {string} */ own) => own.split(/[/\\]/).findLast(Boolean)?.toLowerCase();
  if (need?.kind === "game") return folder.install_of === need.game;
  if (lastPart(folder.path) === lastPart(path)) return true;
  return need ? Boolean(folder.mod_of) && folder.name === need.name : Boolean(folder.install_of);
}

/**
 * @param {Shelf} shelf
 * @param {string} path
 * @param {Need[]} needs
 * @returns {Promise<boolean>} Whether a folder now stands for the path.
 */
export async function askForFolder(shelf, path, needs) {
  const need = needs.find((own) => own.path === path);
  const folder = await pickFolder({
    title: `Where is ${need ? nameOf(need, needs) : path}?`,
    help: "Choose that folder.",
    badge: "This one",
    suits: (own) => suits(own, path, need),
  });
  if (folder) shelf.standIn(path, folder.path);
  return Boolean(folder);
}
