// The first screen: the jobs that people come with, their own work, and all there is to start from.

import { loose } from "../controls/choice.js";
import { button, fill, h } from "../dom.js";
import { gameOf } from "../form/options.js";
import * as engine from "../host/engine.js";
import { forgetDraft, keepDraft, listedDrafts, newDraft } from "../state/drafts.js";
import { attempt } from "./problem.js";
import { sketches } from "./sketches.js";

/** @import {Draft} from "../state/drafts.js" */
/** @import {Gallery, Start} from "../types.js" */

/**
 * @typedef {object} Ways
 * @property {(draft: Draft, tab?: string) => void} open
 * @property {(tab: string) => void} begin Opens a tab on a new scenario.
 * @property {() => unknown} openFile
 */

const JOBS = [
  ["check", "Check a claim or a table", "Is the wiki right? Paste its table, and get it back corrected."],
  ["mods", "Check or balance a mod", "See what it breaks and what it changes, and find the number to type."],
  ["observations", "Was I just unlucky?", "Hold your own notes, or a save, against the real odds."],
];
const MOST_RECENT = 4;

/**
 * @param {Gallery} gallery
 * @param {Ways} ways
 */
export function home(gallery, ways) {
  const pictures = sketches();
  const card = (/** @type {Start} */ start) => {
    const open = () => ways.open(newDraft(start.name, start.text, { isWorded: !start.subject }));
    const label = h(
      "span",
      {},
      start.subject && h("strong", {}, start.subject),
      h("span", {}, start.about ?? start.title),
    );
    const face = h(
      "button",
      { type: "button", class: start.subject ? "start model" : "start", click: open },
      pictures.of(
        start.subject ? [start, ...gallery.examples.filter((own) => own.model === start.model)] : [start],
      ),
      label,
    );
    return h(
      "li",
      { "data-words": loose(`${start.title} ${start.about ?? ""} ${start.name} ${start.model}`) },
      face,
    );
  };
  const shelf = (/** @type {string} */ title, /** @type {Start[]} */ starts) =>
    h("div", { class: "shelf" }, h("h3", {}, title), h("ul", { class: "cards" }, ...starts.map(card)));
  const gameSection = (/** @type {string} */ title, /** @type {string | undefined} */ id) => {
    const isOwn = (/** @type {Start} */ start) =>
      gameOf(gallery, start.model)?.id === id && !start.is_of_ledger;
    const models = shelf("Pick a mechanic, and set it up yourself", gallery.models.filter(isOwn));
    const examples = shelf("Or open a finished question", gallery.examples.filter(isOwn));
    return h("section", { "data-words": loose(title) }, h("h2", {}, title), models, examples);
  };
  const sections = [
    ...gallery.games.map((game) => gameSection(game.name, game.id)),
    gameSection("Other mechanics, written as dice and formulas", undefined),
    ledgerSection(gallery, ways),
  ];

  const nothing = h("p", { class: "empty", role: "status" });
  const search = h("input", {
    type: "search",
    placeholder: "Search: traits, huts, quality…",
    "aria-label": "Search",
  });
  search.addEventListener("input", () => {
    narrow(sections, search.value);
    const hasAny = sections.some((section) => !section.hidden);
    fill(
      nothing,
      !hasAny &&
        "Nothing has that in its title. " +
          "Try another word, or pick the nearest mechanic and set it up yourself.",
    );
  });
  const job = (/** @type {string[]} */ [tab = "", title, text]) =>
    h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "job", click: () => ways.begin(tab) },
        h("strong", {}, title),
        h("span", {}, text),
      ),
    );
  const recent = h("section", { class: "recent" });
  const heading = h("h1", { tabindex: -1 }, "What are the odds?");
  const element = h(
    "main",
    { class: "home" },
    h(
      "header",
      {},
      h("p", { class: "brand" }, h("img", { src: "icon.svg", alt: "" }), "oddsmith"),
      button("Open a file…", ways.openFile),
    ),
    heading,
    h(
      "p",
      { class: "lead" },
      "Pick a question below. oddsmith plays it out millions of times, and gives you a chart to publish.",
    ),
    h("ul", { class: "jobs" }, ...JOBS.map(job)),
    recent,
    search,
    nothing,
    ...sections,
    h(
      "footer",
      {},
      `oddsmith ${gallery.version}. It measures a model of each game, read from its code and data. ` +
        "Nothing leaves this computer.",
    ),
  );
  const enter = () => {
    listRecent(recent, ways, MOST_RECENT);
    pictures.start();
    heading.focus({ preventScroll: true });
  };
  return { element, enter, leave: pictures.stop };
}

/**
 * Some of the ledger's scenarios name another finished scenario as their model.
 * @param {Gallery} gallery
 * @param {string} model
 */
async function modelFilesOf(gallery, model) {
  const file = gallery.examples.find((own) => model.endsWith(`/${own.name}.toml`));
  return file ? [await engine.giveText(model, file.text)] : [];
}

/**
 * @param {Gallery} gallery
 * @param {Ways} ways
 */
function ledgerSection(gallery, ways) {
  const entry = (/** @type {Start} */ { name, text, title, document, model }) => {
    const open = attempt(async () => {
      const files = await modelFilesOf(gallery, model);
      ways.open(newDraft(name, text, { isWorded: true, files }), "check");
    });
    const words = loose(`${title} ${document} ${model}`);
    return h(
      "li",
      { "data-words": words },
      button(title, open, { class: "link" }),
      h("small", {}, document ?? ""),
    );
  };
  const list = h("ul", { class: "ledger" }, ...gallery.examples.filter((own) => own.is_of_ledger).map(entry));
  return h(
    "section",
    {},
    h("h2", {}, "Published claims, already checked"),
    h("div", { class: "shelf" }, list),
  );
}

/**
 * @param {HTMLElement[]} sections
 * @param {string} typed
 */
function narrow(sections, typed) {
  // A plural finds its singular.
  const words = typed.split(/\s+/).map((word) => loose(word).replace(/(?<=...)s$/, ""));
  for (const section of sections) {
    for (const item of section.querySelectorAll("li")) {
      item.hidden = !words.every((word) => `${section.dataset.words} ${item.dataset.words}`.includes(word));
    }
    for (const holder of [...section.querySelectorAll(".shelf"), section]) {
      holder.toggleAttribute("hidden", !holder.querySelector("li:not([hidden])"));
    }
  }
}

/**
 * @param {HTMLElement} holder
 * @param {Ways} ways
 * @param {number} most
 */
function listRecent(holder, ways, most) {
  const drafts = listedDrafts();
  const entry = (/** @type {Draft} */ draft) => {
    const title = draft.title ?? draft.name;
    const time = new Date(draft.changed ?? 0).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const restore = () => {
      keepDraft(draft);
      listRecent(holder, ways, most);
    };
    const remove = () => {
      forgetDraft(draft);
      const undo = button("Undo", restore, { class: "link" });
      fill(item, h("span", { class: "hint" }, `Deleted: ${title}`), undo);
      undo.focus();
    };
    const remover = button("×", remove, { class: "icon", "aria-label": `Delete ${title}` });
    const item = h(
      "li",
      {},
      button(title, () => ways.open(draft, draft.link?.tab), { class: "link" }),
      h("small", {}, time),
      remover,
    );
    return item;
  };
  const more =
    drafts.length > most &&
    button(`Show all ${drafts.length}`, () => listRecent(holder, ways, Infinity), { class: "link" });
  holder.hidden = drafts.length === 0;
  fill(holder, h("h2", {}, "Your work"), h("ul", {}, ...drafts.slice(0, most).map(entry)), more);
}
