// The games, mods and saves that a scenario names, and finding the user's folder for one.

import { dialog, toast } from "../controls/dialog.js";
import { button, h } from "../dom.js";
import { gameOf } from "../form/options.js";
import { host } from "../host/host.js";
import { isNameless, lastPart, caselessName, namesFile } from "../state/folders.js";
import { pickFolder } from "./folders.js";

/** @import {Work} from "../state/work.js" */
/** @import {Folder, Gallery, Need} from "../types.js" */

/**
 * @typedef {object} AfterGiving What follows when a folder has been given.
 * @property {() => void} again
 * @property {(folder: string, path: string) => unknown} nameInstead Has the scenario name it in place of a
 *   path.
 */

/**
 * What the open scenario and its link name. On the site, a game that is to be found through Steam lies under
 * its own name.
 * @param {Work} work
 * @param {Gallery} gallery
 * @returns {Need[]}
 */
export function needsOf(work, gallery) {
  const ofLink = work.draft.link?.needs ?? [];
  const needs = ofLink.filter((need) => need.kind !== "game");
  const game = gameOf(gallery, work.text(["model"]))?.id;
  const add = (/** @type {Need} */ need) => needs.some((own) => own.path === need.path) || needs.push(need);
  const addFromSteam = (/** @type {Gallery["games"]} */ games) =>
    games.forEach(({ id, name }) => add({ kind: "game", name, path: name, game: id }));

  if (ofLink.some((need) => need.kind === "game")) addFromSteam(gallery.games);
  for (const { kind, path } of work.folders.filter((own) => !namesFile(own.path))) {
    const name = isNameless(path) ? `the ${kind} that the scenario calls “${path}”` : path;
    if (kind === "mod" || caselessName(path) !== "steam") add({ kind, name, path, game });
    else addFromSteam(gallery.games.filter(({ id }) => !game || id === game));
  }
  return needs;
}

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
  if (need?.kind === "game") return need.game ? folder.install_of === need.game : Boolean(folder.install_of);
  if (isNameless(path)) return Boolean(folder.mod_of);
  return (
    caselessName(folder.path) === caselessName(path) || (Boolean(folder.mod_of) && folder.name === need?.name)
  );
}

/**
 * Whether it could be unclear which of several folders is meant for which need.
 * @param {string[]} dropped Their names.
 * @param {Need[]} needs
 */
export function areConfusable(dropped, needs) {
  const hasTwins = (/** @type {unknown[]} */ all) => new Set(all).size < all.length;
  const mods = needs.flatMap(({ kind, path }) => (kind === "mod" && path) || []);
  const games = needs.filter(({ kind }) => kind === "game").map(({ game }) => game);
  const anyWouldDo = mods.length > 1 && mods.some(isNameless);
  return (
    dropped.length > 1 &&
    (anyWouldDo || [dropped.map(caselessName), mods.map(caselessName), games].some(hasTwins))
  );
}

/**
 * @param {Folder} folder
 * @param {Need[]} needs
 */
export function needsSuitedBy(folder, needs) {
  return needs.flatMap((need) =>
    need.path && suits(folder, need.path, need) ? { need, path: need.path } : [],
  );
}

/**
 * @param {Folder} folder
 * @param {string} path
 * @param {AfterGiving} after
 */
export function giveFor(folder, path, { again, nameInstead }) {
  if (isNameless(path)) return void nameInstead(folder.path, path);
  host.shelf?.standIn(path, folder.path);
  again();
}

/**
 * The results ask for one folder at a time, but a user may drop them in any order, or drop one again.
 * @param {Folder} folder
 * @param {Need[]} needs
 * @param {AfterGiving} after
 * @returns {boolean} Whether it suits any of them.
 */
export function meetNeed(folder, needs, after) {
  const name = lastPart(folder.path);
  const give = (/** @type {string} */ path) => {
    if (host.shelf?.holderOf(path)) toast(`This scenario now reads the new ${name}.`);
    giveFor(folder, path, after);
  };
  const suited = needsSuitedBy(folder, needs);
  if (suited.length <= 1) {
    for (const { path } of suited) give(path);
    return suited.length === 1;
  }
  const choices = suited.map(({ need, path }) =>
    button(nameOf(need, needs), () => {
      window.close();
      give(path);
    }),
  );
  const window = dialog(`Which is this ${name}?`, h("div", { class: "stack tight" }, ...choices));
  return true;
}

/**
 * Reports call a mod after its folder, so the scenario gets that name in place of a path such as `.`.
 * @param {Work} work
 * @param {string} path
 * @param {string} folder
 */
export function giveName(work, path, folder) {
  const isTaken = work.folders.some((own) => caselessName(own.path) === caselessName(folder));
  const name = isTaken ? folder : lastPart(folder);
  host.shelf?.lend(name, folder);
  return work.renameFolder(path, name);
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
