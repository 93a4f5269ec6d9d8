// What only the static site has to get right: loading, workers, memory, folders, and being offline.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { DEFINES, tries } from "./fixtures.js";
import { SITE } from "./places.js";
import { scene } from "./support.js";

scene("the first screen shows before the engine has loaded", {}, async (bench) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  bench.site.holds = (name) => name.endsWith("engine.packed") && released;
  await bench.newProfile(bench.address);
  await bench.page.getByText("Loading the engine").waitFor();
  await bench.assertUsable();
  await bench.press(/^Ritual/);
  release();
  await bench.answer("Unforgettable");
});

/** Notes each worker's requests and its end. */
const spy = (page) =>
  page.addInitScript(() => {
    const [{ postMessage, terminate }, busy] = [Worker.prototype, new Set()];
    Object.assign(window, { busy, shares: [] });
    Worker.prototype.postMessage = function (message) {
      const { share } = JSON.parse(message.request ?? "{}").call ?? {};
      if (share) window.shares.push(share.record?.worker ?? share.play.length);
      if (message.request) busy.add(this);
      this.addEventListener("message", ({ data }) => (data.done || data.failed) && busy.delete(this));
      postMessage.call(this, message);
    };
    Worker.prototype.terminate = function () {
      busy.delete(this);
      terminate.call(this);
    };
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 });
  });

scene("a sweep takes several workers, and stopping ends them all", { prepare: spy }, async (bench) => {
  const { page } = bench;
  const sweep = "model = 'civ4.goody'\nsweep.turn = [0, 10, 20, 30]\nmeasures.Gold = 'mean(gold)'";
  await bench.withEngine((engine, text) => engine.run({ task: "run", scenarios: [{ text }] }), sweep);
  assert.deepEqual(await page.evaluate(() => window.shares), [0, 1, 2, 3]);

  await bench.drop({ "long.toml": `samples = 2e9\n${sweep}` });
  await page.waitForFunction(() => window.busy.size === 3 && document.querySelector("progress").value > 0);
  await bench.press("Stop");
  assert.equal(await page.evaluate(() => window.busy.size), 0);
});

const FLAGS = ["--js-flags=--wasm-max-mem-pages=4096"];

scene("running out of memory gives a message, and loses no work", { flags: FLAGS }, async (bench) => {
  const { page } = bench;
  await bench.press(/^Goody huts/);
  await bench.answer();
  const text = "title = 'Mine'\nmodel = 'civ4.goody'\nmods = ['Huge']";
  bench.write(
    "Huge/Assets/XML/GlobalDefinesAlt.xml",
    `<Civ4Defines>${"<a><b/></a>".repeat(4e6)}</Civ4Defines>`,
  );
  await bench.text.fill(text);
  await bench.browse(() => bench.press("Choose the folder"), "Huge");
  await page.getByText("This needs more memory than the browser gives a page").waitFor();
  assert.equal(await bench.text.inputValue(), text);
  await bench.press("Remove Read from your own files");
  await bench.answer("Mine");
});

const mod = { [DEFINES]: tries(1), "Mods/One try/Assets/Art/huge.dds": "" };

scene(
  "a dropped mod is audited, its edits are followed, and its art is not read",
  { files: mod },
  async (bench) => {
    // Most systems give a file of this size no room on the disk until it is written.
    fs.truncateSync(path.join(bench.folder, "Mods/One try/Assets/Art/huge.dds"), 2 ** 33);
    await bench.page.getByRole("searchbox").waitFor();
    await bench.dropFolders("Mods/One try");
    await bench.answer("Audit of One try");
    // With one try, the healing that an unhurt unit is refused leaves 1 hut in 20 with nothing.
    await bench.page.getByRole("radio", { name: "Compare" }).check();
    assert.match(await bench.answer("One try against the base"), /Outcome: Nothing not seen to 5\.0%/);
    bench.write(DEFINES, tries(10));
    await bench.answer("Nothing moved");
  },
);

scene(
  "a picked mod that has changed is asked for again, and no other will do",
  { files: mod },
  async (bench) => {
    const { page } = bench;
    await bench.press("Check or balance a mod");
    await page.getByRole("radio", { name: "Civilization IV" }).click();
    await page.getByRole("radio", { name: "Civilization IV", checked: true }).waitFor();
    await page.getByRole("radio", { name: "Compare" }).check();
    await bench.browse(() => bench.press("Choose the mod's folder"), "Mods");
    await bench.press("One try", bench.dialog);
    await bench.assertUsable();
    await bench.press("Choose this folder");
    await bench.answer("Outcome: Nothing");

    bench.write(DEFINES, tries(10));
    bench.write(DEFINES.replace("One try", "Other"), tries(2));
    await page.getByText("This folder has changed").waitFor();
    await bench.browse(() => bench.press("Choose the folder"), "Mods/Other");
    await page.getByText("Other is not it").waitFor();
    await bench.browse(() => {}, "Mods");
    await bench.answer("Nothing moved");
  },
);

