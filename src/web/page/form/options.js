// What a model's description offers to pick from, in the game's words.

import { loose, optionOf } from "../controls/choice.js";

/** @import {Option} from "../controls/choice.js" */
/** @import {Column, Gallery, Model, RequestKey, Value, ValueForm} from "../types.js" */

/** What tells a request key from a column of the same name. */
export const REQUEST = "request.";

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {RequestKey} key
 * @param {ValueForm["type"][]} types
 */
export function formOf(key, ...types) {
  return key.takes.find((form) => types.includes(form.type));
}

/**
 * @param {RequestKey} key
 * @returns {Option[]}
 */
export function namesOf(key) {
  const { choices = [], labels = [] } = formOf(key, "name", "names") ?? {};
  return choices.map((value, index) => ({ value, label: labels[index] ?? value }));
}

/**
 * @param {RequestKey} key
 * @returns {Option[]}
 */
export function wordsOf(key) {
  return key.takes.flatMap(({ word }) => (word ? { value: word, label: capitalised(word) } : []));
}

/**
 * @param {Column} column
 * @returns {Option[]}
 */
export function valuesOf({ values = [], labels = [] }) {
  return values.map((value, index) => ({ value, label: labels[index] ?? value }));
}

/** @param {Column} column */
export function isNumber(column) {
  return column.type === "number" || column.type === "whole number";
}

/**
 * @param {Model} model
 * @param {(column: Column) => boolean} [isWanted]
 * @returns {Option[]}
 */
export function columnOptions(model, isWanted = () => true) {
  const columns = model.columns.filter((column) => column.type !== "list" && isWanted(column));
  return columns.map(({ name, about }) => ({ value: name, label: about }));
}

/**
 * What a chart can show: a column, or all of a family side by side.
 * @param {Model} model
 */
export function chartOptions(model) {
  const families = Object.entries(model.families);
  const options = families.map(([prefix, label]) => ({ value: `${prefix}.*`, label: `${label} (each one)` }));
  return [...columnOptions(model), ...options];
}

/**
 * The settings that can take several values in turn.
 * @param {Model} model
 * @returns {Option[]}
 */
export function settingOptions(model) {
  const canVary = (/** @type {RequestKey} */ key) =>
    formOf(key, "flag") || key.slider || namesOf(key).length > 1;
  return model.request.filter(canVary).map((key) => ({ value: REQUEST + key.name, label: key.label }));
}

/**
 * What results can be laid out by.
 * @param {Model} model
 * @param {(column: Column) => boolean} isWanted
 * @returns {Option[]}
 */
export function axisOptions(model, isWanted) {
  return [
    ...settingOptions(model).map((option) => ({ ...option, group: "A setting, at each of its values" })),
    ...columnOptions(model, isWanted).map((option) => ({ ...option, group: "What comes out" })),
  ];
}

/**
 * The option that a scenario means. It may leave out the prefix of a request key.
 * @param {Option[]} options
 * @param {Value | undefined} value
 */
export function axisValue(options, value) {
  if (value === undefined) return undefined;
  const known = optionOf(options, value) ?? optionOf(options, REQUEST + String(value));
  return known?.value ?? [value].flat().join(", ");
}

/**
 * @param {Model} model
 * @param {string} name With or without its prefix.
 */
export function keyNamed(model, name) {
  return model.request.find((key) => [key.name, REQUEST + key.name].map(loose).includes(loose(name)));
}

/**
 * @param {Gallery} gallery
 * @param {string} model
 */
export function gameOf(gallery, model) {
  return gallery.games.find((game) => model.toLowerCase().startsWith(`${game.id}.`));
}
