// The bench: the form, the text and the results of one scenario, under a row of tabs.

import { menu } from "../controls/choice.js";
import { toast } from "../controls/dialog.js";
import { field } from "../controls/field.js";
import { download } from "../controls/transfer.js";
import { button, group, h, saying, stack, when } from "../dom.js";
import { figuresSection } from "../form/figures.js";
import { filesCard, methodSection } from "../form/method.js";
import { gameOf } from "../form/options.js";
import { requestSection } from "../form/request.js";
import { section } from "../form/section.js";
import { host } from "../host/host.js";
import { newDraft } from "../state/drafts.js";
import { checkTab } from "../tabs/check.js";
import { exploreTab } from "../tabs/explore.js";
import { linkedTab } from "../tabs/linked.js";
import { modsTab } from "../tabs/mods.js";
import { observationsTab } from "../tabs/observations.js";
import { isWithin, plainPath } from "../worker/paths.js";
import { editor } from "./editor.js";
import { onDroppedFolder } from "./folders.js";
import { markInForm } from "./form-fault.js";
import { BESIDE_THE_TEXT, linkNotice } from "./link-notice.js";
import { giveName, meetNeed, needsOf } from "./needs.js";
import { panes } from "./panes.js";
import { attempt, complain } from "./problem.js";
import { Results } from "./results.js";
import { wordingNotice } from "./wording.js";

/** @import {Work} from "../state/work.js" */
/** @import {Tab} from "../tabs/tab.js" */
/** @import {Fault, Gallery, Task} from "../types.js" */

export class Bench {
  /** @type {Tab | undefined} It has none while the first screen is shown. */
  #tab;
  /** Whether the outline is that of the draft which is open. */
  #isRead = false;
  #refreshes = 0;
  #work;
  #gallery;
  #editor;
  #panes;
  #parts;
  #results;

