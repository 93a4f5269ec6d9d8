// The scenario that is open. Its text is the only truth: the form reads an outline of that text, and
// changes it through edits.

import * as engine from "../host/engine.js";
import { keepDraft } from "./drafts.js";
import { foldersIn, isNameless, isRelative, caselessName, namesFile } from "./folders.js";

/** @import {Edit, Given, Model, Outline, Path, Table, Value} from "../types.js" */
/** @import {Draft} from "./drafts.js" */

/** Typing is read once it has paused for so many milliseconds. */
const TYPING_PAUSE = 80;
/** A model is described again only after the first rough answer has had its turn. */
const DESCRIBING_PAUSE = 200;
/** Changes that follow each other so closely, as those of a slider do, are undone together. */
const ONE_GESTURE = 700;
/** The model's description does not depend on these keys. */
const OF_RESULTS = ["title", "chart", "table", "claim", "measures", "samples", "seed", "tries", "sweep"];

/**
 * Its events are `open` for another draft, `change` for a new text with its outline, `describe` for a
 * new description of the model, and `trouble`, whose detail is an error.
 */
export class Work extends EventTarget {
  /** @type {Draft} */
  draft = { id: "", name: "", text: "", files: [] };
  /** @type {Outline | null} It is null while the text is not TOML. */
  outline = null;
  /** @type {Model | null} */
  model = null;

  /** @type {Edit[]} */
  #waiting = [];
  /** @type {Promise<void> | null} */
  #reading = null;
  /** @type {string[]} */
  #history = [];
  /** @type {string[]} */
  #undone = [];
  #lastChange = 0;
  #typing = 0;
  #describing = new AbortController();
  #describedFor = "";
  #description = Promise.resolve();

