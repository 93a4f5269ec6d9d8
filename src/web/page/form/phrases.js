// From choices to an expression, and to the same in words.

/** @import {Column} from "../types.js" */

/** @typedef {{code: string, words: string}} Phrase */
/** @typedef {{words: string, code: (column: string, value: string) => string}} Relation */
/** @typedef {Phrase & {isOfGroup: boolean}} Test */

/** @type {(words: string, operator: string) => Relation} */
const comparing = (words, operator) => ({ words, code: (column, value) => `${column} ${operator} ${value}` });

const ORDERS = [
  comparing("is at least", ">="),
  comparing("is at most", "<="),
  comparing("is more than", ">"),
  comparing("is less than", "<"),
];

/** @type {Record<Column["type"], Relation[]>} */
export const RELATIONS = {
  category: [comparing("is", "=="), comparing("is not", "!=")],
  set: [
    { words: "includes", code: (column, value) => `has(${column}, ${value})` },
    { words: "does not include", code: (column, value) => `not has(${column}, ${value})` },
  ],
  condition: [
    { words: "is so", code: (column) => column },
    { words: "is not so", code: (column) => `not ${column}` },
  ],
  "whole number": [...ORDERS, comparing("is exactly", "=="), comparing("is not", "!=")],
  // Decimals are not exact, so nothing tests them for equality.
  number: ORDERS,
  list: [],
};

/** @param {string} name */
export function quoted(name) {
  return name.includes("'") ? `"${name}"` : `'${name}'`;
}

/**
 * Several tests as one. In a group, those of a member must all be met by the same member.
 * @param {Test[]} tests
 * @param {"and" | "or"} link
 * @param {"any" | "all" | undefined} members `undefined` if there is no group.
 * @returns {Phrase}
 */
export function joined(tests, link, members) {
  /** @type {(all: Phrase[]) => Phrase} */
  const join = (all) => ({
    code: all.map((own) => own.code).join(` ${link} `),
    words: all.map((own) => own.words).join(` ${link} `),
  });
  const ofMember = tests.filter((test) => !test.isOfGroup);
  if (!members || ofMember.length === 0) return join(tests);
  const { code, words } = join(ofMember);
  const across = {
    code: `${members}(${code})`,
    words: `${words} (${members === "any" ? "at least one" : "each"})`,
  };
  return join([across, ...tests.filter((test) => test.isOfGroup)]);
}
