// The folders that the user has handed to the page. It holds their listings, and reads none of them.
//
// A browser gives a picked folder as it was at that moment, and a dropped one as it is whenever it is
// asked. The newer `showDirectoryPicker` is not used: it refuses Program Files, where Steam lives.

import { isWithin, locate, plainPath } from "../worker/paths.js";

/** @import {Mount} from "../worker/paths.js" */

/** @typedef {Map<string, File | null>} Contents Files by their paths. One that is null cannot be read. */

/**
 * @typedef {object} Tree
 * @property {Contents} contents
 * @property {number} edition It grows whenever those change.
 * @property {FileSystemDirectoryEntry} [entry] A dropped folder has one.
 */

/** Pictures, sounds, models and archives are most of a game. The engine needs at most their names. */
const BULK =
  /\.(png|jpe?g|dds|tga|bmp|psd|xcf|gif|ogg|wav|mp3|bik|mp4|nif|kfm?|fpk|zip|assets|ress|resource|bundle)$/i;

/** A path that is mounted with this number is one that the engine must ask for. */
const NO_TREE = -1;

/** @type {Tree[]} */
const trees = [];
/** @type {(Mount & {owner?: string})[]} */
let mounts = [];
/** @type {{owner: string, paths: string[]}} */
let reserved = { owner: "", paths: [] };

/**
 * Two scenarios may call different folders by one name, so each gets only those that were given for it.
 * @param {string} owner
 * @param {string[]} paths
 */
export function reserve(owner, paths) {
  reserved = { owner, paths: paths.map((path) => plainPath(path)) };
}

/** @param {string} path */
function isReserved(path) {
  return reserved.paths.some((own) => isWithin(plainPath(path), own));
}

/** @returns {Mount[]} */
function mountsInForce() {
  const common = mounts.filter((own) => !own.owner && !isReserved(own.at));
  const lent = mounts.filter((own) => own.owner === reserved.owner && isReserved(own.at));
  const wanting = reserved.paths.filter((path) => !locate(lent, path));
  return [...common, ...lent, ...wanting.map((at) => ({ at, tree: NO_TREE, below: "" }))];
}

/** @param {string} path */
function placeOf(path) {
  const place = locate(mountsInForce(), path);
  return place?.mount.tree === NO_TREE ? undefined : place;
}

/** @param {File[]} files What a folder picker gave. */
export function addPicked(files) {
  const [name = ""] = files[0]?.webkitRelativePath.split("/") ?? [];
  /** @type {Contents} */
  const contents = new Map();
  for (const file of files) {
    const path = file.webkitRelativePath.slice(name.length + 1);
    if (!/(^|\/)\./.test(path)) contents.set(path, BULK.test(path) ? null : file);
  }
  return add(name, { contents, edition: 0 });
}

/** @param {FileSystemDirectoryEntry} entry */
export async function addDropped(entry) {
  return add(entry.name, { contents: new Map(await walk(entry, "")), edition: 0, entry });
}

/**
 * Reports call a mod after its folder, so a second of one name is numbered above that.
 * @param {string} name
 * @param {Tree} tree
 */
function add(name, tree) {
  const taken = [...mounts.map((own) => own.at), ...reserved.paths];
  const isTaken = (/** @type {string} */ path) => taken.some((own) => isWithin(own, path));
  let holder = "";
  for (let number = 2; isTaken(holder || name); number += 1) holder = `${name} (${number})`;
  const at = plainPath(holder, name);
  mounts.push({ at, tree: trees.push(tree) - 1, below: "" });
  return at;
}

/**
 * @param {string} path
 * @param {string} folder
 */
export function standIn(path, folder) {
  mount(path, folder, isReserved(path) ? reserved.owner : undefined);
}

/**
 * @param {string} path
 * @param {string} folder
 */
export function lend(path, folder) {
  mount(path, folder, reserved.owner);
}

/**
 * @param {string} path
 * @param {string} folder
 * @param {string | undefined} owner
 */
function mount(path, folder, owner) {
  const [at, place] = [plainPath(path), placeOf(folder)];
  if (!place) return;
  // A folder that is replaced takes with it those that lay in it.
  const isReplaced = mounts.some((own) => own.owner === owner && own.at === at);
  if (isReplaced) mounts = mounts.filter((own) => own.owner !== owner || !isWithin(own.at, at));
  mounts.push({ at, owner, tree: place.mount.tree, below: place.inTree });
}

/** @param {string} path */
export function holderOf(path) {
  return placeOf(path)?.mount.at;
}

/**
 * What a worker needs to read the folders.
 * @param {Map<number, number>} editions Those that it has, which this brings up to date.
 */
export function delivery(editions) {
  const stale = [...trees.entries()].filter(([number, tree]) => editions.get(number) !== tree.edition);
  for (const [number, tree] of stale) editions.set(number, tree.edition);
  return { mounts: mountsInForce(), trees: stale.map(([number, tree]) => [number, tree.contents]) };
}

/**
 * Takes note of any edits below a path.
 * @param {string} path
 */
export async function refresh(path) {
  const place = placeOf(path);
  const tree = place && trees[place.mount.tree];
  if (!place || !tree) return;
  const before = [...tree.contents].filter(([own]) => isWithin(own, place.inTree));
  const now = tree.entry
    ? await listed(tree.entry, place.inTree)
    : await Promise.all(before.map(ifUnchanged));
  const stamp = (/** @type {typeof before} */ all) =>
    String(all.map(([own, file]) => [own, file?.size, file?.lastModified].join()).sort());
  if (stamp(now) === stamp(before)) return;
  for (const [own] of before) tree.contents.delete(own);
  for (const [own, file] of now) tree.contents.set(own, file);
  tree.edition += 1;
}

/**
 * A picked file that has been edited or removed can no longer be read.
 * @param {[string, File | null]} entry
 * @returns {Promise<[string, File | null]>}
 */
async function ifUnchanged([path, file]) {
  if (!file || !/\.xml$/i.test(path)) return [path, file];
  const isWhole = await file
    .slice(0, 1)
    .arrayBuffer()
    .then(Boolean, () => false);
  return [path, isWhole ? file : null];
}

/**
 * @param {FileSystemDirectoryEntry} root
 * @param {string} path Of a file or a folder in it.
 */
async function listed(root, path) {
  /** @type {(method: "getDirectory" | "getFile") => Promise<FileSystemEntry | undefined>} */
  const find = (method) =>
    new Promise((resolve) => root[method](path, {}, resolve, () => resolve(undefined)));
  const entry = path ? ((await find("getDirectory")) ?? (await find("getFile"))) : root;
  return entry ? walk(entry, path) : [];
}

/**
 * What cannot be read is listed as a file that says so. If it seemed absent, a mod would silently be
 * loaded without it.
 * @param {FileSystemEntry} entry
 * @param {string} path
 * @returns {Promise<[string, File | null][]>}
 */
async function walk(entry, path) {
  if (entry.isFile) {
    const own = /** @type {FileSystemFileEntry} */ (entry);
    const file = BULK.test(path) ? null : new Promise((resolve) => own.file(resolve, () => resolve(null)));
    return [[path, await file]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[] | null} */
    const batch = await new Promise((resolve) => reader.readEntries(resolve, () => resolve(null)));
    if (!batch) return [[plainPath(path, "unreadable.xml"), null]];
    if (batch.length === 0) break;
    entries.push(...batch.filter((own) => !own.name.startsWith(".")));
  }
  return (await Promise.all(entries.map((own) => walk(own, plainPath(path, own.name))))).flat();
}
