// The shapes of what the host sends. The fields are named as in its JSON.

/** @typedef {string | number | boolean | unknown[] | Record<string, unknown>} Value */
/** @typedef {(string | number)[]} Path A key of the scenario, such as `["chart", 0, "by"]`. */
/** @typedef {Record<string, Value | undefined>} Table */
/** @typedef {{start: number, end: number}} Span Bytes of the scenario's text. */
/** @typedef {{values: Table, places: {path: Path, span: Span}[]}} Outline */

/**
 * @typedef {{edit: "set", path: Path, value: Value}
 *   | {edit: "remove", path: Path}
 *   | {edit: "add", list: string, table: Table}} Edit
 */

/** @typedef {{task: string} & Record<string, unknown>} Task */
/** @typedef {{name: string, text: string}} Saved A scenario, with the name of its file. */
/** @typedef {{name: string, key: string}} Given A file that the host has, and what a task calls it. */
/** @typedef {{text?: string, model?: string}} Input A task's scenario. */

/**
 * @typedef {object} Need What a link or a scenario names and does not hold.
 * @property {"game" | "mod" | "save"} kind
 * @property {string} name
 * @property {string | null} path
 * @property {"earlier" | {variant: string}} [side]
 * @property {string} [game] A game's id.
 */

/**
 * @typedef {object} Followed
 * @property {string} version
 * @property {string} name
 * @property {Task} task
 * @property {Record<string, string>} files
 * @property {Need[]} needs
 * @property {number} digest That of the sender's figures.
 */

/** @typedef {{name: string, base64: string}} EncodedFile */
/** @typedef {{title: string, done: number, total: number}} Progress */

/**
 * @typedef {object} Answer
 * @property {string} findings JSON, which the page keeps only to hand it back.
 * @property {string} html The findings as the engine draws them.
 * @property {string | null} patch
 * @property {string | null} link The address that gives it again, if the host knows that of a site.
 * @property {Fault | null} link_fault Why there is none all the same.
 * @property {boolean | null} is_as_sent Whether the figures have the digest that was given.
 */

/**
 * @typedef {object} Fault
 * @property {string} message
 * @property {string[]} advice
 * @property {{source: string, line: number, span: Span} | null} [location]
 * @property {{text: string}[]} [warnings]
 * @property {string} [denied] A path that the engine was not allowed to read.
 */

/**
 * @typedef {object} ValueForm
 * @property {"flag" | "whole" | "real" | "interval" | "numbers" | "name" | "names" | "word" | "rows"
 *   | "tables"} type
 * @property {[number | null, number | null]} [range]
 * @property {string[]} [choices]
 * @property {string[]} [labels]
 * @property {string} [word]
 */

/**
 * @typedef {object} RequestKey
 * @property {string} name
 * @property {Value | null} default
 * @property {ValueForm[]} takes
 * @property {string} label
 * @property {string} hint
 * @property {string | null} unit
 * @property {boolean} is_share
 * @property {[number, number] | null} slider
 * @property {boolean} is_rare
 */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {"condition" | "whole number" | "number" | "category" | "set" | "list"} type
 * @property {string} about
 * @property {string[]} [values]
 * @property {string[]} [labels]
 * @property {[number | null, number | null]} [range]
 * @property {boolean} [is_of_group]
 */

/**
 * @typedef {object} Model
 * @property {string} name
 * @property {string} about
 * @property {string} samples_are
 * @property {string[]} rules
 * @property {boolean} is_custom
 * @property {boolean} can_be_exact
 * @property {RequestKey[]} request
 * @property {Column[]} columns
 * @property {Record<string, string>} families
 * @property {Record<string, Value>} figures
 * @property {string[]} figures_in_code
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {string} name
 * @property {string} usual_model
 * @property {boolean} mods_need_install
 * @property {boolean} has_patches
 */

/**
 * @typedef {object} Start A model or a finished scenario.
 * @property {string} name
 * @property {string} model
 * @property {string} title
 * @property {string} text
 * @property {string} [subject] A model's, in a word or two.
 * @property {string} [about]
 * @property {string | null} [document]
 * @property {boolean} [is_of_ledger]
 */

/** @typedef {{version: string, games: Game[], models: Start[], examples: Start[]}} Gallery */
/** @typedef {{path: string, name: string, install_of: string | null, mod_of: string | null}} Folder */

/**
 * @typedef {object} Listing
 * @property {Folder} folder
 * @property {Folder | null} install The install that the folder is a part of.
 * @property {string | null} parent
 * @property {Folder[]} folders
 * @property {string[]} drives
 */

export {};
