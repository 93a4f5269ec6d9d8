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

/** @import {Given, Model, Value} from "../types.js" */

/**
 * @typedef {object} Seen
 * @property {Given | "typed"} [source] A file, or the rows below as they now stand.
 * @property {string} [typed] Rows that were typed or pasted.
 * @property {string} [condition]
 */

const TYPED = "your notes.csv";
const NOTHING_YET = {
  title: "What did you see?",
  text:
    "Drop a CSV file of your own results here, or a RimWorld save. " +
    "You will be told whether luck can explain it.",
};

/**
 * @param {import("./tab.js").Context} context
 * @returns {import("./tab.js").Tab}
 */
export function observationsTab({ work, refresh, startModel }) {
  /** @type {Seen} */
  let seen = recall("tab", "seen", { typed: recall("browser", "notes", undefined) });
  const change = (/** @type {Seen} */ part) => {
    seen = { ...seen, ...part };
    keep("tab", "seen", seen);
    if ("typed" in part) keep("browser", "notes", part.typed);
    refresh();
  };
  const use = (/** @type {Seen["source"]} */ source) => {
    change({ source });
    dispatchEvent(new Event("show-results"));
  };
  const take = async (/** @type {File} */ file) => {
    const { given, model } = await engine.give(file);
    if (model && model !== (await work.described())?.name) await startModel(model);
    use(given);
  };
  const pick = attempt(async () => Promise.all((await pickFiles()).map(take)));
  /** @type {{rows: string, given: Given} | undefined} */
  let lastTyped;
  const fileOf = async (/** @type {Seen} */ { source, typed: rows }) => {
    if (source !== "typed") return source;
    if (!rows) return undefined;
    if (rows !== lastTyped?.rows)
      lastTyped = { rows, given: (await engine.give(new File([rows], TYPED))).given };
    return lastTyped.given;
  };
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
      () => seen.source,
      stack(
        card(
          () => (typeof seen.source === "object" ? seen.source.name : "Your notes, below"),
          ["observations"],
          () => change({ source: undefined }),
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
    when(
      () => seen.typed && seen.source !== "typed",
      stack(button("Check my notes", () => use("typed"), { class: "primary" })),
    ),
    folded(
      () => (seen.condition ? `Only those where ${seen.condition}` : "Did you write down only some?"),
      field("Only those where", condition, () => seen.condition, {
        aside: button("Choose…", narrow, { class: "link" }),
      }),
    ),
  );
  const job = async () => {
    const file = await fileOf(seen);
    if (!file) return NOTHING_YET;
    const advice = "is the mechanic at the top of the form the one that you observed?";
    const task = {
      task: "observed",
      scenario: { text: work.draft.text },
      file: file.name,
      condition: seen.condition,
    };
    return { task, name: `${work.draft.name}-observed`, watches: modsOf(work), files: [file], advice };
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
