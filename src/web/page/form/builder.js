// The windows in which a measure or a condition is put together.

import { choice } from "../controls/choice.js";
import { dialog, toast } from "../controls/dialog.js";
import { button, fill, h } from "../dom.js";
import { conditions, setting } from "./conditions.js";
import { columnOptions, isNumber } from "./options.js";

/** @import {Child} from "../dom.js" */
/** @import {Phrase} from "./phrases.js" */
/** @import {Work} from "../state/work.js" */
/** @import {Model} from "../types.js" */

/** @typedef {Phrase & {isChance: boolean}} Measure */
/** @typedef {{element: HTMLElement, read: () => Phrase | undefined}} Builder */

/**
 * @typedef {object} Purpose
 * @property {string} title
 * @property {string} action What its main button says.
 * @property {Child[]} [more] Further fields. It closes only once those that are required are filled in.
 */

/** @type {[string, string][]} */
const STATISTICS = [
  ["P", "The chance that"],
  ["mean", "The average of"],
  ["median", "The median of"],
  ["min", "The lowest"],
  ["max", "The highest"],
];
/** @type {Record<string, string>} */
const NAMES = { mean: "Average", median: "Median", min: "Lowest", max: "Highest" };

/**
 * @param {Work} work
 * @param {Purpose} purpose
 * @returns {Promise<Measure | undefined>} `undefined` if the window was just closed.
 */
export async function buildMeasure(work, purpose) {
  const model = await modelOf(work);
  const isGroup = work.get(["group"]) !== undefined;
  const phrase = model ? await ask(purpose, (onChange) => measure(model, isGroup, onChange)) : undefined;
  return phrase && { ...phrase, isChance: phrase.code.startsWith("P(") };
}

/**
 * @param {Work} work
 * @param {Purpose} purpose
 * @param {{isOfMember?: boolean}} [what] Whether it is about one member, even where there is a group.
 */
export async function buildCondition(work, purpose, { isOfMember = false } = {}) {
  const model = await modelOf(work);
  const how = {
    isGroup: !isOfMember && work.get(["group"]) !== undefined,
    rows: 1,
    adds: "+ Add a condition",
  };
  return model ? ask(purpose, (onChange) => conditions(model, how, onChange)) : undefined;
}

/** @param {Work} work */
async function modelOf(work) {
  const model = await work.described();
  if (!model) toast("Choose a mechanic first, or mend the problem in the text.");
  return model;
}

/**
 * @param {Purpose} purpose
 * @param {(onChange: () => void) => Builder} make
 * @returns {Promise<Phrase | undefined>}
 */
function ask({ title, action, more = [] }, make) {
  const preview = h("p", { class: "hint", role: "status" });
  const builder = make(() => {
    const phrase = builder.read();
    preview.classList.remove("problem-text");
    fill(preview, phrase && "In the scenario's text: ", phrase && h("code", {}, phrase.code));
  });
  const cancel = button("Cancel", () => window.close());
  const buttons = h("div", { class: "row end" }, cancel, h("button", { class: "primary" }, action));
  const form = h("form", { class: "stack roomy" }, builder.element, ...more, preview, buttons);
  const window = dialog(title, form);
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const phrase = builder.read();
      if (phrase) {
        resolve(phrase);
        window.close();
      } else {
        preview.classList.add("problem-text");
        fill(preview, "Fill in every box of each line, or remove the line. Write a number like 12 or 0.5.");
      }
    });
    window.addEventListener("close", () => resolve(undefined));
  });
}

/**
 * @param {Model} model
 * @param {boolean} isGroup
 * @param {() => void} onChange
 * @returns {Builder}
 */
function measure(model, isGroup, onChange) {
  const numbers = columnOptions(model, isNumber);
  /** @type {Model["columns"][number] | undefined} */
  let column;
  const changed = () => {
    const isChance = statistic.read() === "P";
    event.element.hidden = !isChance;
    subject.element.hidden = isChance;
    across.element.hidden = isChance || !isGroup || Boolean(column?.is_of_group);
    onChange();
  };
  const statistic = setting(
    "What to work out",
    numbers.length > 0 ? STATISTICS : STATISTICS.slice(0, 1),
    changed,
  );
  const pick = (/** @type {string} */ name) => {
    column = model.columns.find((own) => own.name === name);
    changed();
  };
  const subject = choice(numbers, pick, { label: "Of what" });
  const across = setting(
    "How the group counts",
    [
      ["sum", "total of the group"],
      ["best", "highest in the group"],
      ["worst", "lowest in the group"],
    ],
    changed,
  );
  const event = conditions(model, { isGroup, rows: 1, adds: "+ Add a condition" }, changed);
  const among = conditions(
    model,
    { isGroup, rows: 0, adds: `+ Count only some ${model.samples_are}` },
    () => {
      amongLead.hidden = among.isEmpty();
      changed();
    },
  );
  const amongLead = h("strong", {}, "Counting only those where");

  const ofNumber = () => {
    if (!column) return undefined;
    const words = `${NAMES[statistic.read()]}: ${column.about}`;
    if (across.element.hidden) return { code: column.name, words };
    return {
      code: `${across.read()}(${column.name})`,
      words: `${words}, ${across.element.selectedOptions[0]?.text}`,
    };
  };
  const read = () => {
    const [main, given] = [statistic.read() === "P" ? event.read() : ofNumber(), among.read()];
    if (!main || (!given && !among.isEmpty())) return undefined;
    return {
      code: `${statistic.read()}(${main.code}${given ? ` | ${given.code}` : ""})`,
      words: main.words + (given ? `, where ${given.words}` : ""),
    };
  };
  const head = h("div", { class: "row" }, statistic.element, subject.element, across.element);
  return { element: h("div", { class: "stack" }, head, event.element, amongLead, among.element), read };
}
