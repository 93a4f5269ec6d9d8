// How the results are arrived at, and what they are called.

import { menu } from "../controls/choice.js";
import { checkBox, textBox } from "../controls/field.js";
import { numberBox } from "../controls/number.js";
import { h, remade, saying, stack, when } from "../dom.js";
import { capitalised } from "./options.js";
import { card, folded } from "./section.js";
import { keyField } from "./views.js";

/** @import {Work} from "../state/work.js" */

/** @type {Record<string, string>} */
const RULES = { game: "What the game really does", documented: "What the public write-up says" };

/** @param {Work} work */
export function methodSection(work) {
  const rules = () => {
    const names = work.model?.rules ?? [];
    const options = names.map((value) => ({ value, label: RULES[value] ?? capitalised(value) }));
    return keyField(work, ["rules"], "Rules", (change) => menu(options, change, { placeholder: RULES.game }));
  };
  /** @type {(key: string, label: string, placeholder: string, help: string) => import("../dom.js").Part} */
  const number = (key, label, placeholder, help) =>
    keyField(work, [key], label, (change) => numberBox(change, { placeholder }), help);
  const canBeExact = () => work.model?.can_be_exact || work.get(["exact"]);
  return folded(
    "Title, rules and precision",
    keyField(work, ["title"], "Title", textBox),
    remade(() => work.shape, rules),
    number("group", "Several at once", "1", "Such as 3 colonists or 5 huts, to ask about them together"),
    when(canBeExact, keyField(work, ["exact"], "Work it out exactly", checkBox, "Reports call this --exact")),
    number("samples", "Samples", "1M", "More give surer digits. 10M is ten million"),
    number("seed", "Seed", "1", "Another seed gives other rolls"),
  );
}

/**
 * Says which of the game's files and mods the scenario reads, since every result rests on that.
 * @param {Work} work
 */
export function filesCard(work) {
  const paths = () => [work.get(["game"]) ?? [], work.get(["mods"]) ?? []].flat();
  const remove = () => work.edit({ edit: "remove", path: ["game"] }, { edit: "remove", path: ["mods"] });
  const list = saying(h("p", { class: "hint paths" }), () => paths().join("\n"));
  return when(() => paths().length, stack(card(() => "Read from your own files", ["mods"], remove, list)));
}
