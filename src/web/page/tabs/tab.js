// What the bench needs of each of its tabs.

/** @import {Part} from "../dom.js" */
/** @import {Job, Prompt} from "../views/results.js" */
/** @import {Work} from "../state/work.js" */

/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} label
 * @property {Part} [first] Its part of the form above the choice of a model.
 * @property {Part} [above] Its part between that and the model's settings.
 * @property {Part} [below] And its part below them.
 * @property {() => string[]} [chosenPaths] It has this if its own form says which game and mods are read.
 * @property {() => boolean} [isWithoutScenario] Whether the scenario has no bearing on its task now.
 * @property {() => boolean} [isOffered] Whether the row of tabs has it now.
 * @property {() => Job | Prompt | Promise<Job | Prompt>} job
 * @property {(file: File) => Promise<unknown>} [take] What it does with a file that is dropped on it.
 * @property {(folder: import("../types.js").Folder) => Promise<void>} [takeFolder] And with a game or a mod.
 * @property {(report: HTMLElement) => void} [onDone]
 */

/**
 * @typedef {object} Context
 * @property {Work} work
 * @property {import("../types.js").Gallery} gallery
 * @property {() => void} refresh Tells the bench that the tab's own state has changed.
 * @property {(model: string) => Promise<void>} startModel Opens a new scenario of a model.
 */

/**
 * A task about the scenario as it is written, which `oddsmith run` would give again.
 * @param {Work} work
 * @param {"run" | "check"} task
 * @returns {Job}
 */
export function jobOfScenario(work, task) {
  const { name, text } = work.draft;
  return { task: { task, scenarios: [{ text }] }, name, saved: { name, text }, watches: modsOf(work) };
}

/** @param {Work} work */
export function modsOf(work) {
  return work.folders.filter((own) => own.kind === "mod").map((own) => own.path);
}
