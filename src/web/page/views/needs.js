// The games, mods and saves that a scenario names, and finding the user's folder for one.

import { isNameless } from "../state/folders.js";
import { pickFolder } from "./folders.js";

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
  if (isNameless(path)) return Boolean(folder.mod_of);
  if (lastPart(folder.path) === lastPart(path)) return true;
  return need ? Boolean(folder.mod_of) && folder.name === need.name : Boolean(folder.install_of);
}

/**
 * @param {string} path
 * @param {Need[]} needs
 */
export function askForFolder(path, needs) {
  const need = needs.find((own) => own.path === path);
  return pickFolder({
    title: `Where is ${need ? nameOf(need, needs) : path}?`,
    help: "Choose that folder.",
    badge: "This one",
    suits: (own) => suits(own, path, need),
  });
}
