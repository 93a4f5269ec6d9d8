// The scenarios that somebody has worked on. Opening another never replaces one of them.

import { keep, namesStartingWith, newKey, recall } from "./storage.js";

/** @import {Given, Need, Table, Task} from "../types.js" */

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} name What its file is called, without the extension.
 * @property {string} text
 * @property {Given[]} files Those that came with it.
 * @property {string} [title]
 * @property {{id: string, changed: number}} [entry] Where it is listed, and in which version.
 * @property {number} [changed] When it was last changed. One that never was is not listed.
 * @property {Link} [link] The link that it came from.
 * @property {Wording | "unread"} [wording] Present while it has words that somebody else wrote.
 */

/**
 * @typedef {object} Link
 * @property {string} version
 * @property {Need[]} needs
 * @property {number} digest That of the sender's figures.
 * @property {string} tab The one that gives them.
 * @property {Task} [task] It has one if it does more than run the scenario.
 */

/**
 * @typedef {object} Wording
 * @property {string} [settings] Those that the titles and claims were written for, as JSON. With none, they
 *   are taken to fit any.
 * @property {string[]} titles
 * @property {Table[]} claims
 */

const LISTED = "draft.";

/**
 * @param {string} name
 * @param {string} text
 * @param {{isWorded?: boolean, files?: Given[]}} [what] `isWorded` if its titles and claims are about its
 *   own settings.
 * @returns {Draft}
 */
export function newDraft(name, text, { isWorded = false, files = [] } = {}) {
  // A text box gives back only this kind of line ending.
  const lines = text.replaceAll("\r\n", "\n");
  // A report names the file in its command, where any other character could be more than text.
  const plain = name.replace(/[^\p{L}\p{N} _-]+/gu, "-").replace(/^[ -]+|[ -]+$/g, "") || "scenario";
  return {
    id: newKey(),
    name: plain,
    text: lines,
    files,
    wording: isWorded ? "unread" : undefined,
  };
}

/** @returns {Draft | null} */
export function draftOfThisTab() {
  return recall("tab", "draft", null);
}

/**
 * @param {Draft} draft
 * @returns {boolean} Whether the browser had room for it.
 */
export function keepDraft(draft) {
  const isListed = list(draft);
  return keep("tab", "draft", draft) && isListed;
}

/**
 * Two tabs may have one draft open. If the other has changed it, its version stays, and changes here get
 * an entry of their own.
 * @param {Draft} draft
 */
function list(draft) {
  const { changed, entry } = draft;
  if (changed === undefined) return true;
  const listed = entry && recall("browser", LISTED + entry.id, /** @type {Draft | null} */ (null));
  const isOvertaken = listed && listed.changed !== entry?.changed;
  if (isOvertaken && changed === entry?.changed) return true;
  const own = { id: entry && !isOvertaken ? entry.id : newKey(), changed };
  const hadRoom = keep("browser", LISTED + own.id, { ...draft, entry: own });
  if (hadRoom) draft.entry = own;
  return hadRoom;
}

/** @param {Draft} draft */
export function forgetDraft(draft) {
  keep("browser", LISTED + draft.entry?.id, undefined);
}

/** The latest comes first. */
export function listedDrafts() {
  /** @type {Draft[]} */
  const drafts = namesStartingWith(LISTED).flatMap((name) => recall("browser", name, []));
  return drafts.sort((a, b) => (b.changed ?? 0) - (a.changed ?? 0));
}
