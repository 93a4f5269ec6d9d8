// Holding what somebody saw in play against the model.

import { field, textBox } from "../controls/field.js";
import { pickFiles } from "../controls/transfer.js";
import { button, group, h, saying, stack, when } from "../dom.js";
import { buildCondition } from "../form/builder.js";
import { valuesOf } from "../form/options.js";
import { card, folded, hint, section } from "../form/section.js";
import * as engine from "../host/engine.js";
import { keep, recall } from "../state/storage.js";
import { attempt } from "../views/problem.js";
import { modsOf } from "./tab.js";

/** @import {Model, Value} from "../types.js" */

/**
 * @typedef {object} Seen
 * @property {string} [file] The name under which the host has it.
 * @property {number} [given] When it was given, since the same name may come again with other rows.
 * @property {string} [typed] Rows that were typed or pasted.
 * @property {string} [condition]
 */

const TYPED = "your notes.csv";
const NOTHING_YET = {
  title: "What did you see?",
  text: "Drop a CSV file of your own results here, or a RimWorld save. You will be told whether luck can explain it.",
};

/**
 * @param {import("./tab.js").Context} context
 * @returns {import("./tab.js").Tab}
 */
export function observationsTab({ work, refresh, startModel }) {
  /** @type {Seen} */
  let seen = recall("tab", "seen", {});
  const change = (/** @type {Seen} */ part) => {
    seen = { ...seen, ...part };
    keep("tab", "seen", seen);
    refresh();
  };
  const take = async (/** @type {File} */ file) => {
    const { model } = await engine.give(file, file.name);
    if (model && model !== work.model?.name) await startModel(model);
    change({ file: file.name, given: Date.now() });
    dispatchEvent(new Event("show-results"));
  };
  const pick = attempt(async () => Promise.all((await pickFiles()).map(take)));
  const useTyped = attempt(() => take(new File([seen.typed ?? ""], TYPED)));
  const narrow = async () => {
    const phrase = await buildCondition(work, {
      title: "I wrote down only those where…",
      action: "Use this",
    });
    if (phrase) change({ condition: phrase.code });
  };
  const asText = (/** @type {Value | undefined} */ value) => value?.toString();

  const notes = textBox((value) => change({ typed: asText(value) }), { lines: 5, isCode: true });
  const example = {
    element: h("span", { hidden: true }),
    update: () => void (notes.input.placeholder = exampleOf(work.model)),
  };
  const headers = () =>
    `The first line names what you noted, such as: ${work.model?.columns
      .slice(0, 6)
      .map((own) => own.name)
      .join(", ")}. ` + "Then comes a line for each one that you saw, or add a count.";
  const condition = textBox((value) => change({ condition: asText(value) }), {
    isCode: true,
    placeholder: "I wrote down all of them",
  });
  const above = section(
    "What you saw",
    when(
      () => seen.file,
      stack(
        card(
          () => seen.file ?? "",
          ["observations"],
          () => change({ file: undefined }),
        ),
      ),
    ),
    group(
      h("div", { class: "drop" }),
      hint("Drop a CSV file or a RimWorld save anywhere on this page."),
      button("Choose a file…", pick),
    ),
    field("Or type it, or paste it from a spreadsheet", notes, () => seen.typed),
    example,
    saying(hint(""), headers),
    when(() => seen.typed, stack(button("Check my notes", useTyped, { class: "primary" }))),
    folded(
      () => (seen.condition ? `Only those where ${seen.condition}` : "Did you write down only some?"),
      field("Only those where", condition, () => seen.condition, {
        aside: button("Choose…", narrow, { class: "link" }),
      }),
    ),
  );
  const job = () => {
    if (!seen.file) return NOTHING_YET;
    const advice = "is the mechanic at the top of the form the one that you observed?";
    const task = {
      task: "observed",
      scenario: { text: work.draft.text },
      file: seen.file,
      condition: seen.condition,
    };
    return { task, name: `${work.draft.name}-observed`, watches: modsOf(work), given: seen.given, advice };
  };
  return { id: "observations", label: "Observations", above, job, take };
}

/** @param {Model | null} model */
function exampleOf(model) {
  const column = model?.columns.find((own) => own.type === "category") ?? model?.columns[0];
  if (!column) return "";
  const [first = "3", second = "4"] = valuesOf(column).map((option) => option.label);
  return `${column.name},count\n${first},21\n${second},9`;
}
