// What to show: charts, tables, and measures such as a chance.

import { choice, menu, optionOf } from "../controls/choice.js";
import { checkBox, field, textBox } from "../controls/field.js";
import { numberBox, numbersBox } from "../controls/number.js";
import { button, h, keyed, remade, saying, stack, when } from "../dom.js";
import { buildCondition, buildMeasure } from "./builder.js";
import { REQUEST, axisOptions, axisValue, chartOptions, isNumber } from "./options.js";
import { card, folded, hint, section } from "./section.js";
import { along, sweptName, withoutSweep } from "./sweep.js";

/** @import {Control, OnChange} from "../controls/field.js" */
/** @import {Work} from "../state/work.js" */
/** @import {Column, Edit, Model, Path} from "../types.js" */

const USUAL_TRIES = 100;
const NOTHING = { value: "", label: "Nothing" };
const LAYOUTS = [
  { value: "", label: "Whatever suits it" },
  { value: "overlay", label: "All in one plot" },
  { value: "panels", label: "A plot for each" },
  { value: "area", label: "Stacked to 100%" },
  { value: "line", label: "Lines" },
  { value: "heatmap", label: "Coloured cells" },
  { value: "band", label: "Median and spread" },
];

/**
 * Where a setting and a column have one name, a split by the column is the cheaper and the likelier.
 * @param {import("../controls/choice.js").Option} a
 * @param {import("../controls/choice.js").Option} b
 */
function columnsFirst(a, b) {
  return Number(a.value.startsWith(REQUEST)) - Number(b.value.startsWith(REQUEST));
}

/** @param {Column} column */
function canSplit(column) {
  return ["category", "condition", "whole number"].includes(column.type);
}

/**
 * A field for one key of the scenario.
 * @param {Work} work
 * @param {Path} path
 * @param {string} label
 * @param {(onChange: OnChange) => Control} make
 * @param {string} [help]
 */
export function keyField(work, path, label, make, help) {
  // A key that says nothing is left out of the text.
  const control = make((value) => work.put(path, value === "" || value === false ? undefined : value));
  return field(label, control, () => work.get(path), { path, hint: help });
}

/** @param {Work} work */
export function chartsSection(work) {
  const cards = (/** @type {string} */ list) =>
    keyed(h("div", { class: "stack" }), () =>
      work.tablesOf(list).flatMap((table, index) => {
        const { model } = work;
        const kind = ["rows", "of", "measure"].find((key) => key in table);
        const make = kind === "rows" ? tableCard : chartCard;
        return model ? [[`${work.shape} ${index} ${kind}`, () => make(work, model, [list, index])]] : [];
      }),
    );
  const adders = () => {
    const { model } = work;
    if (!model) return stack();
    const addChart = (/** @type {string} */ of) => {
      const by = of.endsWith(".*") ? undefined : work.keysOf("sweep")[0];
      return work.edit({ edit: "add", list: "chart", table: { of, by } });
    };
    const addTable = (/** @type {string} */ option) => {
      const { name, edits } = along(work, option);
      const columns = model.columns.find((own) => own.type === "category" && own.name !== name)?.name;
      return work.edit(...edits, { edit: "add", list: "table", table: { rows: name, columns } });
    };
    const [charts, rows] = [chartOptions(model), axisOptions(model, (column) => column.type !== "number")];
    return stack(
      field("Add a chart of", choice(charts, addChart, { placeholder: "Choose…" }), () => undefined),
      field(
        "Add a table with a row for each",
        choice(rows, addTable, { placeholder: "Choose…" }),
        () => undefined,
      ),
    );
  };
  const isEmpty = () => work.tablesOf("chart").length + work.tablesOf("table").length === 0;
  const usual = when(isEmpty, stack(hint("You see the usual charts. Add your own to split or narrow one.")));
  return section(
    "Charts and tables",
    usual,
    cards("chart"),
    cards("table"),
    remade(() => work.shape, adders),
  );
}

/**
 * Picks what a chart is split by, or a table laid out by. A sweep that nothing else uses goes too.
 * @param {Work} work
 * @param {Path} path
 * @param {string} label
 * @param {import("../controls/choice.js").Option[]} options
 */
function axisField(work, path, label, options) {
  const pick = (/** @type {string} */ option) => {
    const { name, edits } = along(work, option);
    const former = sweptName(work, work.text(path));
    const views = [...work.tablesOf("chart"), ...work.tablesOf("table")];
    const uses = views.flatMap(({ by, rows, columns }) => [by, rows, columns].flat());
    const isLast = uses.filter((own) => sweptName(work, String(own)) === former).length === 1;
    const isNeeded = former === name || work.tablesOf("claim").length > 0;
    /** @type {Edit} */
    const own = name === "" ? { edit: "remove", path } : { edit: "set", path, value: name };
    return work.edit(...(former && isLast && !isNeeded ? withoutSweep(work, former) : []), ...edits, own);
  };
  return field(label, choice(options, pick), () => axisValue(options, work.get(path) ?? ""), { path });
}

/**
 * @param {Work} work
 * @param {Path} path
 * @param {string} samples What they are called.
 */
function filterField(work, path, samples) {
  const build = async () => {
    const purpose = { title: `Show only the ${samples} where…`, action: "Show only these" };
    const phrase = await buildCondition(work, purpose, { isOfMember: true });
    if (phrase) await work.put(path, phrase.code);
  };
  const box = textBox((value) => work.put(path, value), { isCode: true, placeholder: `All ${samples}` });
  return field("Only where", box, () => work.get(path), {
    path,
    aside: button("Choose…", build, { class: "link" }),
  });
}

