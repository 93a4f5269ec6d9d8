// A link's task, where that is more than running its scenario as it is written.

import { fill, h } from "../dom.js";
import { hint, section } from "../form/section.js";
import { inputOf, settingsOf, textOfModel } from "../views/link.js";
import { modsOf } from "./tab.js";

const NO_LINK = { title: "No link is open", text: "This scenario did not come from a link." };

/**
 * @param {import("./tab.js").Context} context
 * @returns {import("./tab.js").Tab}
 */
export function linkedTab({ work }) {
  const list = h("dl", { class: "settings" });
  const update = () => {
    const { task } = work.draft.link ?? {};
    const settings = task ? [["command", task.task], ...settingsOf(task)] : [];
    fill(list, ...settings.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
  };
  const job = () => {
    const { name, text, link } = work.draft;
    if (!link?.task) return NO_LINK;
    const input = inputOf(link.task);
    const isAsItCame = !input || (input.model !== undefined && text === textOfModel(input));
    const edited = "scenarios" in link.task ? { scenarios: [{ text }] } : { scenario: { text } };
    const mods = link.needs.flatMap(({ kind, path }) => (kind === "mod" && path) || []);
    const watches = [...new Set([...mods, ...modsOf(work)])];
    return { task: { ...link.task, ...(isAsItCame ? {} : edited) }, name, watches };
  };
  return {
    id: "linked",
    label: "From the link",
    first: section(
      "What the link asks",
      { element: list, update },
      hint("This tab works that out as its sender did, even where the scenario's text says otherwise."),
    ),
    isWithoutScenario: () => true,
    isOffered: () => Boolean(work.draft.link?.task),
    job,
  };
}
