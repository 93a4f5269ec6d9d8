// The paths in a scenario: which of them name games and mods, and what can be told from their spelling.

import { plainPath } from "../worker/paths.js";

/** @import {Path, Table} from "../types.js" */

/**
 * @param {Table} scenario
 * @returns {{kind: "game" | "mod", key: Path, path: string}[]}
 */
export function foldersIn(scenario) {
  const variants = /** @type {Table[]} */ (Array.isArray(scenario.variant) ? scenario.variant : []);
  return [...ownFolders(scenario, []), ...variants.flatMap((own, at) => ownFolders(own, ["variant", at]))];
}

/**
 * @param {Table} table
 * @param {Path} above Its own key.
 */
function ownFolders(table, above) {
  /** @type {(kind: "game" | "mod", name: string) => ReturnType<typeof foldersIn>} */
  const under = (kind, name) => {
    const paths = [table[name]].flat().filter((path) => typeof path === "string");
    return paths.map((path) => ({ kind, key: [...above, name], path }));
  };
  return [...under("game", "game"), ...under("mod", "mods")];
}

/**
 * Whether it starts at the scenario's own folder, on any system.
 * @param {string} path
 */
export function isRelative(path) {
  return !/^([a-z]:)?[/\\]/i.test(path);
}

/**
 * Whether it is such as `.` or `../..`, which do not say what their folder is called.
 * @param {string} path
 */
export function isNameless(path) {
  return /(^|\/)\.\.$|^$/.test(plainPath(path.replaceAll("\\", "/")));
}

/**
 * Whether it ends as the files do that the engine reads. RimWorld's list of mods is one, though it stands
 * among folders.
 * @param {string} path
 */
export function namesFile(path) {
  return /\.(toml|[ct]sv|txt|xml|rws|gz)$/i.test(path);
}

/** @param {string} path */
export function lastPart(path) {
  return path.split(/[/\\]/).findLast(Boolean) ?? "";
}

/**
 * A path's last part, for comparing as Windows does.
 * @param {string} path
 */
export function caselessName(path) {
  return lastPart(path).toLowerCase();
}
