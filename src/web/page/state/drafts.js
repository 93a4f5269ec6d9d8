// The scenarios that somebody has worked on. Opening another never replaces one of them.

import { keep, namesStartingWith, recall } from "./storage.js";

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} name What its file is called, without the extension.
 * @property {string} text
 * @property {string} [title]
 * @property {number} [changed] When it was last changed. One that never was is not listed.
 * @property {Wording | "unread"} [wording] Present while it has words that somebody else wrote.
 */

/**
 * @typedef {object} Wording
 * @property {string} settings Those that the titles and claims were written for, as JSON.
 * @property {string[]} titles
 * @property {string[]} claims Each as JSON.
 */

const LISTED = "draft.";

/**
 * @param {string} name
 * @param {string} text
 * @param {{isWorded?: boolean}} [what] Whether its titles and claims are about its own settings.
 * @returns {Draft}
 */
export function newDraft(name, text, { isWorded = false } = {}) {
  // A text box gives back only this kind of line ending.
  const lines = text.replaceAll("\r\n", "\n");
  // A report names the file in its command, where any other character could be more than text.
  const plain = name.replace(/[^\p{L}\p{N} _-]+/gu, "-").replace(/^[ -]+|[ -]+$/g, "") || "scenario";
  return { id: crypto.randomUUID(), name: plain, text: lines, wording: isWorded ? "unread" : undefined };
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
  const isListed = draft.changed === undefined || keep("browser", LISTED + draft.id, draft);
  return keep("tab", "draft", draft) && isListed;
}

/** @param {Draft} draft */
export function forgetDraft(draft) {
  keep("browser", LISTED + draft.id, undefined);
}

/** The latest comes first. */
export function listedDrafts() {
  /** @type {Draft[]} */
  const drafts = namesStartingWith(LISTED).flatMap((name) => recall("browser", name, []));
  return drafts.sort((a, b) => (b.changed ?? 0) - (a.changed ?? 0));
}
