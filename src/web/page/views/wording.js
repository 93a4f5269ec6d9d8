// A finished scenario's titles and claims are about its own settings. Once those are changed, a chart
// could be published under a title that is no longer true, or a claim be blamed on its source.

import { button, group, h, saying, when } from "../dom.js";

/** @import {Work} from "../state/work.js" */
/** @import {Edit, Path, Table} from "../types.js" */

const SETTINGS = ["model", "request", "sweep", "set", "rules", "group", "game", "mods"];
/** The keys of a claim that speak for its source, or about what the source said. */
const WORDS = ["says", "source", "note", "correction", "impact", "kind", "expect", "highlight"];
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
  const claims = () => work.tablesOf("claim");
  /** @type {(a: Table, b: Table) => boolean} */
  const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

  /** @type {(firsts: Table[]) => Path[]} The words on claims that now state something else. */
  const misquotes = (firsts) =>
    claims().flatMap((claim, index) => {
      const namesakes = firsts.filter((first) => first.says === claim.says && first.source === claim.source);
      const isAltered =
        namesakes.length > 0 && !namesakes.some((first) => isSame(statement(first), statement(claim)));
      const keys = isAltered && (claim.says || claim.source) ? WORDS.filter((key) => key in claim) : [];
      return keys.map((key) => ["claim", index, key]);
    });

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
    if (!first) return [];
    if ((first.settings ?? settings()) === settings()) return misquotes(first.claims);
    const ofTitles = titles().filter((path) => first.titles.includes(work.text(path)));
    const ofClaims = claims().flatMap((claim, index) =>
      first.claims.some((own) => isSame(own, claim)) ? [["claim", index]] : [],
    );
    return [...ofTitles, ...misquotes(first.claims), ...ofClaims.reverse()];
  };

  const isAboutClaims = () => outdated().every((path) => path[0] === "claim" && path.length > 2);
  const plainTitle = () =>
    gallery.models.find((own) => own.name === work.model?.name && !work.model.is_custom)?.title;
  const keep = () => {
    const first = work.draft.wording;
    if (typeof first !== "object") return;
    const altered = misquotes(first.claims).map(([, index]) => index);
    if (isAboutClaims()) first.claims.push(...claims().filter((_, index) => altered.includes(index)));
    else first.settings = undefined;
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
  const text = () =>
    isAboutClaims()
      ? "You have changed a claim, but it still has the words and the source of the old one."
      : "You have changed the settings, but the titles and any claims were written for the old ones.";
  const notice = when(
    () => outdated().length,
    group(
      h("div", { class: "notice caution row" }),
      saying(h("span"), text),
      button("Remove them", remove),
      button("They still fit", keep),
    ),
  );
  /** @param {() => Promise<unknown>} change One that only spells the settings in another way. */
  const keepThrough = async (change) => {
    const [{ wording: first }, before] = [work.draft, settings()];
    await change();
    if (typeof first !== "object" || first.settings !== before) return;
    first.settings = settings();
    work.save();
    notice.update();
  };
  return { ...notice, keepThrough };
}

/**
 * A claim without its words.
 * @param {Table} claim
 */
function statement(claim) {
  return Object.fromEntries(Object.entries(claim).filter(([key]) => !WORDS.includes(key)));
}
