// What the reader of a link should know, and the folders that it waits for.

import { button, fill, h } from "../dom.js";
import { host } from "../host/host.js";
import { askForFolder, nameOf, needsOf } from "./needs.js";
import { attempt } from "./problem.js";

/** @import {Part} from "../dom.js" */
/** @import {Work} from "../state/work.js" */
/** @import {Gallery, Need} from "../types.js" */

export const BESIDE_THE_TEXT =
  "This link asks for more than its scenario says. Only the tab “From the link” has all of it: " +
  "the other tabs, and a file that you save, have the scenario alone.";

const KINDS = { game: "The game's folder:", mod: "The mod", save: "The save" };

/**
 * @param {Work} work
 * @param {Gallery} gallery
 * @param {{isOnLinksTab: () => boolean, again: () => void}} bench
 * @returns {Part}
 */
export function linkNotice(work, gallery, { isOnLinksTab, again }) {
  const { shelf } = host;
  const element = h("div", { class: "notice stack tight" });
  const isGiven = (/** @type {Need} */ need) => Boolean(need.path && shelf?.holderOf(need.path));

  const item = (/** @type {Need} */ need, /** @type {number} */ _, /** @type {Need[]} */ all) => {
    const name = nameOf(need, all);
    const change = attempt(async () => {
      const path = need.path ?? "";
      const folder = await askForFolder(path, needsOf(work, gallery));
      if (!folder) return;
      shelf?.standIn(path, folder.path);
      again();
    });
    const changer = button("Change…", change, {
      class: "link",
      "aria-label": `Change the folder of ${name}`,
    });
    return h("li", {}, `${KINDS[need.kind]} ${name} `, need.kind === "mod" && isGiven(need) && changer);
  };
  const update = () => {
    const { version = gallery.version, needs = [], task } = work.draft.link ?? {};
    const lines = [
      version !== gallery.version &&
        `This link was made with oddsmith ${version}, and this is ${gallery.version}. ` +
          "The samples may differ, and so may any figure that has since been corrected.",
      task && !isOnLinksTab() && BESIDE_THE_TEXT,
      needs.length > 0 && "This link needs files of your own. With other versions, figures may differ.",
    ].filter(Boolean);
    element.hidden = lines.length === 0;
    fill(
      element,
      ...lines.map((line) => h("p", {}, line)),
      needs.length > 0 && h("ul", {}, ...needs.map(item)),
    );
  };
  return { element, update };
}
