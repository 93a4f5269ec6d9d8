// Noticing edits to a mod's files.

import * as engine from "../host/engine.js";

const PAUSE = 700;

/**
 * Calls `onChange` once, when the files differ from what they were as this resolved. An editor may save
 * in several steps, so a change counts only when it has come to rest.
 * @param {string[]} paths
 * @param {AbortSignal} signal
 * @param {() => void} onChange
 */
export async function watch(paths, signal, onChange) {
  if (paths.length === 0) return;
  const { stamp: first } = await engine.stamp(paths);
  let last = first;
  const look = async () => {
    if (signal.aborted) return;
    // The next task says so, if the host has gone.
    const now = document.hidden ? last : (await engine.stamp(paths).catch(() => null))?.stamp;
    if (signal.aborted || now === undefined) return;
    if (now !== first && now === last) return onChange();
    last = now;
    setTimeout(look, PAUSE);
  };
  setTimeout(look, PAUSE);
}
