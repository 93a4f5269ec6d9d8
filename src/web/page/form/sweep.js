// Settings that take several values in turn, and the variants beside them.

import { choice, loose } from "../controls/choice.js";
import { field, textBox } from "../controls/field.js";
import { numbersBox } from "../controls/number.js";
import { several } from "../controls/several.js";
import { h, keyed, remade, saying, when } from "../dom.js";
import { REQUEST, formOf, keyNamed, namesOf, settingOptions } from "./options.js";
import { card, hint, section } from "./section.js";

/** @import {Control, OnChange} from "../controls/field.js" */
/** @import {Work} from "../state/work.js" */
/** @import {Edit, RequestKey, Value} from "../types.js" */

const MOST_KEYS = 3;
/** A longer list starts with only a few of its names. */
const MOST_NAMES = 30;
const MOST_STEPS = 20;

/**
 * How the sweep spells a request key, if it has it.
 * @param {Work} work
 * @param {string} name With or without its prefix.
 */
export function sweptName(work, name) {
  const bare = (/** @type {string} */ own) => loose(own).replace(REQUEST, "");
  return work.keysOf("sweep").find((own) => bare(own) === bare(name));
}

/**
 * What to write for one of the `axisOptions`, and the edits after which a setting has its values.
 * @param {Work} work
 * @param {string} option
 * @returns {{name: string, edits: Edit[]}}
 */
export function along(work, option) {
  const key = work.model && option.startsWith(REQUEST) ? keyNamed(work.model, option) : undefined;
  const swept = key && sweptName(work, option);
  if (!key || swept) return { name: swept ?? option, edits: [] };
  return { name: option, edits: [{ edit: "set", path: ["sweep", option], value: usualValues(key) }] };
}

/**
 * @param {RequestKey} key
 * @returns {Value}
 */
function usualValues(key) {
  const names = namesOf(key).map((option) => option.value);
  if (names.length > MOST_NAMES) {
    const first = Math.max(names.indexOf(String(key.default)), 0);
    return [...names, ...names].slice(first, first + 3);
  }
  if (names.length > 0 || !key.slider) return "all";
  const [factor, sign] = key.is_share ? [100, "%"] : [1, ""];
  const [low = 0, high = 1] = key.slider.map((end) => Number((end * factor).toPrecision(12)));
  const least = Math.max((high - low) / MOST_STEPS, formOf(key, "whole") ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = Number((power * ([1, 2, 5].find((units) => units * power >= least) ?? 10)).toPrecision(12));
  return `${low}${sign}..${high}${sign} step ${step}${sign}`;
}

/**
 * The edits after which a swept key is gone, with each chart's use of it.
 * @param {Work} work
 * @param {string} name As the sweep spells it.
 * @returns {Edit[]}
 */
export function withoutSweep(work, name) {
  /** @type {(list: string) => Edit[]} */
  const uses = (list) =>
    work
      .tablesOf(list)
      .flatMap(({ by }, index) =>
        sweptName(work, String(by)) === name ? { edit: "remove", path: [list, index, "by"] } : [],
      );
  const path = work.keysOf("sweep").length > 1 ? ["sweep", name] : ["sweep"];
  return [...uses("chart"), ...uses("table"), { edit: "remove", path }];
}

/** @param {Work} work */
export function sweepSection(work) {
  const add = (/** @type {string} */ option) => {
    const { name, edits } = along(work, option);
    // A chart that is split by nothing would go on showing only the one value.
    work.tablesOf("chart").forEach(({ of, by }, index) => {
      const canSplit = by === undefined && !String(of).endsWith(".*");
      if (canSplit) edits.push({ edit: "set", path: ["chart", index, "by"], value: name });
    });
    return work.edit(...edits);
  };
  const adder = () => {
    const options = work.model ? settingOptions(work.model) : [];
    const control = choice(options, add, { placeholder: "Choose a setting…" });
    return field("Compare the values of", control, () => undefined);
  };
  const swept = keyed(h("div", { class: "stack" }), () =>
    work.keysOf("sweep").map((name) => [work.shape + name, () => sweptCard(work, name)]),
  );
  const variants = keyed(h("div", { class: "stack" }), () =>
    work.tablesOf("variant").map((_, index) => [String(index), () => variantCard(work, index)]),
  );
  const hasRoom = () => work.model?.request.length && work.keysOf("sweep").length < MOST_KEYS;
  const whole = section(
    "Side by side",
    swept,
    variants,
    when(
      hasRoom,
      remade(() => work.shape, adder),
    ),
  );
  return when(() => hasRoom() || work.keysOf("sweep").length + work.tablesOf("variant").length, whole);
}

/**
 * @param {Work} work
 * @param {string} name
 */
function sweptCard(work, name) {
  const path = ["sweep", name];
  const key = work.model ? keyNamed(work.model, name) : undefined;
  const names = key ? namesOf(key) : [];
  const read = () => work.get(path);
  const change = (/** @type {Value | undefined} */ value) => value === undefined || work.put(path, value);
  const remove = () => work.edit(...withoutSweep(work, name));
  const values = () => {
    const inTurn = () => (read() === "all" ? "Both off and on." : `As the text has it: ${work.text(path)}`);
    if (key && formOf(key, "flag")) return saying(hint(""), inTurn);
    if (names.length > 0)
      return field(
        "Values",
        several(names, (value) => change(value ?? "all")),
        read,
      );
    if (Array.isArray(read())) return field("Values", numbersBox(change, "Such as 0, 10, 20"), read);
    return field("Values", rangeBox(change), read, { hint: "Such as 0 to 20, or 0 to 100 step 10" });
  };
  return card(
    () => key?.label ?? name,
    path,
    remove,
    remade(() => String(Array.isArray(read()) && !names.length), values),
  );
}

/**
 * @param {OnChange} onChange
 * @returns {Control}
 */
function rangeBox(onChange) {
  const box = textBox(onChange);
  return { ...box, show: (value) => box.show(value?.toString().replace("..", " to ")) };
}

/**
 * @param {Work} work
 * @param {number} index
 */
function variantCard(work, index) {
  const path = ["variant", index];
  const title = () => work.text([...path, "name"]);
  return card(title, path, () => work.put(path, undefined), hint("A variant. Its changes are in the text."));
}
