// Lists the functions to compile for size: `node cold-functions.js ENGINE.ll >MARKS.csv`.
//
// Compiled for speed, the engine is too large to download. Compiled for size, it samples too slowly. Stable
// Rust has one setting for a whole crate, but LLVM goes by a mark on each function, and reads such marks
// from a file. This marks every function that sampling never calls.

import fs from "node:fs";
import readline from "node:readline";

/**
 * Where sampling starts, and what it calls through a vtable. In a mangled name, each part of a path
 * follows its length.
 */
const ROOTS = [/7sampler4crew.*4Crew5tally$/, /5model9Generator(4fill|10fill_group)/];

/**
 * Each function that the module defines, with the symbols that its body names.
 * @param {string} file LLVM's text, before any optimisation.
 */
async function callGraph(file) {
  /** @type {Map<string, string[]>} */
  const graph = new Map();
  /** @type {string[]} */
  let callees = [];
  for await (const line of readline.createInterface(fs.createReadStream(file, "latin1"))) {
    if (line === "}") callees = [];
    const names = line.includes("@_R") ? (line.match(/(?<=@)_R\w+/g) ?? []) : [];
    if (line.startsWith("define ") && names[0]) graph.set(names[0], (callees = []));
    else callees.push(...names);
  }
  return graph;
}

const graph = await callGraph(process.argv[2] ?? "");
const roots = ROOTS.flatMap((root) => {
  const found = [...graph.keys()].filter((name) => root.test(name));
  if (found.length === 0) throw new Error(`no function matches ${root}`);
  return found;
});
// A set's iterator also visits what is added on the way.
const hot = new Set(roots);
for (const name of hot) graph.get(name)?.forEach((callee) => graph.has(callee) && hot.add(callee));
const cold = [...graph.keys()].filter((name) => !hot.has(name));
console.log(cold.map((name) => `${name},minsize`).join("\n"));
