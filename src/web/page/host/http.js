// The way to the program that serves this page. No other file knows that it is HTTP.

/** @import {Fault, Progress} from "../types.js" */

/**
 * @typedef {object} Listeners
 * @property {AbortSignal} [signal] Stops the work.
 * @property {(progress: Progress) => void} [onProgress]
 * @property {(html: string) => void} [onRough]
 */

/** What the host had to say against a call. */
export class Failure extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.fault = fault;
  }
}

/** It is in the address that the program printed, and differs each time that it starts. */
export const secret = new URLSearchParams(location.search).get("key") ?? "";

const GONE = {
  message: "oddsmith is no longer running",
  advice: ["start it again, and open the address that it prints; your work is kept in this browser"],
};

/**
 * @template Reply
 * @param {string} address
 * @param {BodyInit} body
 * @param {Listeners} [listeners]
 * @returns {Promise<Reply>}
 */
export async function post(address, body, { signal, onProgress, onRough } = {}) {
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
