// A finished scenario's titles and claims are about its own settings. Once those are changed, a chart
// could be published under a title that is no longer true, or a claim be blamed on its source.

import { button, group, h, when } from "../dom.js";

/** @import {Work} from "../state/work.js" */
/** @import {Edit, Path} from "../types.js" */

const SETTINGS = ["model", "request", "set", "rules", "group", "game", "mods"];
const VIEWS = ["chart", "table"];

/**
 * @param {Work} work
 * @param {import("../types.js").Gallery} gallery
 */
export function wordingNotice(work, gallery) {
  // A section that is left empty says what no section does.
  const settings = () => JSON.stringify(SETTINGS.map((key) => work.text([key]).replace(/^{}$/, "")));
  /** @type {() => Path[]} */
  const titles = () => [
    ["title"],
    ...VIEWS.flatMap((list) => work.tablesOf(list).map((_, index) => [list, index, "title"])),
  ];
  const claims = () => work.tablesOf("claim").map((claim) => JSON.stringify(claim));

  /** @returns {Path[]} What is left of the words that it came with. */
  const outdated = () => {
    if (!work.outline) return [];
    if (work.draft.wording === "unread") {
      const written = titles()
        .map((path) => work.text(path))
        .filter((title) => title !== "");
      work.draft.wording = { settings: settings(), titles: written, claims: claims() };
      work.save();
    }
    const first = work.draft.wording;
    if (!first || first.settings === settings()) return [];
    const ofClaims = claims().flatMap((claim, index) =>
      first.claims.includes(claim) ? [["claim", index]] : [],
    );
    return [...titles().filter((path) => first.titles.includes(work.text(path))), ...ofClaims.reverse()];
  };

  const plainTitle = () =>
    gallery.models.find((own) => own.name === work.model?.name && !work.model.is_custom)?.title;
  const keep = () => {
    work.draft.wording = undefined;
    work.save();
    notice.update();
  };
  const remove = () => {
    /** @type {(path: Path) => Edit[]} */
    const editsFor = (path) => {
      if (path.length === 1) return [{ edit: "set", path, value: plainTitle() ?? work.draft.name }];
      const file = path[0] === "claim" ? [] : [[...path.slice(0, 2), "file"]];
      return [path, ...file].map((own) => ({ edit: "remove", path: own }));
    };
    return work.edit(...outdated().flatMap(editsFor));
  };
  const text = "You have changed the settings, but the titles and any claims were written for the old ones.";
  const notice = when(
    () => outdated().length,
    group(
      h("div", { class: "notice caution row" }),
      h("span", {}, text),
      button("Remove them", remove),
      button("They still fit", keep),
    ),
  );
  return notice;
}