const games = process.env.ODDSMITH_GAMES;
const real = { skip: !games, prepare: spy };

scene("a real mod is audited by several workers as the program audits it", real, async (bench) => {
  const [game, mod] = ["game", "mods/BoglegsXenotype"].map((own) => path.resolve(games, "rimworld", own));
  await bench.press("Check or balance a mod");
  await bench.browse(() => bench.press("Choose the game's folder"), game);
  await bench.browse(() => bench.press("Choose the mod's folder"), mod);
  await bench.answer("Audit of");
  assert.deepEqual((await bench.page.evaluate(() => window.shares)).slice(-3), [1, 2, 3]);
  await bench.page.getByText("Whole report").click();
  const copied = await bench.copied(() => bench.press("Copy it as Markdown"));
  const printed = bench.command(
    "audit",
    mod,
    "--game",
    game,
    "--format",
    "markdown",
    "--site",
    bench.address,
  );
  const tables = (text) => text.split("\n").filter((line) => line.startsWith("|"));
  assert.ok(tables(printed).length > 10);
  assert.deepEqual(tables(copied), tables(printed));

  await bench.page.getByRole("link", { name: "Observations" }).click();
  const save = fs.readFileSync(path.resolve(games, "rimworld/saves/crashlanded_1.6.rws.gz"));
  await bench.upload(() => bench.press("Choose a file"), "Autosave-1.rws.gz", save);
  await bench.answer("The observations in Autosave-1.rws.gz");
});

/** A copy of the site as a later version, whose first screen has another heading. */
function laterVersion(folder) {
  const old = fs.readdirSync(SITE).find((name) => name.startsWith("v-"));
  const change = (name, ...pair) =>
    fs.writeFileSync(
      path.join(folder, name),
      fs.readFileSync(path.join(folder, name), "utf8").replaceAll(...pair),
    );
  fs.cpSync(SITE, folder, { recursive: true });
  fs.renameSync(path.join(folder, old), path.join(folder, "v-later"));
  for (const name of ["index.html", "service-worker.js"]) change(name, old, "v-later");
  change("v-later/views/home.js", "What are the odds?", "Later odds");
  return folder;
}

async function waitUntil(page, look, wanted) {
  for (let tries = 0; tries < 200 && (await page.evaluate(look)) !== wanted; tries += 1) {
    await page.waitForTimeout(100);
  }
  assert.equal(await page.evaluate(look), wanted);
}

function waitForCaches(page, wanted) {
  const stored = async () => {
    const { active, installing, waiting } = await navigator.serviceWorker.ready;
    const isSettled = active.state === "activated" && !installing && !waiting;
    return isSettled && (await caches.keys()).map((name) => name.includes("v-later")).join();
  };
  return waitUntil(page, stored, wanted);
}

scene("it works offline after one visit, and a new version replaces the old", {}, async (bench) => {
  const { page, site } = bench;
  const goOffline = () => (site.holds = () => Promise.reject(new Error("offline")));
  await waitForCaches(page, "false");
  goOffline();
  await page.reload();
  await bench.press(/^Ritual/);
  await bench.text.fill("title = 'Mine'\nmodel = 'civ4.goody'");
  await bench.answer("Mine");
  assert.equal((await bench.download(() => bench.press("PNG"))).bytes.toString("latin1", 1, 4), "PNG");

  Object.assign(site, { folder: laterVersion(path.join(bench.folder, "later")), holds: () => {} });
  const later = await page.context().newPage();
  await later.goto(bench.address);
  await later.getByRole("heading", { name: "Later odds" }).waitFor();
  await waitForCaches(later, "false,true");
  // The old page can still start workers, though the host has dropped its files.
  await bench.text.fill("samples = 1e12\nmodel = 'civ4.goody'");
  await bench.press("Stop");
  await bench.text.fill("title = 'Mine'\nmodel = 'civ4.goody'\nsweep.turn = [0, 30]");
  await bench.answer("Mine");

  await page.close();
  await waitUntil(later, async () => (await navigator.locks.query()).held.length, 1);
  goOffline();
  await later.reload();
  await later.getByRole("heading", { name: "Later odds" }).waitFor();
  await waitForCaches(later, "true");
  await bench.press(/^Mine$/, later);
  await bench.answer("Mine", later);
});
