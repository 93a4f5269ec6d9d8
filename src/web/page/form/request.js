// The model's settings. Every field is made from the model's own description of its key.

import { choice, loose, menu, optionOf } from "../controls/choice.js";
import { checkBox, field, textBox } from "../controls/field.js";
import { numberBox, numbersBox, typed, written } from "../controls/number.js";
import { several } from "../controls/several.js";
import { button, h, keyed, when } from "../dom.js";
import { formOf, namesOf, wordsOf } from "./options.js";
import { folded, section } from "./section.js";
import { sweptName } from "./sweep.js";

/** @import {Control, OnChange} from "../controls/field.js" */
/** @import {Part} from "../dom.js" */
/** @import {Work} from "../state/work.js" */
/** @import {RequestKey, Value} from "../types.js" */

/** @param {Work} work */
export function requestSection(work) {
  const keys = (/** @type {boolean} */ isRare) =>
    work.model?.request.filter((key) => key.is_rare === isRare) ?? [];
  const fields = (/** @type {boolean} */ isRare) =>
    keyed(h("div", { class: "stack" }), () =>
      keys(isRare).map((key) => [
        JSON.stringify([work.draft.id, key.name, key.label, key.takes, key.slider, spelling(work, key)]),
        () => keyField(work, key),
      ]),
    );
  const title = () => {
    const changed = keys(true).filter((key) => work.get(["request", spelling(work, key)]) !== undefined);
    return changed.length > 0
      ? `More settings: ${changed.map((key) => key.label).join(", ")}`
      : "More settings";
  };
  const more = when(() => keys(true).length, folded(title, fields(true)));
  return when(() => work.model?.request.length, section("Settings", fields(false), more));
}

/**
 * The key as the text spells it.
 * @param {Work} work
 * @param {RequestKey} key
 */
function spelling(work, key) {
  return work.keysOf("request").find((own) => loose(own) === loose(key.name)) ?? key.name;
}

/**
 * @param {Work} work
 * @param {RequestKey} key
 * @returns {Part}
 */
function keyField(work, key) {
  const path = ["request", spelling(work, key)];
  // A default may depend on the other settings, so it is looked up each time.
  const usual = () => work.model?.request.find((own) => own.name === key.name)?.default ?? undefined;
  // In a model of one's own, the line that sets a key also declares it.
  const isDeclared = () => work.model?.is_custom;
  const control = controlOf(key, (value) => (value === undefined && isDeclared()) || work.put(path, value));
  const reset = button("", () => work.put(path, undefined).then(() => control.input.focus()), {
    class: "link",
  });
  const part = field(key.label, control, () => work.get(path) ?? usual(), {
    hint: key.hint,
    path,
    aside: reset,
  });
  const swept = h(
    "p",
    { class: "hint" },
    "It takes several values in turn. See “Side by side”, under Explore.",
  );
  part.element.append(swept);
  const update = () => {
    const [given, isSwept] = [work.get(path), sweptName(work, key.name) !== undefined];
    const isKnown = usual() !== undefined && loose(usual()) !== loose(given);
    reset.hidden = given === undefined || isSwept || Boolean(isDeclared());
    reset.textContent = isKnown ? `Reset to ${inWords(key, usual())}` : "Reset";
    reset.setAttribute("aria-label", `${key.label}: ${reset.textContent}`);
    swept.hidden = !isSwept;
    control.element.hidden = isSwept;
    part.update();
  };
  return { element: part.element, update };
}

/**
 * @param {RequestKey} key
 * @param {Value | undefined} value
 */
function inWords(key, value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Array.isArray(value)) return "the default";
  const unit = typeof value === "number" && key.unit === "%" ? "%" : "";
  return optionOf(namesOf(key), value)?.label ?? written(value, { isShare: key.is_share }) + unit;
}

/**
 * @param {RequestKey} key
 * @param {OnChange} onChange
 * @returns {Control}
 */
function controlOf(key, onChange) {
  const number = formOf(key, "whole", "real");
  const words = wordsOf(key);
  switch (key.takes[0]?.type) {
    case "flag":
      return words.length > 0 ? yesOrNo(onChange) : checkBox(onChange);
    case "name": {
      const onPick = (/** @type {string} */ name) => onChange(number ? typed(name) : name);
      return choice([...words, ...namesOf(key)], onPick, {
        placeholder: "Not set",
        takesText: Boolean(number),
      });
    }
    case "names":
      return several(namesOf(key), onChange);
    case "whole":
    case "real": {
      const { unit, slider, is_share: isShare } = key;
      return numberBox(onChange, {
        unit,
        slider,
        isShare,
        isWhole: number?.type === "whole",
        placeholder: "Not set",
      });
    }
    case "interval":
      return numbersBox(onChange, "From and to, such as 20, 40");
    case "numbers":
      return numbersBox(onChange, "Such as 1, 0.4");
    case "rows":
      return rowsBox(
        onChange,
        words.map((word) => word.value),
      );
    default:
      return inTextOnly();
  }
}

/**
 * A switch that may also be left to the model.
 * @param {OnChange} onChange
 * @returns {Control}
 */
function yesOrNo(onChange) {
  const options = [
    { value: "true", label: "Yes" },
    { value: "false", label: "No" },
  ];
  return menu(options, (value) => onChange(value === "true"), { placeholder: "As the game has it" });
}

/**
 * @param {OnChange} onChange
 * @param {string[]} words
 * @returns {Control}
 */
function rowsBox(onChange, words) {
  const change = (/** @type {Value | undefined} */ value) => {
    const text = value?.toString().trim();
    onChange(text === undefined || words.includes(text) ? text : text.split("\n"));
  };
  const box = textBox(change, { lines: 4, isCode: true });
  return { ...box, show: (value) => box.show(Array.isArray(value) ? value.join("\n") : value) };
}

/** @returns {Control} */
function inTextOnly() {
  const element = h("output", { class: "hint" });
  const show = (/** @type {Value | undefined} */ value) => {
    const entries = Array.isArray(value) ? value.length : 0;
    element.textContent = `${entries || "None"} given. This is written in the scenario's text.`;
  };
  return { element, input: element, show };
}
