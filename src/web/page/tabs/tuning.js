// Asking which figure moves a measure, and what that figure should be.

import { menu } from "../controls/choice.js";
import { field, textBox } from "../controls/field.js";
import { button, group, h, remade, stack, when } from "../dom.js";
import { buildMeasure } from "../form/builder.js";
import { figurePicker } from "../form/figures.js";
import { named } from "../form/views.js";
import { keep, recall } from "../state/storage.js";

/** @import {Figure} from "../form/figures.js" */
/** @import {Work} from "../state/work.js" */
/** @import {Task} from "../types.js" */

/** @type {Record<string, string>} */
const STARTERS = { sensitivity: "Rank the figures", tune: "Find the value" };

/**
 * @typedef {object} Goal
 * @property {string} [draft] The scenario that it is about.
 * @property {string} [measure] One of that scenario's, by name.
 * @property {Figure} [figure]
 * @property {string} [low]
 * @property {string} [high]
 * @property {string} [target]
 * @property {string} [within]
 * @property {string} [only]
 * @property {string} [asked] The task that was asked for. These take long, so each waits for its button.
 */

/**
 * @param {Work} work
 * @param {() => void} refresh
 * @param {{key: () => string, text: () => Promise<string>}} source The scenario with the game and the mod.
 */
export function tuning(work, refresh, source) {
  /** @type {Goal} */
  let kept = recall("tab", "goal", {});
  const goal = () => (kept.draft === work.draft.id ? kept : {});
  const change = (/** @type {Goal} */ part) => {
    kept = { ...goal(), draft: work.draft.id, asked: undefined, ...part };
    keep("tab", "goal", kept);
    refresh();
  };
  const measure = () =>
    work.keysOf("measures").find((name, _, all) => name === goal().measure || all.length === 1);

  const build = async () => {
    const built = await buildMeasure(work, { title: "What do you want to move?", action: "Use this" });
    if (!built) return;
    const { name, edit } = named(work, built);
    await work.edit(edit);
    change({ measure: name });
  };
  const measureField = remade(
    () => JSON.stringify(work.keysOf("measures")),
    () => {
      const options = work.keysOf("measures").map((name) => ({ value: name, label: name }));
      if (options.length === 0) return stack(button("Choose the chance or average to move…", build));
      const aside = button("Another…", build, { class: "link" });
      return field(
        "The chance or average to move",
        menu(options, (name) => change({ measure: name })),
        measure,
        { aside },
      );
    },
  );
  /**
   * @param {"low" | "high" | "target" | "within" | "only"} key
   * @param {string} label
   * @param {string} [placeholder]
   * @param {string} [hint]
   */
  const text = (key, label, placeholder, hint) =>
    field(
      label,
      textBox((value) => change({ [key]: value?.toString() }), { placeholder }),
      () => goal()[key],
      { hint },
    );
  const pick = (/** @type {Figure} */ figure) => {
    const reach = Number((3 * Number(figure.value) || 10).toPrecision(6));
    change({ figure, low: String(Math.min(0, reach)), high: String(Math.max(0, reach)) });
  };
  const figureField = remade(source.key, () =>
    figurePicker(
      "The figure to change",
      { text: source.text(), files: work.draft.files },
      {
        isWanted: (value) => typeof value === "number",
        read: () => goal().figure?.path,
        onPick: pick,
      },
    ),
  );
  const lacking = (/** @type {string} */ task) => {
    const { figure, target } = goal();
    if (!measure()) return "Choose the chance or average that you want to move.";
    if (task === "tune" && !figure)
      return "Choose the figure to change. “Which figures matter” helps if you do not know it.";
    return task === "tune" && !target ? "Say what it should come to." : undefined;
  };
  const starter = (/** @type {string} */ task) => {
    const ask = () => {
      change({ asked: task });
      dispatchEvent(new Event("show-results"));
    };
    const element = button(STARTERS[task] ?? "", ask, { class: "primary" });
    return { element, update: () => void (element.disabled = Boolean(lacking(task))) };
  };

  /** @param {() => string} mode */
  const form = (mode) =>
    stack(
      measureField,
      when(
        () => mode() === "sensitivity",
        stack(
          text(
            "only",
            "Only figures with this word",
            "All of them",
            "Such as TraitDef. It makes the search much quicker",
          ),
          starter("sensitivity"),
        ),
      ),
      when(
        () => mode() === "tune",
        stack(
          text("target", "It should come to", "Such as 2.5% or 30", "More digits ask for more precision"),
          figureField,
          when(
            () => goal().figure,
            group(h("div", { class: "row even" }), text("low", "Try from"), text("high", "Up to")),
          ),
          text("within", "Near enough is within", "Its last digit", "Reports call this --within"),
          starter("tune"),
        ),
      ),
    );

  /**
   * @param {string} task
   * @param {boolean} hasPatches
   * @returns {{task?: Task, next?: string}} The task has no scenario yet. While there is more to do
   *   first, it only asks for the measure as it stands.
   */
  const stepOf = (task, hasPatches) => {
    const { figure, low = "", high = "", target, within, only, asked } = goal();
    const lack =
      lacking(task) ?? (asked === task ? undefined : `Press “${STARTERS[task]}” when you are ready.`);
    if (lack) return { next: lack, task: measure() ? { task: "ask", measures: [measure()] } : undefined };
    if (task === "sensitivity")
      return { task: { task, measure: measure(), only: only?.trim().split(/\s+/) } };
    const vary = `${figure?.path}=${low.trim()}..${high.trim()}`;
    const patch = hasPatches && !figure?.isInCode;
    return { task: { task, measure: measure(), vary, target, within, patch } };
  };
  return { form, stepOf };
}
