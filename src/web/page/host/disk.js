// The folders of the computer that the program runs on. The engine reads only those that are chosen.

import { post, secret } from "./http.js";

/** @import {Folder, Listing, Saved} from "../types.js" */

/** It tells one start of the program from another. */
export const launch = secret.slice(0, 6);

/**
 * @template Reply
 * @param {Record<string, unknown>} request
 * @returns {Promise<Reply>}
 */
function call(request) {
  return post("local", JSON.stringify(request));
}

/** @returns {Promise<Saved | null>} The scenario that the command line named. */
export function opening() {
  return call({ call: "opening" });
}

/**
 * @param {string} [path]
 * @returns {Promise<Listing>}
 */
export function browse(path) {
  return call({ call: "browse", path });
}

/**
 * @param {string} game
 * @returns {Promise<Folder | null>}
 */
export function findThroughSteam(game) {
  return call({ call: "steam", game });
}

/**
 * @param {string} game
 * @param {string} install
 * @returns {Promise<Folder[]>}
 */
export function installedMods(game, install) {
  return call({ call: "mods", game, install });
}

/**
 * @param {string} path
 * @returns {Promise<Folder>}
 */
export function choose(path) {
  return call({ call: "choose", path });
}
