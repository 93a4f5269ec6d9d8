// The benchmark of the site: one worker against one thread of the release build, and several against one.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { launch, program, PROJECT, SITE, withEngine } from "./places.js";
import { serve } from "./static-host.js";

/** Each figure is the best of this many runs, taken in turn with its baseline. */
const ROUNDS = 5;

const [browser, site] = await Promise.all([launch(), serve(SITE)]);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "oddsmith-"));

/** Gives a function that runs a scenario on the site. */
async function siteWith(workers) {
  const page = await browser.newPage();
  await page.addInitScript(`Object.defineProperty(navigator, "hardwareConcurrency", { value: ${workers} })`);
  await page.goto(site.address);
  const run = async (engine, task) => void (await engine.run(task));
  return (text, samples) =>
    withEngine(page, run, { task: "run", scenarios: [{ text }], options: { samples } });
}

function onOneThread(text, samples) {
  fs.writeFileSync(path.join(scratch, "workload.toml"), text);
  const args = ["run", "workload.toml", "-n", String(samples), "--threads", "1"];
  execFileSync(program("release"), args, { cwd: scratch, stdio: "ignore" });
}

/** The time of a very short run is taken off, since the program also starts and writes PNG files. */
async function rate(run, text, millions) {
  const seconds = async (samples) => {
    const started = performance.now();
    await run(text, samples);
    return (performance.now() - started) / 1000;
  };
  return millions / ((await seconds(millions * 1e6)) - (await seconds(1000)));
}

async function row(name, text, millions, contenders) {
  const best = [0, 0];
  for (const run of contenders) await run(text, 1000);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [side, run] of contenders.entries()) {
      best[side] = Math.max(best[side], await rate(run, text, millions));
    }
  }
  print(
    name,
    [...best, best[0] / best[1]].map((own) => own.toFixed(2)),
  );
}

const print = (name, cells) => console.log(name.padEnd(44) + cells.map((own) => own.padStart(10)).join(""));
const workload = (name) => fs.readFileSync(path.join(PROJECT, `benches/workloads/${name}.toml`), "utf8");
const sweep = "model = 'civ4.goody'\nsweep.turn = [0, 10, 20, 30]\nmeasures.Gold = 'mean(gold)'";
const [one, two] = [await siteWith(1), await siteWith(2)];

print("million samples a second", ["ours", "baseline", "ratio"]);
await row("huts, one worker against one thread", workload("huts"), 600, [one, onOneThread]);
await row("pawns, one worker against one thread", workload("pawns"), 15, [one, onOneThread]);
await row("a sweep's points, two workers against one", sweep, 100, [two, one]);

await browser.close();
site.close();
fs.rmSync(scratch, { recursive: true });
