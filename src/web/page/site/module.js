// Fetching the engine. It is compiled once, for all the workers.

import { h } from "../dom.js";
import { Failure } from "../host/failure.js";

const UNFETCHED = {
  message: "the engine could not be loaded",
  advice: ["check your connection, and try again; your work is kept in this browser"],
};
const UNCOMPILED = {
  message: "this browser cannot run the engine",
  advice: ["it needs a browser of 2024 or later, with WebAssembly turned on"],
};

/** @type {Promise<WebAssembly.Module> | undefined} */
let loading;

/** After a failure, the next call tries again. */
export function compiled() {
  loading ??= load().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function load() {
  if (!("WebAssembly" in globalThis)) throw new Failure(UNCOMPILED);
  const notice = h("p", { class: "loading", role: "status" }, "Loading the engine…");
  document.body.append(notice);
  try {
    const response = await fetch(new URL("../engine.wasm", import.meta.url));
    if (!response.ok) throw new Failure(UNFETCHED);
    // Not every host knows the type that this needs.
    const headers = { "content-type": "application/wasm" };
    return await WebAssembly.compileStreaming(new Response(response.body, { headers }));
  } catch (error) {
    throw new Failure(error instanceof WebAssembly.CompileError ? UNCOMPILED : UNFETCHED);
  } finally {
    notice.remove();
  }
}
