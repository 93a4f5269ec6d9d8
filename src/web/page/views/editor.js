// The scenario as text. A text box cannot mark a stretch, so the same text lies behind it, marked.

import { fill, h } from "../dom.js";
import { sentence } from "./problem.js";

/** @import {Work} from "../state/work.js" */
/** @import {Fault} from "../types.js" */

/** @param {Work} work */
export function editor(work) {
  const backdrop = h("pre", { "aria-hidden": "true" });
  const note = h("p", { id: "editor-note", class: "problem", hidden: true });
  const input = h("textarea", {
    "aria-label": "The scenario as text",
    "aria-describedby": note.id,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  /** @type {[number, number] | undefined} */
  let marked;

  const paint = () => {
    // A last line that is empty takes up room only with something on it.
    const text = `${input.value} `;
    const [start, end] = marked ?? [0, 0];
    fill(backdrop, text.slice(0, start), marked && h("mark", {}, text.slice(start, end)), text.slice(end));
  };
  const update = () => {
    if (input.value !== work.draft.text) {
      [input.value, marked] = [work.draft.text, undefined];
    }
    paint();
  };
  input.addEventListener("input", () => {
    marked = undefined;
    paint();
    work.type(input.value);
  });

  /** @param {Fault | undefined} fault One in this very text. */
  const mark = (fault) => {
    const place = fault?.location;
    const bytes = new TextEncoder().encode(place ? input.value : "");
    const position = (/** @type {number} */ byte) => new TextDecoder().decode(bytes.subarray(0, byte)).length;
    marked = place ? [position(place.span.start), position(place.span.end)] : undefined;
    note.hidden = !place;
    if (place)
      fill(
        note,
        `Line ${place.line}: `,
        ...[fault.message, ...fault.advice].flatMap((own) => [...sentence(own), " "]),
      );
    input.setAttribute("aria-invalid", String(Boolean(place)));
    paint();
  };
  const goToMark = () => {
    input.focus({ preventScroll: true });
    if (marked) input.setSelectionRange(...marked);
    backdrop.querySelector("mark")?.scrollIntoView({ block: "center" });
  };

  const head = h(
    "p",
    { class: "hint" },
    "The same scenario as the form. Change either one, and the other follows. " +
      "A line that starts with # is a comment.",
  );
  const element = h(
    "div",
    { class: "editor stack" },
    head,
    h("div", { class: "sheet" }, backdrop, input),
    note,
  );
  return { element, update, mark, goToMark };
}
