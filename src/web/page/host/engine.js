// The page's whole interface to the engine: a task goes in, and findings come out with their drawing.

import { newKey } from "../state/storage.js";
import { Failure } from "./failure.js";
import { host } from "./host.js";

/** @import {Answer, Edit, EncodedFile, Followed, Given, Model, Outline, Saved, Task} from "../types.js" */
/** @import {Listeners} from "./host.js" */

export { Failure };

const { call } = host;
/** @type {string | null | undefined} */
let site;

/**
 * @param {Task} task
 * @param {Listeners & {saved?: Saved, files?: Given[], digest?: number}} [how] `saved` is the file that the
 *   report tells readers to rerun. Of the files that were given, the task can read only `files`.
 * @returns {Promise<Answer>}
 */
export async function run(task, how = {}) {
  if (site === undefined) site = await host.site();
  return call({ call: "run", task, saved: how.saved, files: how.files, digest: how.digest, site }, how);
}

/**
 * @param {Record<string, unknown>} fields Those of the task `models`.
 * @param {{signal?: AbortSignal, files?: Given[]}} how
 * @returns {Promise<Model>}
 */
export async function describe(fields, how) {
  const { findings } = await run({ task: "models", ...fields }, how);
  return JSON.parse(findings).models[0];
}

/**
 * @param {string} text
 * @param {number} samples
 * @param {Given[]} [files]
 * @returns {Promise<{file: EncodedFile}>}
 */
export function samples(text, samples, files) {
  return call({ call: "run", task: { task: "sample", scenario: { text }, options: { samples } }, files });
}

/**
 * @param {Answer} answer
 * @param {Saved | undefined} saved
 * @param {{file: string} | "archive"} what
 * @returns {Promise<{file: EncodedFile}>}
 */
export function exportFile({ findings, link }, saved, what) {
  return call({ call: "export", findings, link, saved, what });
}

/**
 * @param {Answer} answer
 * @param {Saved | undefined} saved
 * @param {string} markup
 * @returns {Promise<{text: string}>}
 */
export function exportText({ findings, link }, saved, markup) {
  return call({ call: "export", findings, link, saved, what: { markup } });
}

/**
 * @param {string} text
 * @param {Edit[]} edits
 * @returns {Promise<{text: string, outline: Outline | null}>} No outline means that it is not TOML.
 */
export function edit(text, edits) {
  return call({ call: "edit", text, edits });
}

/**
 * @param {string} text
 * @param {AbortSignal} signal
 * @returns {Promise<{svg: string | null}>}
 */
export function sketch(text, signal) {
  return call({ call: "sketch", scenario: { text } }, { signal });
}

/**
 * @param {string[]} paths
 * @returns {Promise<{stamp: string}>} It changes when any of the files or mods does.
 */
export function stamp(paths) {
  return call({ call: "stamp", paths });
}

/**
 * @param {string} fragment What follows the `#` of a link.
 * @returns {Promise<Followed>}
 */
export function follow(fragment) {
  return call({ call: "follow", fragment });
}

/**
 * Hands a file to the host, for the tasks that list it.
 * @param {File} file
 * @returns {Promise<{given: Given, model: string | null}>} For a save, the model whose samples it holds.
 */
export async function give(file) {
  const given = { name: file.name, key: newKey() };
  await host.keep(given.key, file).catch((error) => {
    if (!(error instanceof DOMException)) throw error;
    const advice = ["if it is a mod's folder, choose it under Mods"];
    throw new Failure({ message: `${file.name} cannot be read as a file`, advice });
  });
  /** @type {{model: string | null}} */
  const { model } = await call({ call: "recognise", file: given });
  return { given, model };
}

/**
 * The same for a file that is known to be text. It does not wait for the engine.
 * @param {string} name
 * @param {string} text
 * @returns {Promise<Given>}
 */
export async function giveText(name, text) {
  const key = newKey();
  await host.keep(key, new File([text], name));
  return { name, key };
}

/**
 * A file's text, in whichever encoding it was saved.
 * @param {File} file
 */
export async function textOf(file) {
  const { given } = await give(file);
  /** @type {{text: string}} */
  const { text } = await call({ call: "open", file: given });
  return text;
}