  /**
   * @param {Work} work
   * @param {Gallery} gallery
   * @param {() => unknown} openFile
   */
  constructor(work, gallery, openFile) {
    const startModel = async (/** @type {string} */ name) => {
      const start = gallery.models.find((own) => own.name === name);
      if (start) await work.open(newDraft(start.name, start.text));
    };
    // A tab may ask for this while the bench is still being updated.
    const context = { work, gallery, startModel, refresh: () => queueMicrotask(() => this.#refresh()) };
    this.tabs = [linkedTab, exploreTab, checkTab, modsTab, observationsTab].map((make) => make(context));
    this.#work = work;
    this.#gallery = gallery;
    this.#editor = editor(work);
    const words = wordingNotice(work, gallery);
    /** @type {(folder: string, path: string) => Promise<void>} */
    const nameInstead = (folder, path) => words.keepThrough(() => giveName(work, path, folder));
    this.#results = new Results({
      onFault: (fault, task) => this.#mark(fault, task),
      onFiles: () => {
        work.describeAgain();
        ofLink.update();
      },
      onPick: (file, path) => work.attach(file, [path]),
      onFolder: nameInstead,
      onDone: () => this.#tab?.onDone?.(this.#results.element),
    });

    const form = this.#form(gallery, startModel);
    const wording = when(() => this.#hasScenario(), stack(words));
    const again = () => {
      work.describeAgain();
      this.#results.clear();
      this.#refresh();
    };
    const ofLink = linkNotice(work, gallery, { isOnLinksTab: () => this.#isOnLinksTab(), again });
    this.#panes = panes(
      form.element,
      this.#editor.element,
      h("div", {}, ofLink.element, wording.element, this.#results.element),
    );
    const header = this.#header(openFile);
    this.#parts = [form, ofLink, wording, header, this.#editor];
    this.element = h("div", { class: "bench" }, header.element, this.#panes.element, this.#panes.switcher);

    onDroppedFolder(this.element, (folder) => {
      if (!this.#tab || this.#tab.takeFolder) return false;
      return meetNeed(folder, needsOf(work, gallery), { again, nameInstead });
    });

    work.addEventListener("open", () => {
      this.#isRead = false;
      this.#results.clear();
      this.#refresh();
    });
    work.addEventListener("change", () => {
      this.#isRead = true;
      this.#refresh();
    });
    work.addEventListener("describe", () => this.#update());
    work.addEventListener("trouble", (event) => complain(/** @type {CustomEvent} */ (event).detail));
    addEventListener("show-results", () => this.#panes.show("results"));
  }

  /** @param {Tab} tab */
  enter(tab) {
    this.leave();
    this.#tab = tab;
    // The other tabs have nothing to show until their forms are filled in.
    this.#panes.show(
      ["explore", "linked"].includes(tab.id) || (tab.id === "check" && this.#work.draft.wording)
        ? "results"
        : "form",
    );
    this.#panes.scrollToTop();
    this.#refresh();
  }

  leave() {
    this.#tab = undefined;
    this.#refreshes += 1;
    this.#results.clear();
  }

  #isOnLinksTab() {
    return Boolean(this.#tab) && this.#tab?.id === this.#work.draft.link?.tab;
  }

  #hasScenario() {
    return !this.#tab?.isWithoutScenario?.();
  }

  #update() {
    if (!this.#tab) return;
    for (const part of this.#parts) part.update();
    document.title = `${this.#work.draft.title ?? this.#work.draft.name} – oddsmith`;
    this.#markAgain();
  }

  /** A folder that is chosen in a tab's own form stays that one, whatever the scenario means by its path. */
  #reserve() {
    const chosen = this.#tab?.chosenPaths?.() ?? [];
    const paths = this.#work.ownPaths.filter((path) => !chosen.some((own) => isWithin(own, plainPath(path))));
    host.shelf?.reserve(this.#work.draft.id, paths);
  }

  #refresh() {
    this.#reserve();
    const [tab, own] = [this.#tab, (this.#refreshes += 1)];
    const start = attempt(async () => {
      const job = await tab?.job();
      if (!job || own !== this.#refreshes) return;
      if (!("task" in job)) return this.#results.show(job);
      const { files, link, changed } = this.#work.draft;
      this.#results.show({
        ...job,
        files: [...files, ...(job.files ?? [])],
        needs: needsOf(this.#work, this.#gallery),
        digest: this.#isOnLinksTab() && changed === undefined ? link?.digest : undefined,
      });
    });
    if (this.#isRead) void start();
    this.#update();
  }

  #markAgain = () => {};

  /**
   * Shows a fault where it lies: in the text, and at the field that wrote it.
   * @param {Fault | undefined} fault
   * @param {Task} [task]
   */
  #mark(fault, task) {
    const { text } =
      /** @type {{text?: string} | undefined} */ ([task?.scenarios ?? task?.scenario].flat()[0]) ?? {};
    const own = fault?.location?.source === "scenario" && text === this.#work.draft.text ? fault : undefined;
    this.#editor.mark(own);
    /** @type {HTMLElement | undefined} */
    let place;
    this.#markAgain = () => void (place = markInForm(this.#panes.element, this.#work.outline, own));
    this.#markAgain();
    const reveal = () => {
      this.#panes.show(place ? "form" : "text");
      if (place) place.scrollIntoView({ block: "center" });
      if (place) /** @type {HTMLElement | null} */ (place.querySelector("input, select, textarea"))?.focus();
      else this.#editor.goToMark();
    };
    const undo = this.#work.canUndo && button("Undo my last change", () => this.#work.undo());
    return own || (fault && undo)
      ? h("span", { class: "row" }, own && button("Show me where", reveal), undo)
      : undefined;
  }

  /**
   * @param {Gallery} gallery
   * @param {(model: string) => unknown} startModel
   */
  #form(gallery, startModel) {
    const work = this.#work;
    const options = gallery.models.map(({ name, subject = name }) => ({
      value: name,
      label: subject,
      group: gameOf(gallery, name)?.name ?? "Any game",
    }));
    const mechanic = field("Mechanic", menu(options, startModel), () => work.get(["model"]), {
      path: ["model"],
    });
    const about = saying(h("p", { class: "hint" }), () => work.model?.about ?? "");
    const ofTabs = (/** @type {"first" | "above" | "below"} */ side) =>
      this.tabs.flatMap((tab) => (tab[side] ? when(() => tab === this.#tab, stack(tab[side])) : []));
    const hasScenario = () => this.#hasScenario();

    const files = when(() => !this.#tab?.chosenPaths, stack(filesCard(work)));

    const fields = group(
      h("fieldset", { class: "form" }),
      ...ofTabs("first"),
      when(hasScenario, group(h("section", { class: "stack tight" }), mechanic, about, files)),
      ...ofTabs("above"),
      when(
        hasScenario,
        stack(
          requestSection(work),
          ...ofTabs("below"),
          section("More", figuresSection(work), methodSection(work)),
        ),
      ),
    );
    const isBroken = () => this.#isRead && !work.outline;
    const notice = h(
      "p",
      { class: "notice caution" },
      "The text has a slip in it. The form is back as soon as that is mended.",
    );
    const disabler = {
      element: h("span", { hidden: true }),
      update: () => fields.element.toggleAttribute("disabled", isBroken()),
    };
    return group(h("div"), when(isBroken, stack(notice)), disabler, fields);
  }

  /** @param {() => unknown} openFile */
  #header(openFile) {
    const work = this.#work;
    const link = (/** @type {Tab} */ tab) => {
      const element = h("a", { href: `#${tab.id}` }, tab.label);
      return {
        element,
        update: () => {
          element.setAttribute("aria-current", tab === this.#tab ? "page" : "false");
          element.hidden = tab.isOffered?.() === false;
        },
      };
    };
    const undo = button("Undo", () => work.undo());
    const redo = button("Redo", () => work.redo());
    const save = () => {
      download(`${work.draft.name}.toml`, work.draft.text);
      if (work.draft.link?.task) toast(BESIDE_THE_TEXT);
    };
    return group(
      h("header"),
      h(
        "a",
        { class: "brand", href: "#", title: "Back to the first screen" },
        h("img", { src: "icon.svg", alt: "" }),
        "oddsmith",
      ),
      saying(
        h("h1", { class: "unseen", tabindex: -1 }),
        () => `${this.#tab?.label}: ${work.draft.title ?? work.draft.name}`,
      ),
      group(h("nav", { "aria-label": "What to do" }), ...this.tabs.map(link)),
      group(
        h("div", { class: "row" }),
        { element: undo, update: () => void (undo.disabled = !work.canUndo) },
        { element: redo, update: () => void (redo.disabled = !work.canRedo) },
        button("Open…", openFile),
        button("Save", save),
        this.#panes.textToggle,
      ),
    );
  }
}
