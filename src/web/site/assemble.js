// Writes the static site: `node assemble.js ENGINE.wasm PACKED UNPACKER.wasm FOLDER`, as `build-site` does.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { start } from "../page/worker/bridge.js";

/** A static host sends no headers of ours, so the page states its own policy. */
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; " +
  "connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'";
/** They keep their addresses from one version to the next. */
const AT_THE_TOP = ["index.html", "icon.svg"];
const MOST_BYTES_GZIPPED = 3_000_000;

/** @param {string} name A path from this folder. */
const source = (name) => fileURLToPath(new URL(name, import.meta.url));

/**
 * Fails unless `text` has the piece to replace.
 * @param {string} text
 * @param {string} old
 * @param {string} now
 */
function replaced(text, old, now) {
  if (!text.includes(old)) throw new Error(`expected to find ${old}`);
  return text.replace(old, () => now);
}

/** @param {Buffer<ArrayBuffer>} engine */
async function galleryOf(engine) {
  /** @type {Record<string, unknown>} */
  let last = {};
  const { answer } = await start(await WebAssembly.compile(engine), (message) =>
    "event" in message ? void (last = message.event) : "unpicked",
  );
  answer(JSON.stringify({ call: { call: "gallery" } }));
  if (!last.done) throw new Error(`the engine gave no gallery: ${JSON.stringify(last)}`);
  return JSON.stringify(last.done);
}

/** @returns {Map<string, Buffer | string>} The page's files, by their paths. */
function pageFiles() {
  const names = fs.readdirSync(source("../page"), { recursive: true, encoding: "utf8" });
  const own = names.map((name) => name.replaceAll("\\", "/")).filter((name) => path.extname(name));
  const ofSite = own.filter((name) => name !== "host/server.js").sort();
  return new Map(ofSite.map((name) => [name, fs.readFileSync(source(`../page/${name}`))]));
}

/**
 * @param {string} html That which the program serves.
 * @param {string} folder
 * @param {string[]} names The files in it.
 */
function indexOf(html, folder, names) {
  // Fetching them all at once saves a round trip for each level of imports.
  const scripts = names.filter((name) => name.endsWith(".js") && !name.startsWith("worker/"));
  const preloads = scripts.map((name) => `  <link rel="modulepreload" href="${folder}/${name}" />\n  `);
  const metas = [
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />`,
    `<meta name="referrer" content="same-origin" />`,
  ];
  let index = html.replace(/(href|src)="(?=styles\/|main\.js)/g, `$&${folder}/`);
  index = replaced(index, "<html", "<html data-site");
  index = replaced(index, "<title>", [...metas, "<title>"].join("\n    "));
  return replaced(index, "</head>", `${preloads.join("")}</head>`);
}

const [enginePath = "", packedPath = "", unpackerPath = "", out = ""] = process.argv.slice(2);
const files = pageFiles()
  .set("engine.packed", fs.readFileSync(packedPath))
  .set("unpacker.wasm", fs.readFileSync(unpackerPath))
  .set("gallery.json", await galleryOf(fs.readFileSync(enginePath)))
  .set("styles/report.css", `.report {\n${fs.readFileSync(source("../../render/templates/page.css"))}}\n`);
const template = fs.readFileSync(source("service-worker.js"), "utf8");

const hash = createHash("sha256")
  .update(template)
  .update(fs.readFileSync(source("assemble.js")));
for (const [name, bytes] of files) hash.update(name).update(bytes);
const folder = `v-${hash.digest("hex").slice(0, 12)}`;

const placed = (/** @type {string} */ name) => (AT_THE_TOP.includes(name) ? name : `${folder}/${name}`);
const site = new Map([...files].map(([name, bytes]) => [placed(name), bytes]));
site.set("index.html", indexOf(String(files.get("index.html")), folder, [...files.keys()]));
const stored = [...site.keys()].map((name) => (name === "index.html" ? "./" : name));
const worker = replaced(template, `FOLDER = ""`, `FOLDER = "${folder}"`);
site.set("service-worker.js", replaced(worker, "FILES = []", `FILES = ${JSON.stringify(stored)}`));
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"])
  site.set(name, fs.readFileSync(source(`../../../${name}`)));

fs.rmSync(out, { recursive: true, force: true });
for (const [name, bytes] of site) {
  fs.mkdirSync(path.dirname(path.join(out, name)), { recursive: true });
  fs.writeFileSync(path.join(out, name), bytes);
}
const gzipped = [...site.values()].reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
console.log(`Wrote the site to ${out}. It is ${(gzipped / 1e6).toFixed(2)} MB gzipped.`);
if (gzipped > MOST_BYTES_GZIPPED) {
  console.error(`That is over the limit of ${MOST_BYTES_GZIPPED / 1e6} MB.`);
  process.exitCode = 1;
}