  /** @param {Draft} draft */
  open(draft) {
    Object.assign(this, { draft, outline: null, model: null });
    this.#waiting = [];
    [this.#history, this.#undone] = [[], []];
    this.#describedFor = "";
    this.#describing.abort();
    keepDraft(draft);
    this.#announce("open");
    return this.#read();
  }

  /** @param {string} text */
  type(text) {
    this.#setText(text);
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#read(), TYPING_PAUSE);
  }

  /** @param {Edit[]} edits */
  edit(...edits) {
    this.#waiting.push(...edits);
    return this.#read();
  }

  /**
   * @param {Path} path
   * @param {Value | undefined} value `undefined` takes the key away.
   */
  put(path, value) {
    return this.edit(value === undefined ? { edit: "remove", path } : { edit: "set", path, value });
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  undo() {
    return this.#step(this.#history, this.#undone);
  }

  redo() {
    return this.#step(this.#undone, this.#history);
  }

  /**
   * The paths under which the scenario reads a file of that name.
   * @param {string} name
   */
  pathsTo(name) {
    const { files, link } = this.draft;
    const saves = link?.needs.filter((own) => own.kind === "save").map((own) => own.path) ?? [];
    const named = textsIn([this.outline?.values, files.map((own) => own.name), saves]);
    return named.filter((path) => caselessName(path) === caselessName(name));
  }

  /**
   * From now on the scenario reads this file, and no other scenario does.
   * @param {Given} file
   * @param {string[]} paths
   */
  attach({ key }, paths) {
    const others = this.draft.files.filter((own) => !paths.includes(own.name));
    this.draft.files = [...others, ...[...new Set(paths)].map((name) => ({ name, key }))];
    this.#describedFor = "";
    return this.#read();
  }

  get folders() {
    return foldersIn(this.outline?.values ?? {});
  }

  /** The paths by which another scenario could mean other files or folders. */
  get ownPaths() {
    const ofLink = this.draft.link?.needs.flatMap(({ kind, path }) => (kind === "mod" && path) || []) ?? [];
    const named = [
      ...this.folders.map((own) => own.path),
      ...textsIn(this.outline?.values).filter(namesFile),
    ];
    return [...ofLink, ...named.filter((path) => isRelative(path) && !isNameless(path))];
  }

  /**
   * @param {string} path That of a game or a mod, wherever the scenario names it.
   * @param {string} other
   */
  renameFolder(path, other) {
    const renamed = (/** @type {Value | undefined} */ value) =>
      Array.isArray(value) ? value.map((own) => (own === path ? other : own)) : other;
    const keys = this.folders.filter((own) => own.path === path).map((own) => own.key);
    return Promise.all(keys.map((key) => this.put(key, renamed(this.get(key)))));
  }

  /** @param {Path} path */
  get(path) {
    /** @type {(holder: Value | undefined, step: string | number) => Value | undefined} */
    const down = (holder, step) =>
      typeof holder === "object" && holder !== null && Object.hasOwn(holder, step)
        ? /** @type {Table} */ (holder)[step]
        : undefined;
    return path.reduce(down, this.outline?.values);
  }

  /** @param {Path} path */
  text(path) {
    const value = this.get(path);
    return value === undefined ? "" : String(typeof value === "object" ? JSON.stringify(value) : value);
  }

  /** @param {string} section Such as `request`. */
  keysOf(section) {
    const table = this.get([section]);
    return typeof table === "object" && !Array.isArray(table) ? Object.keys(table ?? {}) : [];
  }

  /** @param {string} list Such as `chart`. */
  tablesOf(list) {
    return /** @type {Table[]} */ (this.get([list]) ?? []);
  }

  /** A text that differs whenever the choices that the model offers do. */
  get shape() {
    const columns = this.model?.columns.map(({ name, about, values }) => [name, about, values?.length]);
    return JSON.stringify([this.draft.id, columns, this.model?.request.map((key) => key.name)]);
  }

  /** For when the files that the scenario names have changed, or have been chosen. */
  describeAgain() {
    this.#describedFor = "";
    this.#description = this.#describe();
  }

  /** The model, once a scenario that has only just been opened has its description. */
  async described() {
    await this.#reading;
    if (!this.model) await this.#description;
    return this.model;
  }

  save() {
    if (keepDraft(this.draft)) return;
    const message = "this browser has no room to keep your work";
    this.#announce("trouble", new engine.Failure({ message, advice: ["save it as a file"] }));
  }

  /** @param {string} text */
  #setText(text) {
    if (text === this.draft.text) return;
    const isNewGesture = Date.now() - this.#lastChange > ONE_GESTURE;
    if (isNewGesture || !this.canUndo) this.#history.push(this.draft.text);
    [this.#undone, this.#lastChange] = [[], Date.now()];
    Object.assign(this.draft, { text, changed: Date.now() });
    this.save();
  }

  /**
   * @param {string[]} from The texts that lie ahead.
   * @param {string[]} to Those left behind.
   */
  #step(from, to) {
    const text = from.pop();
    if (text !== undefined) {
      to.push(this.draft.text);
      this.#lastChange = 0;
      Object.assign(this.draft, { text, changed: Date.now() });
    }
    return this.#read();
  }

  #read() {
    this.#reading ??= this.#readUntilCurrent()
      .catch((error) => {
        this.#waiting = [];
        this.#announce("trouble", error);
        this.#announce("change");
      })
      .finally(() => {
        this.#reading = null;
        if (this.#waiting.length > 0) void this.#read();
      });
    return this.#reading;
  }

  /** One call at a time. If the text changes under one, its edits are made again to the newer text. */
  async #readUntilCurrent() {
    for (;;) {
      const [draft, before, edits] = [this.draft, this.draft.text, [...this.#waiting]];
      const { text, outline } = await engine.edit(before, edits);
      if (draft !== this.draft || before !== draft.text) continue;
      this.#waiting.splice(0, edits.length);
      this.#setText(text);
      this.outline = outline;
      // The form would otherwise show, for a moment, what a later edit is about to replace.
      if (this.#waiting.length > 0) continue;
      draft.title = this.text(["title"]) || draft.title;
      this.save();
      this.#announce("change");
      this.#description = Promise.all([this.#description, this.#describe()]).then();
      return;
    }
  }

  /** A scenario with a fault keeps its form, since that is where the fault is mended. */
  async #describe() {
    const entries = Object.entries(this.outline?.values ?? {});
    const basis = JSON.stringify(entries.filter(([key]) => !OF_RESULTS.includes(key)));
    if (!this.outline || basis === this.#describedFor) return;
    this.#describedFor = basis;
    this.#describing.abort();
    const { signal } = (this.#describing = new AbortController());
    const [name, former] = [this.text(["model"]), this.model];
    if (former) await new Promise((resume) => setTimeout(resume, DESCRIBING_PAUSE));
    const model = await engine
      .describe({ scenario: { text: this.draft.text } }, { signal, files: this.draft.files })
      .catch(() => {
        // The fault may lie in a key that the description does not depend on.
        if (!signal.aborted) this.#describedFor = "";
        return former?.name === name ? former : engine.describe({ model: name }, { signal });
      })
      .catch(() => null);
    if (signal.aborted) return;
    this.model = model;
    this.#announce("describe");
  }

  /**
   * @param {string} type
   * @param {unknown} [detail]
   */
  #announce(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/**
 * @param {unknown} value
 * @returns {string[]}
 */
function textsIn(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(textsIn) : [];
}
