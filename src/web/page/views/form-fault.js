// Showing a fault of the scenario at the field that wrote that part of it.

import { h } from "../dom.js";
import { sentence } from "./problem.js";

/** @import {Fault, Outline} from "../types.js" */

/**
 * @param {HTMLElement} form
 * @param {Outline | null} outline
 * @param {Fault | undefined} fault
 * @returns {HTMLElement | undefined} The field or the card, if the form shows one for it.
 */
export function markInForm(form, outline, fault) {
  for (const old of form.querySelectorAll(".field-problem")) old.remove();
  const start = fault?.location?.span.start ?? -1;
  const path = outline?.places.find(({ span }) => span.start <= start && start < span.end)?.path;
  if (!fault || !path) return undefined;

  const shown = [...form.querySelectorAll("[data-path]")].filter((own) => !own.closest("[hidden]"));
  const at = (/** @type {unknown[]} */ wanted) =>
    shown.find((own) => own.getAttribute("data-path") === JSON.stringify(wanted));
  const holder = at(path) ?? at(path.slice(0, -1));
  if (!(holder instanceof HTMLElement)) return undefined;
  holder.append(h("p", { class: "field-problem problem-text" }, ...sentence(fault.message)));
  holder.closest("details")?.setAttribute("open", "");
  return holder;
}
