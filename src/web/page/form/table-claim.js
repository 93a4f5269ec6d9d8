// A published table that is to be checked: pasting it, and saying what it is a table of.

import { choice, menu } from "../controls/choice.js";
import { field, textBox } from "../controls/field.js";
import { button, h, remade, stack, when } from "../dom.js";
import * as engine from "../host/engine.js";
import { keep, recall } from "../state/storage.js";
import { buildMeasure } from "./builder.js";
import { axisValue } from "./options.js";
import { card, folded } from "./section.js";
import { likelySides, sides } from "./table-sides.js";
import { keyField } from "./views.js";

/** @import {Option} from "../controls/choice.js" */
/** @import {Work} from "../state/work.js" */
/** @import {Path, Table, Value} from "../types.js" */

const JUST_ONE = { value: "", label: "There is just one column of figures" };
const UNITS = [
  { value: "", label: "Work it out" },
  { value: "%", label: "Percentages" },
  { value: "fraction", label: "Fractions of one" },
];
const WHOLES = [
  { value: "", label: "Work it out" },
  { value: "row", label: "Each row" },
  { value: "column", label: "Each column" },
  { value: "table", label: "The whole table" },
];

/**
 * @param {Work} work
 * @param {(claim: Table) => Promise<void>} add
 */
export function tableComposer(work, add) {
  let text = recall("tab", "table", "");
  /** @type {{rows?: string, columns?: string}} */
  let picked = {};
  const sidesNow = () => ({ ...(work.model && likelySides(work.model, text)), ...picked });
  const setText = (/** @type {Value | undefined} */ value) => {
    text = String(value ?? "");
    keep("tab", "table", text);
    lack.textContent = "";
    whole.update();
  };
  const pickers = () => {
    picked = {};
    lack.textContent = "";
    /** @type {(side: "rows" | "columns", label: string, options: Option[]) => import("../dom.js").Part} */
    const picker = (side, label, options) =>
      field(
        label,
        choice(
          options,
          (value) => {
            picked[side] = value;
            lack.textContent = "";
          },
          { placeholder: "Choose…" },
        ),
        () => sidesNow()[side],
      );
    const options = sides(work.model);
    return stack(
      picker("rows", "It has a row for each", options),
      picker("columns", "And a column for each", [JUST_ONE, ...options]),
    );
  };
  const lack = h("p", { class: "hint problem-text", role: "alert" });
  const check = async () => {
    await work.described();
    const { rows, columns } = sidesNow();
    if (!rows) {
      lack.textContent = "Say what its rows are. If the list lacks that, choose another mechanic at the top.";
      return;
    }
    // Text with no line break would be taken for a file's name.
    const table = text.endsWith("\n") ? text : `${text}\n`;
    await add({ rows, columns: columns || undefined, table });
    picked = {};
    setText("");
  };
  const box = textBox(setText, {
    lines: 5,
    isCode: true,
    placeholder: "Wikitext, Markdown, or cells copied from a page",
  });
  const whole = stack(
    field("Paste it here", box, () => text),
    when(
      () => text,
      stack(
        remade(() => work.shape, pickers),
        lack,
        button("Check the table", check, { class: "primary" }),
      ),
    ),
  );
  return { ...whole, take: async (/** @type {File} */ file) => setText(await engine.textOf(file)) };
}

/**
 * @param {Work} work
 * @param {Path} path
 */
export function tableClaimCard(work, path) {
  const at = (/** @type {string} */ key) => [...path, key];
  const options = sides(work.model);
  /** @type {(key: string, label: string, all: Option[]) => import("../dom.js").Part} */
  const side = (key, label, all) => {
    const control = choice(all, (value) => work.put(at(key), value || undefined));
    return field(label, control, () => axisValue(all, work.get(at(key)) ?? ""), { path: at(key) });
  };
  const build = async () => {
    const measure = await buildMeasure(work, { title: "What does each cell hold?", action: "Use this" });
    if (measure) await work.put(at("measure"), measure.code);
  };
  const cells = textBox((value) => work.put(at("measure"), value), {
    isCode: true,
    placeholder: "A chance of its row or column",
  });
  const skipped = textBox(
    (value) =>
      work.put(
        at("skip"),
        value
          ?.toString()
          .split("\n")
          .filter((line) => line.trim()),
      ),
    { lines: 2 },
  );
  return card(
    () => work.text(at("says")) || "A table",
    path,
    () => work.put(path, undefined),
    keyField(work, at("table"), "The table", (change) =>
      textBox((text) => text && change(text), { lines: 4, isCode: true }),
    ),
    side("rows", "A row for each", options),
    side("columns", "A column for each", [JUST_ONE, ...options]),
    folded(
      "If it is read wrongly",
      field("Each cell holds", cells, () => work.get(at("measure")), {
        path: at("measure"),
        aside: button("Choose…", build, { class: "link" }),
      }),
      field(
        "Headings to skip, one to a line",
        skipped,
        () => [work.get(at("skip")) ?? []].flat().join("\n"),
        { path: at("skip") },
      ),
      keyField(work, at("unit"), "Figures with no % sign are", (change) =>
        menu(UNITS, change, { placeholder: "Work it out" }),
      ),
      keyField(work, at("shares_of"), "What adds up to 100%", (change) =>
        menu(WHOLES, change, { placeholder: "Work it out" }),
      ),
      keyField(work, at("within"), "Allow each cell to be off by", (change) =>
        textBox(change, { placeholder: "Only its rounding, or such as 1%" }),
      ),
    ),
  );
}
