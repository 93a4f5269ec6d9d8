// Choosing a game and a mod, and all that can be asked about them.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { DEFINES, tries } from "./fixtures.js";
import { scene } from "./support.js";

const hosts = ["program"];

const STEAM = ".local/share/Steam/steamapps";

/** A Steam library that has RimWorld. */
function installSteam(bench) {
  const root = path.join(bench.folder, STEAM, "..");
  bench.write(
    `${STEAM}/libraryfolders.vdf`,
    `"libraryfolders" { "0" { "path" "${root}" "apps" { "294100" "1" } } }`,
  );
  bench.write(`${STEAM}/appmanifest_294100.acf`, `"AppState" { "appid" "294100" "installdir" "RimWorld" }`);
}

scene(
  "a mod is audited and compared, and an edit to it is noticed",
  { hosts, files: { [DEFINES]: tries(1) } },
  async (bench) => {
    const { page } = bench;
    await bench.press("Check or balance a mod");
    await page.getByText("Steam does not have it here").waitFor();
    await page.getByRole("radio", { name: "Civilization IV" }).check();
    await bench.press("Choose the mod's folder");
    await bench.press("Mods", bench.dialog);
    await bench.press("One try", bench.dialog);
    await bench.assertUsable();
    await bench.press("Choose this folder");
    await bench.answer("Audit of One try");

    // With one try, the healing that an unhurt unit is refused leaves 1 hut in 20 with nothing.
    await page.getByRole("radio", { name: "Compare" }).check();
    assert.match(await bench.answer("One try against the base"), /Outcome: Nothing not seen to 5\.0%/);
    bench.write(DEFINES, tries(10));
    await bench.answer("Nothing moved");
    await page.reload();
    await bench.answer("Nothing moved");
  },
);

scene(
  "a scenario's own mods are on both sides of a comparison",
  {
    files: {
      [DEFINES]: tries(1),
      [DEFINES.replace("One try", "Also one")]: tries(1),
      "a.toml": `model = "civ4.goody"\nmods = ["Mods/Also one"]`,
    },
    opens: "a.toml",
    hosts,
  },
  async (bench) => {
    await bench.press("Allow");
    await bench.answer();
    await bench.page.getByRole("link", { name: "Mods" }).click();
    await bench.page.getByRole("radio", { name: "Compare" }).check();
    await bench.press("Choose the mod's folder");
    await bench.press("Mods", bench.dialog);
    await bench.press("One try", bench.dialog);
    await bench.press("Choose this folder");
    await bench.answer("Nothing moved");
    await bench.press("Remove The scenario also loads");
    await bench.answer("Outcome: Nothing");
  },
);

scene("the game and its mods are found through Steam", { hosts }, async (bench) => {
  installSteam(bench);
  bench.write(`${STEAM}/common/RimWorld/Data/Core/Defs/none.xml`, "<Defs/>");
  const about = "<ModMetaData><name>&lt;b&gt;Mine</name><packageId>a.b</packageId></ModMetaData>";
  bench.write(`${STEAM}/workshop/content/294100/123/About/About.xml`, about);
  await bench.press("Check or balance a mod");
  await bench.page.getByText("The game, found through Steam").waitFor();
  await bench.pick("The mod", "<b>Mine");
  await bench.page.getByRole("heading", { name: "<b>Mine", exact: true }).waitFor();
});

scene("a figure is tuned, and its patch downloaded", {}, async (bench) => {
  await bench.press("Check or balance a mod");
  await bench.page.getByRole("radio", { name: "Tune a figure" }).check();
  await bench.press("Choose the chance or average to move");
  await bench.pick("What to test", "tough", bench.dialog);
  await bench.press("Use this");
  assert.match(await bench.answer("Tough"), /\d\.\d+%/);
  await bench.field("It should come to").fill("2%");
  await bench.pick("The figure to change", "tough commonality");
  await bench.press("Find the value");
  const [, value] = (await bench.answer("Set TraitDef")).match(/commonality to (0\.\d+)\./);
  const patch = (await bench.download(() => bench.press("Download the patch"))).bytes.toString();
  assert.ok(patch.includes(`defName="Tough"`) && patch.includes(`<commonality>${value}<`), patch);
});

const games = process.env.ODDSMITH_GAMES;
scene("a real mod is audited, and a real save is read", { hosts, skip: !games }, async (bench) => {
  installSteam(bench);
  const copy = (from, to) =>
    fs.cpSync(path.resolve(games, from), path.join(bench.folder, STEAM, to), { recursive: true });
  copy("rimworld/game", "common/RimWorld");
  copy("rimworld/mods/BoglegsXenotype", "common/RimWorld/Mods/109");
  await bench.press("Check or balance a mod");
  await bench.field("The mod").selectOption({ index: 1 });
  const [, name] = (await bench.answer("Audit of")).match(/Audit of (.*?Bogleg\w*)/);
  await bench.page.getByRole("radio", { name: "Compare" }).check();
  assert.ok((await bench.answer("against the base")).includes(name));

  await bench.page.getByRole("link", { name: "Observations" }).click();
  await bench.pick("Mechanic", "Ritual");
  const save = fs.readFileSync(path.resolve(games, "rimworld/saves/crashlanded_1.6.rws.gz"));
  await bench.upload(() => bench.press("Choose a file"), "Autosave-1.rws.gz", save);
  await bench.answer("The observations in Autosave-1.rws.gz");
});
