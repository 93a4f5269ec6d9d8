/**
 * Half of a character, which a clipboard can hold, is no text to the engine.
 * @param {unknown} request
 */
export function jsonOf(request) {
  return JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}
