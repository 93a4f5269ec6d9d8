// A worker: one engine, which answers one request at a time. Its first message is the compiled module.

import { start } from "./bridge.js";
import { Files } from "./files.js";

/** @import {Engine} from "./bridge.js" */
/** @import {Delivery} from "./files.js" */

const TIME_BETWEEN_REPORTS = 150;
/** A module's memory never shrinks, so a worker that has needed more is not kept. */
const MOST_BYTES_KEPT = 768 << 20;

const OUT_OF_MEMORY = {
  message: "this needs more memory than the browser gives a page",
  advice: [
    "your work is kept: ask for fewer charts, values or mods, or close other tabs, and try again",
    "the oddsmith program can use all of your computer's memory",
  ],
};
const OUT_OF_STACK = {
  message: "an expression is nested more deeply than this browser allows",
  advice: ["give some of its parts columns of their own"],
};

const files = new Files();
/** @type {Promise<Engine | undefined> | undefined} */
let starting;
/** @type {Record<string, unknown> | undefined} The event that ends the present answer. */
let last;
let progress = { title: "", done: 0, total: 0 };
let reported = 0;

/** @param {Record<string, unknown>} event */
function pass(event) {
  if ("done" in event || "failed" in event) return void (last = event);
  if ("progress" in event) progress = /** @type {typeof progress} */ (event.progress);
  else if ("advance" in event) progress.done += Number(event.advance);
  else return postMessage(event);
  if (performance.now() - reported < TIME_BETWEEN_REPORTS) return;
  reported = performance.now();
  postMessage({ progress });
}

/** @param {{request: string, delivery: Delivery}} job */
async function answer({ request, delivery }) {
  const engine = await starting;
  if (!engine) return { failed: OUT_OF_MEMORY, is_fatal: true };
  files.take(delivery);
  [last, reported] = [undefined, performance.now()];
  try {
    engine.answer(request);
  } catch (error) {
    // A panic has said its last words. An allocation that fails ends the module with none.
    const fault = error instanceof WebAssembly.RuntimeError ? OUT_OF_MEMORY : OUT_OF_STACK;
    return last ?? { failed: fault, is_fatal: true };
  }
  const is_fatal = engine.bytesInUse() > MOST_BYTES_KEPT;
  return Object.assign({ is_fatal, has_read_folder: files.hasReadFolder }, last);
}

addEventListener("message", async ({ data }) => {
  if (!(data instanceof WebAssembly.Module)) return postMessage(await answer(data));
  const started = start(data, (message) => {
    if ("look" in message) return files.look(message.look);
    return "read" in message ? files.read(message.read) : pass(message.event);
  });
  // Nothing but a lack of memory keeps a compiled module from starting.
  starting = started.catch(() => undefined);
});
