// What a mod breaks and what it changes, and the number that would balance it.

import { field, radios } from "../controls/field.js";
import { button, h, keyed, saying, stack, when } from "../dom.js";
import { gameOf } from "../form/options.js";
import { card, section } from "../form/section.js";
import * as engine from "../host/engine.js";
import { host } from "../host/host.js";
import { caselessName } from "../state/folders.js";
import { keep, recall } from "../state/storage.js";
import { Install } from "./install.js";
import { tuning } from "./tuning.js";

/** @import {Job, Prompt} from "../views/results.js" */
/** @import {Edit, Folder} from "../types.js" */

const MODES = [
  { value: "audit", label: "Audit the mod", detail: "What it breaks, what it changes, what never appears" },
  {
    value: "compare",
    label: "Compare with and without it",
    detail: "Everything that moves, under the settings below",
  },
  {
    value: "sensitivity",
    label: "Which figures matter",
    detail: "Rank them by how far they move one result",
  },
  { value: "tune", label: "Tune a figure", detail: "Find the number that gives the odds you want" },
];

/**
 * @param {import("./tab.js").Context} context
 * @returns {import("./tab.js").Tab}
 */
export function modsTab({ work, gallery, refresh, startModel }) {
  let mode = recall("tab", "mode", "audit");
  /** @type {Map<string, Install>} */
  const installs = new Map();
  /** That of the game which the scenario's model is of. */
  const install = () => {
    const game = gameOf(gallery, work.outline ? work.text(["model"]) : (work.model?.name ?? ""));
    if (game && !installs.has(game.id)) installs.set(game.id, new Install(game, refresh));
    return game && installs.get(game.id);
  };
  const paths = (/** @type {(Folder | null | undefined)[]} */ ...folders) =>
    folders.flatMap((own) => own?.path ?? []);

  const chosenGame = () => install()?.folders.install?.path;
  const chosenMods = () => {
    const { needs = [], mod, earlier } = install()?.folders ?? {};
    return paths(...needs, mod, earlier);
  };
  /** The scenario's game, unless one is chosen here. */
  const ownGame = () => (chosenGame() ? "" : work.text(["game"]));
  /**
   * The scenario's mods, which load first. One with the name of a chosen mod is taken for a version of that,
   * since a mod that is on both sides of a comparison would seem to change nothing.
   */
  const ownMods = () => {
    const chosen = chosenMods().map(caselessName);
    return [work.get(["mods"]) ?? []]
      .flat()
      .map(String)
      .filter((path) => !chosen.includes(caselessName(path)));
  };

  /**
   * The edits after which the scenario reads any chosen game, its own mods, and then these.
   * @param {string[]} more
   * @returns {Edit[]}
   */
  const reading = (more) => {
    const mods = [...ownMods(), ...more];
    const game = chosenGame() ?? ownGame();
    return [
      game ? { edit: "set", path: ["game"], value: game } : { edit: "remove", path: ["game"] },
      mods.length > 0 ? { edit: "set", path: ["mods"], value: mods } : { edit: "remove", path: ["mods"] },
    ];
  };
  const textWith = async (/** @type {string[]} */ mods) => {
    await install()?.ready;
    return work.outline ? (await engine.edit(work.draft.text, reading(mods))).text : work.draft.text;
  };
  const allMods = () => paths(...(install()?.folders.needs ?? []), install()?.folders.mod);
  const tuner = tuning(work, refresh, {
    key: () => JSON.stringify([work.shape, reading(allMods())]),
    text: () => textWith(allMods()),
  });

  /** @returns {Promise<Job | Prompt>} */
  const job = async () => {
    const own = install();
    if (!own) return { title: "Which game is it for?", text: "Choose the game, and then the mod." };
    await own.ready;
    const { install: game, mod, needs, earlier } = own.folders;
    const isAboutMod = mode === "audit" || mode === "compare";
    const hasGame = game || (mode !== "audit" && ownGame());
    if (!hasGame && own.game.mods_need_install && (isAboutMod || allMods().length + ownMods().length > 0)) {
      return {
        title: `Where is ${own.game.name}?`,
        text: "Choose the game's folder. A mod is read on top of the game's own files.",
      };
    }
    const name = `${mod?.name ?? work.draft.name}-${mode}`;
    const watches = [...ownMods(), ...chosenMods()];
    if (!isAboutMod) {
      const { task, next } = tuner.stepOf(mode, own.game.has_patches);
      if (!task) return { title: MODES.find((each) => each.value === mode)?.label ?? "", text: next ?? "" };
      const note = next && `Below is how it stands now. ${next}`;
      return { task: { ...task, scenario: { text: await textWith(allMods()) } }, name, watches, note };
    }
    if (!mod)
      return {
        title: "Which mod?",
        text: "Choose one that is installed, or its folder. It is only read, and never changed.",
      };
    const against = earlier?.path;
    const task =
      mode === "audit"
        ? { task: mode, mod: mod.path, against, options: { game: game?.path, mods: paths(...needs) } }
        : {
            task: mode,
            scenario: { text: await textWith(paths(...needs)) },
            against,
            name: mod.name,
            options: { mods: [mod.path] },
          };
    const subject = gallery.models.find((own) => own.name === work.text(["model"]))?.subject;
    const scope =
      `This compares only “${subject}”, under the form's settings. ` +
      "For anything else, choose another mechanic there.";
    return { task, name, watches, note: mode === "compare" && subject ? scope : undefined };
  };

  const games = radios(
    gallery.games.map(({ id, name }) => ({ value: id, label: name })),
    (id) => startModel(gallery.games.find((game) => game.id === id)?.usual_model ?? ""),
  );
  const modes = radios(MODES, (value) => {
    mode = value;
    keep("tab", "mode", mode);
    refresh();
  });
  const folders = keyed(h("div"), () =>
    [install() ?? []].flat().map((own) => [own.game.id, () => own.form()]),
  );
  const explore = async () => {
    for (const path of [...paths(install()?.folders.install), ...allMods()]) host.shelf?.lend(path, path);
    await work.edit(...reading(allMods()));
    location.hash = "explore";
  };
  const explorer = stack(button("Make charts with this mod loaded", explore));
  const ownFolders = () => [ownGame(), ...ownMods()].filter(Boolean);
  const inScenario = card(
    () => "The scenario also loads",
    ["mods"],
    () => work.edit({ edit: "remove", path: ["game"] }, { edit: "remove", path: ["mods"] }),
    saying(h("p", { class: "hint paths" }), () => ownFolders().join("\n")),
  );
  const first = stack(
    section(
      "Game and mod",
      field("Game", games, () => install()?.game.id),
      folders,
      when(() => !isWithoutScenario() && ownFolders().length, inScenario),
      when(() => install()?.folders.mod, explorer),
    ),
    when(
      install,
      section(
        "What to find out",
        field("Question", modes, () => mode),
      ),
    ),
  );
  const above = when(
    () => install() && ["sensitivity", "tune"].includes(mode),
    section(
      "Your goal",
      tuner.form(() => mode),
    ),
  );
  const isWithoutScenario = () => mode === "audit" || !install();
  const takeFolder = async (/** @type {Folder} */ folder) => {
    await work.described();
    const game = gallery.games.find((own) => own.id === (folder.install_of ?? folder.mod_of));
    if (game !== install()?.game) await startModel(game?.usual_model ?? "");
    await install()?.take(folder);
  };
  const chosenPaths = () => [...paths(install()?.folders.install), ...chosenMods()];
  return { id: "mods", label: "Mods", first, above, job, isWithoutScenario, takeFolder, chosenPaths };
}
