// A task on several workers. `src/sampler/sharing.rs` says why it is run twice, and why the figures are
// those of one worker.

import { ask, MOST_AT_WORK } from "./workers.js";

/** @import {Call, Listeners} from "../host/host.js" */
/** @import {Progress} from "../types.js" */
/** @import {How} from "./workers.js" */

/**
 * @param {Call} call
 * @param {How} how
 * @param {Listeners} listeners
 * @returns {Promise<unknown>}
 */
export async function runShared(call, how, { signal, onProgress, onRough }) {
  const workers = MOST_AT_WORK;
  const dismissal = new AbortController();
  /** @type {Progress[]} */
  let stages = [];
  /** @type {Promise<string | undefined>[] | undefined} */
  let helpers;

  /**
   * @param {number} worker
   * @param {unknown} share
   * @returns {Promise<{recorded?: string}>}
   */
  const run = (worker, share) => {
    const own = AbortSignal.any([signal ?? [], worker > 0 ? dismissal.signal : []].flat());
    /** @type {How["onEvent"]} */
    const onEvent = ({ progress, rough, invite }) => {
      if (rough) onRough?.(rough);
      if (invite && worker === 0) helpers ??= Array.from({ length: workers - 1 }, (_, own) => help(own + 1));
      if (!progress) return;
      stages[worker] = progress;
      onProgress?.(together(stages));
    };
    return ask({ call: { ...call, share } }, { ...how, signal: own, onEvent });
  };
  /** What a helper fails to do is left to the second run. */
  const help = (/** @type {number} */ worker) =>
    run(worker, { record: { worker, workers } }).then(
      ({ recorded }) => recorded,
      () => undefined,
    );

  try {
    const first = await run(0, workers > 1 ? { record: { worker: 0, workers } } : undefined);
    if (first.recorded === undefined) return first;
    const recordings = [first.recorded, ...(await Promise.all(helpers ?? []))];
    stages = [];
    return await run(0, { play: recordings.filter(Boolean) });
  } finally {
    dismissal.abort();
  }
}

/**
 * Workers that are at the stage of the first have each done a part of it.
 * @param {Progress[]} stages
 */
function together(stages) {
  const all = stages.filter(Boolean);
  const { title = "", total = 0 } = all[0] ?? {};
  const done = all.filter((own) => own.title === title).reduce((sum, own) => sum + own.done, 0);
  return { title, total, done };
}
