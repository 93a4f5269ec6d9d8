// The workers that run the engine. A request has one to itself, so that no other waits for it, and is
// stopped by ending that worker.

import { Failure } from "../host/failure.js";
import { jsonOf } from "../host/json.js";
import { compiled } from "./module.js";
import * as shelf from "./shelf.js";

/** @import {Fault, Progress} from "../types.js" */

/**
 * @typedef {object} How
 * @property {AbortSignal} [signal]
 * @property {(event: {progress?: Progress, rough?: string, invite?: boolean}) => void} [onEvent]
 * @property {{name: string, file: File, version: number}[]} [loose] Files beside the folders on the shelf.
 * @property {boolean} [readsFolders]
 */

/** Each loads a copy of its own of a game, which takes memory and no less time. */
export const MOST_AT_WORK = Math.min(navigator.hardwareConcurrency || 2, 8);

const LOST = {
  message: "the engine could not be started",
  advice: ["load the page again; your work is kept in this browser"],
};

class EngineWorker {
  /** Whether it may have a game in memory. */
  hasReadFolder = false;
  /** Whether it can take a request. */
  isSound = true;
  /** @type {Map<number, number>} The edition that it has of each folder. */
  #editions = new Map();
  #worker = new Worker(new URL("../worker/main.js", import.meta.url), { type: "module" });

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#worker.addEventListener("error", () => this.end());
    this.#worker.postMessage(module);
  }

  /**
   * @param {unknown} request
   * @param {How} how
   * @returns {Promise<{done?: unknown, failed?: Fault}>}
   */
  answer(request, { signal, onEvent, loose = [], readsFolders = false }) {
    const folders = readsFolders ? shelf.delivery(this.#editions) : { mounts: [], trees: [] };
    const listening = new AbortController();
    const until = { signal: listening.signal };
    /** @type {Promise<{done?: unknown, failed?: Fault}>} */
    const ending = new Promise((resolve, reject) => {
      const stop = () => {
        this.end();
        reject(signal?.reason);
      };
      const hear = (/** @type {MessageEvent} */ { data }) => {
        if (!("done" in data || "failed" in data)) return onEvent?.(data);
        this.hasReadFolder = data.has_read_folder;
        if (data.is_fatal) this.end();
        resolve(data);
      };
      signal?.addEventListener("abort", stop, until);
      this.#worker.addEventListener("error", () => resolve({ failed: LOST }), until);
      this.#worker.addEventListener("message", hear, until);
    });
    this.#worker.postMessage({ request: jsonOf(request), delivery: { ...folders, loose } });
    return ending.finally(() => listening.abort());
  }

  end() {
    this.isSound = false;
    this.#worker.terminate();
  }
}

/** @type {EngineWorker[]} The one that was last in use comes last. */
let idle = [];

/**
 * @template Reply
 * @param {unknown} request
 * @param {How} [how]
 * @returns {Promise<Reply>}
 */
export async function ask(request, how = {}) {
  const module = await compiled();
  how.signal?.throwIfAborted();
  idle = idle.filter((own) => own.isSound);
  const suits = (/** @type {EngineWorker} */ own) => own.hasReadFolder === Boolean(how.readsFolders);
  const worker = idle.findLast(suits) ?? idle.at(-1) ?? new EngineWorker(module);
  idle = idle.filter((own) => own !== worker);
  // The next request often comes by ending this one, and should find a worker that is ready.
  if (idle.length === 0) idle.push(new EngineWorker(module));

  const { done, failed } = await worker.answer(request, how);
  if (worker.isSound) idle.push(worker);
  if (idle.length > MOST_AT_WORK + 2) idle.shift()?.end();
  if (failed) throw new Failure(failed);
  return /** @type {Reply} */ (done);
}
