// Opening a link that holds a scenario, and saying what its reader should know.

import { fill, h } from "../dom.js";
import * as engine from "../host/engine.js";
import { newDraft } from "../state/drafts.js";

/** @import {Part} from "../dom.js" */
/** @import {Work} from "../state/work.js" */
/** @import {Gallery, Input, Need, Task} from "../types.js" */

/** Whether the page's address is such a link. */
export function isAtLink() {
  return location.hash.startsWith("#run/") || location.hash.startsWith("#run%2");
}

/**
 * It is a new draft, so nothing of the reader's is replaced.
 * @param {string} fragment
 * @param {string} usualText For a task that has no scenario.
 */
export async function draftOfLink(fragment, usualText) {
  const { version, name, task, files, needs } = await engine.follow(fragment.replaceAll(/%2f/gi, "/"));
  const given = await Promise.all(Object.entries(files).map(([own, text]) => engine.giveText(own, text)));
  const input = inputOf(task);
  const text = input ? (input.text ?? textOfModel(input)) : usualText;
  const isPlain = ["run", "check"].includes(task.task) && settingsOf(task).length === 0;
  const draft = newDraft(name, text, { isWorded: true, files: given });
  draft.link = { version, needs, task: isPlain ? undefined : task };
  return { draft, tab: !isPlain ? "linked" : task.task === "check" ? "check" : "explore" };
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
  return given.map(([name, value]) => [name, [value].flat().join(", ")]);
}

/**
 * @param {Work} work
 * @param {Gallery} gallery
 * @returns {Part}
 */
export function linkNotice(work, gallery) {
  const element = h("div", { class: "notice stack tight" });
  const update = () => {
    const { version = gallery.version, needs = [] } = work.draft.link ?? {};
    const isOfOtherVersion = version !== gallery.version;
    element.hidden = !isOfOtherVersion && needs.length === 0;
    fill(
      element,
      isOfOtherVersion &&
        h(
          "p",
          {},
          `This link was made with oddsmith ${version}, and this is ${gallery.version}. ` +
            "The samples may differ, and so may any figure that has since been corrected.",
        ),
      needs.length > 0 &&
        h("p", {}, "This link needs files of your own. With other versions, figures may differ."),
      needs.length > 0 && h("ul", {}, ...needs.map((need) => h("li", {}, inWords(need)))),
    );
  };
  return { element, update };
}

/** @param {Need} need */
function inWords({ kind, name }) {
  return {
    game: `The game's folder${name && `: ${name}`}`,
    mod: `The mod ${name}`,
    save: `The save ${name}`,
  }[kind];
}
