// The host that is the browser itself. Nothing here sends anything anywhere.

import { Failure } from "../host/failure.js";
import { filesOf } from "./kept.js";
import { compiled } from "./module.js";
import { runShared } from "./sharing.js";
import * as shelf from "./shelf.js";
import { ask } from "./workers.js";

/** @import {Host} from "../host/host.js" */

export { keep } from "./kept.js";
export { shelf };
export const launch = "";
export const opening = async () => null;
export const findThroughSteam = async () => null;
export const site = async () => new URL(".", location.href).href;

/**
 * @template Reply
 * @param {import("../host/host.js").Call} request
 * @param {import("../host/host.js").Listeners} [listeners]
 * @returns {Promise<Reply>}
 */
export async function call(request, listeners = {}) {
  await Promise.all(request.paths?.map(shelf.refresh) ?? []);
  const loose = await filesOf([request.files ?? [], request.file ?? []].flat());
  const how = { loose, readsFolders: ["run", "stamp"].includes(request.call) };
  if (request.call !== "run") return ask({ call: request }, { ...how, signal: listeners.signal });
  return /** @type {Reply} */ (await runShared(request, how, listeners));
}

/**
 * It was worked out when the site was built, so that the first screen does not wait for the engine.
 * @type {Host["gallery"]}
 */
export async function gallery() {
  try {
    return await (await fetch(new URL("../gallery.json", import.meta.url))).json();
  } catch {
    throw new Failure({ message: "the page did not load whole", advice: ["check your connection"] });
  } finally {
    // A call says so if this fails.
    compiled().then(keepForOffline, () => {});
  }
}

/** @type {Host["browse"]} */
export function browse(path) {
  return ask({ browse: path }, { readsFolders: true });
}

/** @type {Host["choose"]} */
export async function choose(path) {
  return (await browse(path)).folder;
}

/** @type {Host["installedMods"]} */
export function installedMods(game, install) {
  return ask({ mods: { game, install } }, { readsFolders: true });
}

// While this page is open, the service worker leaves its version's files in the cache.
void navigator.locks?.request(
  new URL("..", import.meta.url).href,
  { mode: "shared" },
  () => new Promise(() => {}),
);

/** A page that comes over plain HTTP has no service worker, and works only online. */
function keepForOffline() {
  navigator.serviceWorker?.register("service-worker.js", { updateViaCache: "none" }).catch(() => {});
}
