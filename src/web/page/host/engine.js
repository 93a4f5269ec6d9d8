// The page's whole interface to the engine: a task goes in, and findings come out with their drawing.

import { Failure, post } from "./http.js";

/** @import {Answer, Edit, EncodedFile, Gallery, Given, Model, Outline, Saved, Task} from "../types.js" */
/** @import {Listeners} from "./http.js" */

export { Failure };

const MOST_MEGABYTES = 256;

/**
 * @template Reply
 * @param {Record<string, unknown>} request
 * @param {Listeners} [listeners]
 * @returns {Promise<Reply>}
 */
function call(request, listeners) {
  // Half of a character, which a clipboard can hold, is no text to the host.
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.toWellFormed() : value;
  return post("call", JSON.stringify(request, whole), listeners);
}

/**
 * @param {Task} task
 * @param {Listeners & {saved?: Saved, files?: Given[]}} [how] `saved` is the file that the report tells
 *   readers to rerun. Of the files that were given, the task can read only `files`.
 * @returns {Promise<Answer>}
 */
export function run(task, how = {}) {
  return call({ call: "run", task, saved: how.saved, files: how.files }, how);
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
 * @param {string} findings
 * @param {Saved | undefined} saved
 * @param {{file: string} | "archive"} what
 * @returns {Promise<{file: EncodedFile}>}
 */
export function exportFile(findings, saved, what) {
  return call({ call: "export", findings, saved, what });
}

/**
 * @param {string} findings
 * @param {Saved | undefined} saved
 * @param {string} markup
 * @returns {Promise<{text: string}>}
 */
export function exportText(findings, saved, markup) {
  return call({ call: "export", findings, saved, what: { markup } });
}

/**
 * @param {string} text
 * @param {Edit[]} edits
 * @returns {Promise<{text: string, outline: Outline | null}>} No outline means that it is not TOML.
 */
export function edit(text, edits) {
  return call({ call: "edit", text, edits });
}

/** @returns {Promise<Gallery>} */
export function gallery() {
  return call({ call: "gallery" });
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
 * Hands a file to the host, for the tasks that list it.
 * @param {File} file
 * @returns {Promise<{given: Given, model: string | null}>} For a save, the model whose samples it holds.
 */
export async function give(file) {
  const { name } = file;
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    const message = `${name} is over the workbench's limit of ${MOST_MEGABYTES} MB`;
    throw new Failure({ message, advice: ["`oddsmith observed`, in a terminal, reads larger saves"] });
  }
  const bytes = await file.arrayBuffer().catch(() => {
    const advice = ["if it is a mod's folder, choose it under Mods"];
    throw new Failure({ message: `${name} cannot be read as a file`, advice });
  });
  const key = crypto.randomUUID();
  /** @type {{model: string | null}} */
  const { model } = await post(`file?key=${key}`, bytes);
  return { given: { name, key }, model };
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
