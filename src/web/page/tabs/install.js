// Which game and which mod: the folders, as the user has chosen them. The program remembers them for each
// game. A browser lets go of them on a reload.

import { choice } from "../controls/choice.js";
import { field } from "../controls/field.js";
import { button, group, h, keyed, remade, saying, stack, when } from "../dom.js";
import { card, folded, hint } from "../form/section.js";
import { host } from "../host/host.js";
import { keep, recall } from "../state/storage.js";
import { pickFolder } from "../views/folders.js";
import { attempt } from "../views/problem.js";

/** @import {Folder, Game} from "../types.js" */

/**
 * @typedef {object} Folders
 * @property {Folder | null} [install] `null` if the user wants none.
 * @property {boolean} [isFromSteam]
 * @property {Folder} [mod]
 * @property {Folder[]} needs The mods that load before it.
 * @property {Folder} [earlier] A version of it to measure changes from.
 */

export class Install {
  /** @type {Folder[]} The mods that lie beside the install. */
  #installed = [];
  #isLooking = true;
  #refresh;

  /**
   * @param {Game} game
   * @param {() => void} refresh
   */
  constructor(game, refresh) {
    this.game = game;
    this.#refresh = refresh;
    /** @type {Folders} */
    this.folders = host.shelf
      ? { install: null, needs: [] }
      : recall("browser", `folders.${game.id}`, { needs: [] });
    /** The engine may read the folders once this has resolved. */
    this.ready = attempt(() => this.#restore())().then(() => {
      this.#isLooking = false;
      refresh();
    });
  }

  /** The program forgets what was chosen when it ends. A task says so if a folder has gone since. */
  async #restore() {
    const { install, mod, needs, earlier } = this.folders;
    await Promise.allSettled([install, mod, earlier, ...needs].map((own) => own && host.choose(own.path)));
    const found = install === undefined && (await host.findThroughSteam(this.game.id));
    if (found) this.#change({ install: await host.choose(found.path), isFromSteam: true });
    await this.#listMods();
  }

  async #listMods() {
    const { install } = this.folders;
    this.#installed = install ? await host.installedMods(this.game.id, install.path) : [];
    this.#refresh();
  }

  /** @param {Partial<Folders>} part */
  #change(part) {
    this.folders = { ...this.folders, ...part };
    if (!host.shelf) keep("browser", `folders.${this.game.id}`, this.folders);
    this.#refresh();
  }

  /** @param {Folder} folder The game's, or else a mod's. */
  async take(folder) {
    this.#change(folder.install_of ? { install: folder, isFromSteam: false } : { mod: folder });
    await this.#listMods();
  }

  form() {
    const needs = keyed(h("div", { class: "stack" }), () =>
      this.folders.needs.map((own) => [
        own.path,
        () =>
          folderCard(
            () => own,
            () => this.#change({ needs: this.folders.needs.filter((other) => other !== own) }),
          ),
      ]),
    );
    const addNeed = (/** @type {Folder} */ mod) =>
      this.#change({ needs: [...this.folders.needs.filter((own) => own.path !== mod.path), mod] });
    const others = () => [...this.folders.needs, this.folders.earlier ?? []].flat().map((own) => own.name);
    return stack(
      this.#installField(),
      this.#oneMod("mod", "The mod"),
      folded(
        () =>
          others().length > 0
            ? `Also loaded: ${others().join(", ")}`
            : "Mods that it needs, or an earlier version",
        needs,
        this.#modPicker("A mod that it needs", addNeed),
        hint("They load first, in this order. Reports call this --mod."),
        this.#oneMod("earlier", "An earlier version, to see only what is new"),
      ),
    );
  }

  #installField() {
    const { game } = this;
    const pick = attempt(async () => {
      const install = await pickFolder({
        title: `Where is ${game.name}?`,
        help: "In Steam, right-click the game and choose Manage, then Browse local files.",
        badge: "The game",
        suits: (folder) => folder.install_of === game.id,
      });
      if (install) await this.take(install);
    });
    const forget = attempt(async () => {
      this.#change({ install: null });
      await this.#listMods();
    });
    const why = () => {
      if (this.#isLooking) return "Looking for the game…";
      const lead = this.folders.install === null ? "" : "Steam does not have it here. ";
      return (
        lead +
        (game.mods_need_install
          ? "Mods are read on top of the game's own files."
          : "You can do without: its figures are built in.")
      );
    };
    const title = () => (this.folders.isFromSteam ? "The game, found through Steam" : "The game");
    const path = saying(h("p", { class: "hint paths" }), () => this.folders.install?.path ?? "");
    return stack(
      when(() => this.folders.install, card(title, ["install"], forget, path)),
      when(
        () => !this.folders.install,
        group(
          h("div", { class: "stack tight" }),
          button("Choose the game's folder…", pick),
          saying(hint(""), why),
        ),
      ),
    );
  }

  /**
   * @param {"mod" | "earlier"} role
   * @param {string} label
   */
  #oneMod(role, label) {
    return stack(
      when(
        () => this.folders[role],
        folderCard(
          () => this.folders[role],
          () => this.#change({ [role]: undefined }),
        ),
      ),
      when(
        () => !this.folders[role],
        this.#modPicker(label, (mod) => this.#change({ [role]: mod })),
      ),
    );
  }

  /**
   * @param {string} label
   * @param {(mod: Folder) => void} onPick
   */
  #modPicker(label, onPick) {
    const browse = attempt(async () => {
      const mod = await pickFolder({
        title: "Where is the mod?",
        help: "Open the mod's own folder.",
        badge: "A mod",
        suits: (folder) => folder.mod_of === this.game.id,
      });
      if (mod) onPick(mod);
    });
    const pick = attempt(async (/** @type {string} */ path) => onPick(await host.choose(path)));
    const make = () => {
      const options = this.#installed.map(({ path, name }) => ({ value: path, label: name }));
      if (options.length === 0) {
        const frame = h("div", { class: "stack tight", role: "group", "aria-label": label });
        return group(frame, h("span", { class: "label" }, label), button("Choose the mod's folder…", browse));
      }
      const aside = button("Another folder…", browse, { class: "link" });
      return field(
        label,
        choice(options, pick, { placeholder: "Choose an installed mod…" }),
        () => undefined,
        { aside },
      );
    };
    return remade(() => JSON.stringify(this.#installed), make);
  }
}

/**
 * @param {() => Folder | undefined} folder
 * @param {() => void} remove
 */
function folderCard(folder, remove) {
  const path = saying(h("p", { class: "hint paths" }), () => folder()?.path ?? "");
  return card(() => folder()?.name ?? "", ["folder"], remove, path);
}
