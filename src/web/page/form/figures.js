// The game's own figures: picking one of the thousands, and changing it.

import { choice } from "../controls/choice.js";
import { checkBox, field } from "../controls/field.js";
import { numberBox, numbersBox, written } from "../controls/number.js";
import { h, keyed, stack } from "../dom.js";
import * as engine from "../host/engine.js";
import { card, folded, hint } from "./section.js";

/** @import {Part} from "../dom.js" */
/** @import {Work} from "../state/work.js" */
/** @import {Given, Value} from "../types.js" */

/** @typedef {{path: string, value: Value, isInCode: boolean}} Figure */

/**
 * A search among the figures, which are fetched when it is made.
 * @param {string} label
 * @param {{text: string | Promise<string>, files: Given[]}} scenario The one whose figures they are.
 * @param {object} how
 * @param {(value: Value) => boolean} how.isWanted
 * @param {() => string | undefined} how.read
 * @param {(figure: Figure) => unknown} how.onPick
 * @returns {Part}
 */
export function figurePicker(label, { text, files }, { isWanted, read, onPick }) {
  let part = stack(hint("Reading the game's figures…"));
  const element = h("div", {}, part.element);
  const load = async () => {
    const asked = { scenario: { text: await text }, all: true };
    const { figures, figures_in_code: inCode } = await engine.describe(asked, { files });
    const wanted = Object.entries(figures).filter(([, value]) => isWanted(value));
    const options = wanted.map(([path, value]) => ({ value: path, label: path, detail: written(value) }));
    const pick = (/** @type {string} */ path) =>
      onPick({ path, value: figures[path] ?? 0, isInCode: inCode.includes(path) });
    const help = "Search by the name in the game's files, such as tough or gold";
    if (options.length === 0) return stack(hint("This model has no figures to change, only its settings."));
    return field(label, choice(options, pick), read, { hint: help });
  };
  load()
    .catch(() => stack(hint("The figures cannot be listed until the problem beside the form is solved.")))
    .then((loaded) => {
      part = loaded;
      element.replaceChildren(part.element);
      part.update();
    });
  return { element, update: () => part.update() };
}

/** @param {Work} work */
export function figuresSection(work) {
  const figureCard = (/** @type {string} */ name) => {
    const path = ["set", name];
    const change = (/** @type {Value | undefined} */ value) => value === undefined || work.put(path, value);
    const value = work.get(path);
    const list = Array.isArray(value) ? numbersBox(change, "") : numberBox(change);
    const control = field("Value", typeof value === "boolean" ? checkBox(change) : list, () =>
      work.get(path),
    );
    return card(
      () => name,
      path,
      () => work.put(path, undefined),
      control,
    );
  };
  const cards = keyed(h("div", { class: "stack" }), () =>
    work.keysOf("set").map((name) => [work.draft.id + name, () => figureCard(name)]),
  );
  const picker = () =>
    figurePicker("Change a figure", work.draft, {
      isWanted: (value) => typeof value === "number" || typeof value === "boolean",
      read: () => undefined,
      onPick: ({ path, value }) => work.put(["set", path], value),
    });
  const source = () =>
    JSON.stringify([work.shape, work.get(["game"]), work.get(["mods"]), work.get(["rules"])]);
  // Thousands of figures are not fetched for a form that is folded away.
  const adder = keyed(h("div"), () => (whole.element.matches("[open]") ? [[source(), picker]] : []));
  const changed = () => work.keysOf("set").length;
  const whole = folded(
    () => (changed() ? `What if? ${changed()} changed` : "What if the game's figures differed?"),
    cards,
    adder,
  );
  whole.element.addEventListener("toggle", adder.update);
  return whole;
}
