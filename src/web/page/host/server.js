// The host that is the program which serves this page. No other file knows that it is HTTP.

import { Failure } from "./failure.js";
import { jsonOf } from "./json.js";

/** @import {Fault} from "../types.js" */
/** @import {Host, Listeners} from "./host.js" */

const MOST_MEGABYTES = 256;

/** It is in the address that the program printed, and differs each time that it starts. */
const secret = new URLSearchParams(location.search).get("key") ?? "";

const GONE = {
  message: "oddsmith is no longer running",
  advice: ["start it again, and open the address that it prints; your work is kept in this browser"],
};

export const launch = secret.slice(0, 6);
export const shelf = null;

/** @type {Host["call"]} */
export const call = (request, listeners) => post("call", jsonOf(request), listeners);
/** @type {Host["gallery"]} */
export const gallery = () => call({ call: "gallery" });

/** @type {<Reply>(request: Record<string, unknown>) => Promise<Reply>} */
const local = (request) => post("local", jsonOf(request));
/** @type {Host["opening"]} */
export const opening = () => local({ call: "opening" });
/** @type {Host["site"]} */
export const site = () => local({ call: "site" });
/** @type {Host["browse"]} */
export const browse = (path) => local({ call: "browse", path });
/** @type {Host["choose"]} */
export const choose = (path) => local({ call: "choose", path });
/** @type {Host["findThroughSteam"]} */
export const findThroughSteam = (game) => local({ call: "steam", game });
/** @type {Host["installedMods"]} */
export const installedMods = (game, install) => local({ call: "mods", game, install });

/** @type {Host["keep"]} */
export async function keep(key, file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    const message = `${file.name} is over the workbench's limit of ${MOST_MEGABYTES} MB`;
    throw new Failure({ message, advice: ["`oddsmith observed`, in a terminal, reads larger saves"] });
  }
  return post(`file?key=${key}`, await file.arrayBuffer());
}

/**
 * @template Reply
 * @param {string} address
 * @param {BodyInit} body
 * @param {Listeners} [listeners]
 * @returns {Promise<Reply>}
 */
async function post(address, body, { signal, onProgress, onRough } = {}) {
  try {
    const headers = { authorization: `Bearer ${secret}` };
    const response = await fetch(address, { method: "POST", headers, body, signal });
    if (!response.ok || !response.body) throw new Failure({ message: await response.text(), advice: [] });
    /** @type {{done: Reply} | {failed: Fault} | undefined} */
    let last;
    for await (const line of lines(response.body)) {
      signal?.throwIfAborted();
      const event = JSON.parse(line);
      if ("progress" in event) onProgress?.(event.progress);
      else if ("rough" in event) onRough?.(event.rough);
      else last = event;
    }
    signal?.throwIfAborted();
    if (last && "done" in last) return last.done;
    throw new Failure(last?.failed ?? GONE);
  } catch (error) {
    // That is how `fetch` says that the connection is lost.
    throw error instanceof TypeError ? new Failure(GONE) : error;
  }
}

/** @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream */
async function* lines(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const [first = "", ...others] = piece.value.split("\n");
    const all = [unfinished + first, ...others];
    unfinished = all.pop() ?? "";
    yield* all;
  }
}
