// A first choice of a pasted table's rows and columns, by whose names it mentions. The user sees it and
// may change it, and the engine refuses headings that do not fit. It cannot refuse a table that is read
// the wrong way round, so where that could happen nothing is chosen.

import { loose } from "../controls/choice.js";
import { axisOptions, keyNamed, namesOf, REQUEST, valuesOf } from "./options.js";

/** @import {Option} from "../controls/choice.js" */
/** @import {Model} from "../types.js" */

/**
 * @typedef {object} Mention What a table has of a setting or a column.
 * @property {string} side
 * @property {boolean} isSetting
 * @property {number[]} namings The cells that have its name.
 * @property {number[]} places The first cell with each of its values, if there are several.
 */

/** @param {Model | null} model */
export function sides(model) {
  return model ? axisOptions(model, (column) => column.type !== "number") : [];
}

/**
 * @param {Model} model
 * @param {string} text
 * @returns {{rows?: string, columns?: string}} `columns` is empty for just one column of figures.
 */
export function likelySides(model, text) {
  const cells = text.split(/[|!\n\t,;[\]{}]+/).map((cell) => loose(cell.replace(/'{2,}|\*|\(.*\)/g, "")));
  const mentions = sides(model).map((side) => mentionOf(model, side, cells));
  const [first = [], second = []] = rivalries(mentions);
  const [one, other] = [winner(first, second), winner(second, first)];
  if (!one || (second.length > 0 && !other)) return {};
  if (!other) {
    const isList = !one.isSetting && one.places.length > 0 && text.trim().split("\n").length > 2;
    return { rows: one.side, columns: isList ? "" : undefined };
  }
  // The names of the columns all stand in the header, before any row's. Numbers head rows.
  const last = (/** @type {Mention} */ own) => (own.places.length > 0 ? Math.max(...own.places) : Infinity);
  if (last(one) === last(other)) return {};
  const [rows, columns] = last(one) > last(other) ? [one, other] : [other, one];
  return { rows: rows.side, columns: columns.side };
}

/**
 * @param {Model} model
 * @param {Option} side
 * @param {string[]} cells
 * @returns {Mention}
 */
function mentionOf(model, side, cells) {
  const key = side.value.startsWith(REQUEST) ? keyNamed(model, side.value) : undefined;
  const column = model.columns.find((own) => own.name === side.value);
  const values = key ? namesOf(key) : column ? valuesOf(column) : [];
  const placeOf = (/** @type {Option} */ { value, label }) =>
    Math.min(...[value, label].map((name) => cells.indexOf(loose(name))).filter((place) => place >= 0));
  const places = values.map(placeOf).filter(Number.isFinite);
  const names = [side.label, key?.name ?? side.value].map(loose);
  return {
    side: side.value,
    isSetting: Boolean(key),
    namings: cells.flatMap((cell, place) =>
      names.some((name) => [name, `${name}level`].includes(cell)) ? place : [],
    ),
    places: places.length > 1 ? places : [],
  };
}

/**
 * Those that explain the same cells, and explain most of them. The best explained cells come first.
 * @param {Mention[]} mentions
 * @returns {Mention[][]}
 */
function rivalries(mentions) {
  const score = (/** @type {Mention} */ own) => own.places.length + Math.sign(own.namings.length) / 2;
  const [best, ...others] = mentions.filter(score).sort((a, b) => score(b) - score(a));
  if (!best) return [];
  const overlaps = (/** @type {Mention} */ own) =>
    [...own.places, ...own.namings].some((place) => best.places.includes(place));
  const rivals = others.filter((own) => overlaps(own) && own.places.length === best.places.length);
  return [[best, ...rivals], ...rivalries(others.filter((own) => !overlaps(own)))];
}

/**
 * @param {Mention[]} rivals
 * @param {Mention[]} across Those for the table's other side.
 */
function winner(rivals, across) {
  // A table needs something that comes out, and its other side is then most often a setting.
  const wantsSetting = across.length > 0 && across.every((own) => !own.isSetting);
  const suited = rivals.filter((own) => own.isSetting === wantsSetting);
  const left = suited.length > 0 ? suited : rivals;
  // Two settings with the same values, such as attacker and defender, may be the table's two sides.
  const likely = left.length > 1 ? left.filter((own) => own.namings.length > 0 && !own.isSetting) : left;
  return likely.length === 1 ? likely[0] : undefined;
}
