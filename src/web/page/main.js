// Starts the page, and goes between the first screen and the bench.

import { toast } from "./controls/dialog.js";
import { pickFiles } from "./controls/transfer.js";
import { button, h } from "./dom.js";
import { gameOf } from "./form/options.js";
import * as engine from "./host/engine.js";
import { host } from "./host/host.js";
import { draftOfThisTab, newDraft } from "./state/drafts.js";
import { keep, recall } from "./state/storage.js";
import { Work } from "./state/work.js";
import { Bench } from "./views/bench.js";
import { offerFolder } from "./views/folders.js";
import { home } from "./views/home.js";
import { draftOfLink, isAtLink } from "./views/link.js";
import { areConfusable, needsOf } from "./views/needs.js";
import { attempt, faultOf, problemBox } from "./views/problem.js";

/** @import {Shelf} from "./host/host.js" */
/** @import {Draft} from "./state/drafts.js" */
/** @import {Gallery, Saved} from "./types.js" */

/**
 * @param {Gallery} gallery
 * @param {Saved | null} opening
 */
function start(gallery, opening) {
  const work = new Work();
  const goTo = (/** @type {string} */ tab) => {
    if (location.hash !== `#${tab}`) history.pushState(null, "", `#${tab}`);
    route();
  };
  const open = (/** @type {Draft} */ draft, tab = "explore") => {
    void work.open(draft);
    goTo(tab);
  };
  /** A new scenario of the model that was last in use, or for a mod, of the one that most mods bear on. */
  const blank = (isForMod = false) => {
    const named = (/** @type {string | undefined} */ name) => gallery.models.find((own) => own.name === name);
    const last = work.model?.is_custom ? undefined : named(work.model?.name);
    const game = gameOf(gallery, last?.name ?? "") ?? gallery.games[0];
    const start = (!isForMod && last) || named(game?.usual_model);
    return newDraft(start?.name ?? "", start?.text ?? "");
  };
  const begin = (/** @type {string} */ tab) => open(blank(tab === "mods"), tab);
  const tabInAddress = () => bench.tabs.find((own) => `#${own.id}` === location.hash);

  const attach = async (/** @type {File} */ file) =>
    work.attach((await engine.give(file)).given, [file.name, ...work.pathsTo(file.name)]);

  // The files that a scenario names may come with it, or later. Any other file is a table to check, or
  // something seen.
  const take = attempt(async (/** @type {File[]} */ files) => {
    const scenario = files.find((file) => /\.toml$/i.test(file.name));
    const [first] = files;
    if (first && tabInAddress() && files.every((file) => work.pathsTo(file.name).length > 0)) {
      for (const file of files) await attach(file);
      toast(`This scenario now reads the new ${files.map((file) => file.name).join(" and ")}.`);
    } else if (scenario) {
      const others = await Promise.all(files.filter((file) => file !== scenario).map(engine.give));
      const how = { isWorded: true, files: others.map((own) => own.given) };
      open(newDraft(scenario.name.replace(/\.toml$/i, ""), await engine.textOf(scenario), how));
    } else if (first) {
      const isSave = /\.(rws|gz)$/i.test(first.name);
      const likely = isSave || /\.[ct]sv$/i.test(first.name) ? "observations" : "check";
      if (!tabInAddress()) begin(likely);
      else if (isSave || !tabInAddress()?.take) goTo(likely);
      await tabInAddress()?.take?.(first);
      if (files.length > 1) toast(`Only ${first.name} was read. Give one file at a time.`);
    }
  });
  /**
   * A folder that nothing is waiting for is a game or a mod to look into.
   * @type {(shelf: Shelf, folders: FileSystemDirectoryEntry[]) => Promise<void>}
   */
  const takeFolders = async (shelf, folders) => {
    if (tabInAddress()) await work.described();
    const needs = tabInAddress() ? needsOf(work, gallery) : [];
    const names = folders.map((own) => own.name);
    if (areConfusable(names, needs)) {
      const advice = ["drop one at a time, as the page asks for it"];
      throw new engine.Failure({ message: "these folders could be taken for each other", advice });
    }
    toast("Looking through the folder…");
    for (const entry of folders) {
      const listing = await host.browse(await shelf.addDropped(entry));
      const folder = listing.install ?? listing.folder;
      if (offerFolder(folder)) continue;
      if (!folder.install_of && !folder.mod_of) {
        const advice = ["a RimWorld mod's folder holds About, and a Civ4 mod's holds Assets"];
        throw new engine.Failure({ message: `${folder.name} is neither a game nor a mod`, advice });
      }
      if (tabInAddress()) goTo("mods");
      else begin("mods");
      await tabInAddress()?.takeFolder?.(folder);
    }
  };
  /** Files come first, since a scenario among them may name the folders. */
  const takeDropped = attempt(async (/** @type {DataTransfer} */ { files, items }) => {
    const { shelf } = host;
    const entries = shelf ? [...items].map((item) => item.webkitGetAsEntry()) : [];
    const folders = /** @type {FileSystemDirectoryEntry[]} */ (entries.filter((own) => own?.isDirectory));
    await take([...files].filter((file) => !folders.some((own) => own.name === file.name)));
    if (shelf && folders.length > 0) await takeFolders(shelf, folders);
  });
  /** The link leaves the address, so that a reload brings back what its reader has changed since. */
  const followLink = attempt(async () => {
    const { hash } = location;
    const { draft, tab } = await draftOfLink(hash.slice(1), blank().text);
    if (location.hash !== hash) return;
    history.replaceState(null, "", `#${tab}`);
    open(draft, tab);
  });
  const openFile = async () => take(await pickFiles({ multiple: true }));

  const bench = new Bench(work, gallery, openFile);
  const first = home(gallery, { open, begin, openFile });
  const route = () => {
    const tab = tabInAddress();
    const wasHome = bench.element.hidden;
    bench.element.hidden = !tab;
    first.element.hidden = Boolean(tab);
    for (const window of document.querySelectorAll("dialog")) window.close();
    if (!tab) {
      document.title = "oddsmith";
      bench.leave();
      if (isAtLink()) void followLink();
      return first.enter();
    }
    first.leave();
    if (!work.draft.id) void work.open(draftOfThisTab() ?? blank());
    bench.enter(tab);
    if (wasHome) bench.element.querySelector("h1")?.focus();
  };
  document.body.append(first.element, bench.element);
  addEventListener("hashchange", route);
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void takeDropped(event.dataTransfer);
  });

  // After a reload, the work that was done on that scenario comes back in its place.
  const isFirstVisit = recall("tab", "launch", "") !== host.launch;
  keep("tab", "launch", host.launch);
  if (opening && isFirstVisit) open(newDraft(opening.name, opening.text, { isWorded: true }));
  else route();
}

try {
  start(...(await Promise.all([host.gallery(), host.opening()])));
} catch (error) {
  const box = problemBox(
    faultOf(error),
    button("Try again", () => location.reload()),
  );
  document.body.append(h("main", { class: "home" }, h("h1", {}, "oddsmith"), box));
}
