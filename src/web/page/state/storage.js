// What the browser keeps across a reload. A browser that refuses to keep anything still gets a page.

const PREFIX = "oddsmith.";

/** @typedef {"tab" | "browser"} Reach */

/** A name that nothing has had. `crypto.randomUUID` is missing from a page that comes over plain HTTP. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @param {Reach} reach */
function storage(reach) {
  return reach === "tab" ? sessionStorage : localStorage;
}

/**
 * @template T
 * @param {Reach} reach
 * @param {string} name
 * @param {T} otherwise
 * @returns {T}
 */
export function recall(reach, name, otherwise) {
  try {
    return JSON.parse(storage(reach).getItem(PREFIX + name) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/**
 * @param {Reach} reach
 * @param {string} name
 * @param {unknown} value `undefined` forgets it.
 * @returns {boolean} Whether the browser had room for it.
 */
export function keep(reach, name, value) {
  try {
    if (value === undefined) storage(reach).removeItem(PREFIX + name);
    else storage(reach).setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} start */
export function namesStartingWith(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
