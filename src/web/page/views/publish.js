// Taking away a whole report.

import { copy, download, downloadFile } from "../controls/transfer.js";
import { button, h } from "../dom.js";
import * as engine from "../host/engine.js";
import { attempt, complain } from "./problem.js";

/** @import {Shown} from "./report.js" */

const MARKUPS = { wiki: "wikitext", bbcode: "BBCode", markdown: "Markdown" };
const ROWS = 10_000;

/**
 * A scenario that is too large for a link has the button all the same, which then says so.
 * @param {Shown} shown
 */
export function linkButton({ answer: { link, link_fault } }) {
  if (link) return button("Copy a link", () => copy(link));
  return link_fault && button("Copy a link", () => complain(new engine.Failure(link_fault)));
}

/**
 * @param {Shown} shown
 * @param {string} name What its files are called.
 */
export function publishMenu({ answer, saved, files }, name) {
  const text = async (/** @type {string} */ markup) => (await engine.exportText(answer, saved, markup)).text;
  const item = (/** @type {string} */ label, /** @type {() => Promise<unknown>} */ action) =>
    button(label, () => {
      close();
      return attempt(action)();
    });
  const summary = h("summary", { class: "button" }, "Whole report");
  const items = h(
    "div",
    { class: "menu-items" },
    item("Download it, with every chart (ZIP)", async () =>
      downloadFile((await engine.exportFile(answer, saved, "archive")).file, `${name}.zip`),
    ),
    item("Download every figure (CSV)", async () => download(`${name}.csv`, await text("csv"))),
    saved &&
      item(`Download ${ROWS.toLocaleString("en")} samples (CSV)`, async () =>
        downloadFile((await engine.samples(saved.text, ROWS, files)).file, `${name}-samples.csv`),
      ),
    ...Object.entries(MARKUPS).map(([markup, label]) =>
      item(`Copy it as ${label}`, async () => copy(await text(markup))),
    ),
  );
  const menu = h("details", { class: "menu" }, summary, items);
  const close = () => {
    menu.open = false;
    summary.focus();
  };
  menu.addEventListener("keydown", (event) => event.key === "Escape" && close());
  // Safari gives a pressed button no focus, and the menu would close before the click.
  items.addEventListener("mousedown", (event) => event.preventDefault());
  menu.addEventListener("focusout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && menu.contains(relatedTarget))) menu.open = false;
  });
  return menu;
}