/**
 * @param {Work} work
 * @param {Model} model
 * @param {Path} path
 */
function chartCard(work, model, path) {
  const at = (/** @type {string} */ key) => [...path, key];
  const subjects = chartOptions(model);
  const isOfMeasure = work.get(at("of")) === undefined;
  const isChart = path[0] === "chart";
  const variants = work.tablesOf("variant").length > 0 ? [{ value: "variant", label: "Variant" }] : [];
  const splits = [
    NOTHING,
    ...variants,
    ...axisOptions(model, (column) => !isOfMeasure && canSplit(column)).sort(columnsFirst),
  ];
  const title = () => {
    const subject = work.text(at(isOfMeasure ? "measure" : "of"));
    return work.text(at("title")) || (optionOf(subjects, subject)?.label ?? subject);
  };
  // These keys were about what it showed before.
  const pick = (/** @type {string} */ of) => {
    const outdated = ["title", "file", "x_label", "range", "bins", "cumulative", "layout"];
    if (of.endsWith(".*")) outdated.push("by");
    const edits = outdated.map((key) => /** @type {Edit} */ ({ edit: "remove", path: at(key) }));
    return work.edit({ edit: "set", path: at("of"), value: of }, ...edits);
  };
  const isOfNumber = () => {
    const column = model.columns.find((own) => own.name === work.text(at("of")));
    return !column || isNumber(column);
  };
  return card(
    title,
    path,
    () => work.put(path, undefined),
    !isOfMeasure && field("Show", choice(subjects, pick), () => work.get(at("of")), { path: at("of") }),
    when(() => !work.text(at("of")).endsWith(".*"), axisField(work, at("by"), "Split by", splits)),
    folded(
      "Narrow it, or change its look",
      !isOfMeasure && filterField(work, at("where"), model.samples_are),
      keyField(work, at("title"), "Title", (change) => textBox(change, { placeholder: "Made up for you" })),
      isChart &&
        keyField(work, at("layout"), "Layout", (change) =>
          menu(LAYOUTS, change, { placeholder: LAYOUTS[0]?.label }),
        ),
      when(
        isOfNumber,
        keyField(work, at("range"), "From and to", (change) => numbersBox(change, "Such as 0, 100")),
      ),
      isChart &&
        !isOfMeasure &&
        when(isOfNumber, keyField(work, at("cumulative"), "Add up to each value", checkBox)),
      isChart && keyField(work, at("log"), "Logarithmic scale", checkBox),
    ),
  );
}

/**
 * @param {Work} work
 * @param {Model} model
 * @param {Path} path
 */
function tableCard(work, model, path) {
  const at = (/** @type {string} */ key) => [...path, key];
  const axes = axisOptions(model, (column) => column.type !== "number");
  const measures = () =>
    work.keysOf("measures").map((name) => ({ value: name, label: name, group: "One of your measures" }));
  const columns = () =>
    axisField(work, at("columns"), "A column for each", [NOTHING, ...axes, ...measures()]);
  return card(
    () => work.text(at("title")) || "Table",
    path,
    () => work.put(path, undefined),
    axisField(work, at("rows"), "A row for each", axes),
    remade(() => JSON.stringify(measures()), columns),
    folded(
      "Narrow it, or change its look",
      filterField(work, at("where"), model.samples_are),
      keyField(work, at("title"), "Title", (change) => textBox(change, { placeholder: "Made up for you" })),
      keyField(work, at("decimals"), "Decimals", (change) =>
        numberBox(change, { placeholder: "As many as are sure" }),
      ),
    ),
  );
}

/**
 * @param {Work} work
 * @param {import("./builder.js").Measure} measure
 * @returns {{name: string, edit: Edit}}
 */
export function named(work, { code, words }) {
  let name = words;
  for (let number = 2; ![undefined, code].includes(work.text(["measures", name]) || undefined); number += 1) {
    name = `${words} (${number})`;
  }
  return { name, edit: { edit: "set", path: ["measures", name], value: code } };
}

/** @param {Work} work */
export function measuresSection(work) {
  const add = async () => {
    const measure = await buildMeasure(work, { title: "Find a chance or an average", action: "Work it out" });
    if (!measure) return;
    const edits = [named(work, measure).edit];
    // A report gives the tries that a chance needs once its scenario speaks of tries.
    if (measure.isChance && work.get(["tries"]) === undefined) {
      edits.push({ edit: "set", path: ["tries"], value: USUAL_TRIES });
    }
    await work.edit(...edits);
    dispatchEvent(new Event("show-results"));
  };
  const measureCard = (/** @type {string} */ name) => {
    const path = ["measures", name];
    return card(
      () => name,
      path,
      () => work.put(path, undefined),
      saying(h("code"), () => work.text(path)),
    );
  };
  const cards = keyed(h("div", { class: "stack" }), () =>
    work.keysOf("measures").map((name) => [name, () => measureCard(name)]),
  );
  const help = "Each chance also comes as that of at least one success in so many tries";
  const tries = keyField(work, ["tries"], "Tries you would make", (change) => numberBox(change), help);
  const hasTries = () => work.keysOf("measures").length;
  return section(
    "Chances and averages",
    cards,
    button("Find a chance or an average…", add),
    when(hasTries, tries),
  );
}
