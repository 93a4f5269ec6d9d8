// Where the program, the site and the browser are. `ODDSMITH`, `ODDSMITH_SITE` and `ODDSMITH_CHROMIUM` name
// them, if they are not the project's own builds and `chromium` on the path.

import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const PROJECT = fileURLToPath(new URL("../../..", import.meta.url));
export const SITE = path.resolve(process.env.ODDSMITH_SITE ?? path.join(PROJECT, "target/site"));
export const program = (profile) =>
  path.resolve(process.env.ODDSMITH ?? path.join(PROJECT, "target", profile, "oddsmith"));

const name = process.env.ODDSMITH_CHROMIUM ?? "chromium";
const places = process.env.PATH.split(path.delimiter).map((folder) => path.resolve(folder, name));
export const launch = (args) => chromium.launch({ executablePath: places.find(fs.existsSync) ?? name, args });

/** Runs `work` in a page of the workbench, with that page's own interface to the engine. */
export function withEngine(page, work, argument) {
  const module = `new URL("host/engine.js", document.querySelector("script").src)`;
  return page.evaluate(`import(${module}).then((own) => (${work})(own, ${JSON.stringify(argument)}))`);
}
