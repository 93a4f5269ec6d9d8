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
  const loader = new Worker(new URL("../worker/loader.js", import.meta.url), { type: "module" });
  /** @type {WebAssembly.Module | "unfetched" | "uncompiled"} */
  const outcome = await new Promise((resolve) => {
    loader.addEventListener("message", ({ data }) => resolve(data));
    loader.addEventListener("error", () => resolve("unfetched"));
  });
  loader.terminate();
  notice.remove();
  if (typeof outcome !== "string") return outcome;
  throw new Failure(outcome === "uncompiled" ? UNCOMPILED : UNFETCHED);
}
