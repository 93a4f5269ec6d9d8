// Opening a link that holds a scenario.

import * as engine from "../host/engine.js";
import { newDraft } from "../state/drafts.js";

/** @import {Input, Task} from "../types.js" */

/** Whether the page's address is such a link. */
export function isAtLink() {
  return location.hash.startsWith("#run");
}

/**
 * It is a new draft, so nothing of the reader's is replaced.
 * @param {string} fragment
 * @param {string} usualText For a task that has no scenario.
 */
export async function draftOfLink(fragment, usualText) {
  const { version, name, task, files, needs, digest } = await engine.follow(
    fragment.replaceAll(/%2f/gi, "/"),
  );
  const given = await Promise.all(Object.entries(files).map(([own, text]) => engine.giveText(own, text)));
  const input = inputOf(task);
  const text = input ? (input.text ?? textOfModel(input)) : usualText;
  const isPlain = ["run", "check"].includes(task.task) && settingsOf(task).length === 0;
  const draft = newDraft(name, text, { isWorded: true, files: given });
  const tab = !isPlain ? "linked" : task.task === "check" ? "check" : "explore";
  draft.link = { version, needs, digest, tab, task: isPlain ? undefined : task };
  return { draft, tab };
}

/** @param {Task} task */
export function inputOf(task) {
  return /** @type {Input | undefined} */ ([task.scenarios ?? task.scenario].flat()[0]);
}

/** @param {Input} input */
export function textOfModel({ model }) {
  return `model = ${JSON.stringify(model)}\n`;
}

/**
 * What a task says beside its scenario.
 * @param {Task} task
 * @returns {[name: string, value: string][]}
 */
export function settingsOf(task) {
  const all = Object.entries({ ...task, .../** @type {object} */ (task.options) });
  const own = all.filter(([name]) => !["task", "scenario", "scenarios", "options"].includes(name));
  const given = own.filter(([, value]) => value !== null && value !== false && String(value) !== "");
  return given.map(([name, value]) => [name, value === true ? "yes" : [value].flat().join(", ")]);
}
