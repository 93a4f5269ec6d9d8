// The user's files as the engine sees them. Each is read from the disk only when the engine opens it.

import { locate, plainPath } from "./paths.js";

/** @import {Mount} from "./paths.js" */

/** @typedef {Map<string, File | null>} Contents Files by their paths. One that is null cannot be read. */

/**
 * @typedef {object} Delivery What a request may read.
 * @property {Mount[]} mounts
 * @property {[number, Contents][]} trees Those that this worker does not have yet as they now are.
 * @property {{name: string, file: File, version: number}[]} loose The files that came with its scenario.
 */

/** Times of modification stay below this, so a tree's number can stand above them in a version. */
const ABOVE_TIMES = 2 ** 42;

export class Files {
  /** Whether the engine has read from a folder, and so may have a game in memory. */
  hasReadFolder = false;
  /** @type {Map<number, {contents: Contents, folders: Map<string, Set<string>>}>} */
  #trees = new Map();
  /** @type {Omit<Delivery, "trees">} */
  #given = { mounts: [], loose: [] };

  /** @param {Delivery} delivery */
  take({ trees, ...given }) {
    this.#given = given;
    for (const [number, contents] of trees)
      this.#trees.set(number, { contents, folders: foldersOf(contents) });
  }

  /**
   * @param {string} path
   * @returns {{file: {size: number, version: number}} | {folder: string[]} | "absent" | "unpicked"}
   */
  look(path) {
    const found = this.#find(path);
    if (typeof found === "string") return found;
    if ("names" in found) return { folder: [...found.names] };
    // A size of zero would pass for an empty file, where reading must fail.
    return { file: { size: found.file?.size ?? 1, version: found.version } };
  }

  /** @param {{path: string, from: number, most: number}} piece */
  read({ path, from, most }) {
    const found = this.#find(path);
    if (typeof found === "string" || "names" in found || !found.file) return new Uint8Array();
    this.hasReadFolder ||= found.isInFolder;
    try {
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(found.file.slice(from, from + most)));
    } catch {
      return new Uint8Array();
    }
  }

  /**
   * @param {string} path
   * @returns {{file: File | null, version: number, isInFolder: boolean} | {names: Set<string>} | "absent"
   *   | "unpicked"}
   */
  #find(path) {
    const loose = this.#given.loose.findLast((own) => plainPath(own.name) === plainPath(path));
    if (loose) return { ...loose, isInFolder: false };
    const place = locate(this.#given.mounts, path);
    const tree = place && this.#trees.get(place.mount.tree);
    if (!place || !tree) return "unpicked";
    const [file, names] = [tree.contents.get(place.inTree), tree.folders.get(place.inTree)];
    if (file === undefined) return names ? { names } : "absent";
    const version = place.mount.tree * ABOVE_TIMES + Math.max(0, file?.lastModified ?? 0);
    return { file, version, isInFolder: true };
  }
}

/**
 * The names in each folder that holds any of these files.
 * @param {Contents} contents
 */
function foldersOf(contents) {
  /** @type {Map<string, Set<string>>} */
  const folders = new Map([["", new Set()]]);
  for (const path of contents.keys()) {
    let folder = "";
    for (const name of path.split("/")) {
      folders.set(folder, (folders.get(folder) ?? new Set()).add(name));
      folder = folder ? `${folder}/${name}` : name;
    }
  }
  return folders;
}
