// Which of the user's folders a scenario's path leads to, on the site.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { DEFINES, tries } from "./fixtures.js";
import { scene } from "./support.js";

// Each try is refused 1 time in 20, so these leave a hut empty 1 time in 20, 400 and 8,000.
const files = {
  [DEFINES]: tries(1),
  [DEFINES.replace("Mods", "Old")]: tries(2),
  [DEFINES.replace("One try", "Other")]: tries(3),
};
const huts = (...lines) =>
  [
    `model = "civ4.goody"\nexact = true\nrequest.turn = 30\nmeasures.Empty = "P(outcome == 'nothing')"`,
    ...lines,
  ].join("\n");
const variant = (name, mod) => `[[variant]]\nname = "${name}"\nmods = ["${mod}"]`;
const asked = (bench, name = "") =>
  bench.page.getByRole("alert").filter({ hasText: "This needs a folder" }).getByText(name).first().waitFor();

async function open(bench, ...lines) {
  await bench.page.locator("main:visible").waitFor();
  await bench.drop({ "huts.toml": huts(...lines) });
  await asked(bench);
}

scene("each scenario gets its own folder for a relative path", { files }, async (bench) => {
  for (const [path, folder, chance] of [
    ["One try", "Old/One try", "1/400"],
    ["One try", "Mods/One try", "1/20"],
    ["..", "Old/One try", "1/400"],
  ]) {
    await open(bench, `mods = ["${path}"]`);
    await bench.dropFolders(folder);
    assert.match(await bench.answer(chance), /One try/);
  }
  await bench.dropFolders("Mods/One try");
  await bench.answer("1/20");
});

scene("a path that is typed, or that replaced a dot, takes no earlier folder", { files }, async (bench) => {
  const { page } = bench;
  await open(bench, `title = "Mine"\nmods = ["."]`);
  await bench.dropFolders("Mods/One try");
  await bench.answer("1/20");
  assert.ok(await page.getByText("You have changed the settings").isHidden());

  await page.getByRole("link", { name: "oddsmith" }).click();
  await page.reload();
  await page.getByRole("searchbox").waitFor();
  await bench.dropFolders("Old/One try");
  await bench.answer("Audit of One try");
  await bench.press("Make charts with this mod loaded");
  await page.getByText("Read from your own files").waitFor();
  await bench.text.fill(huts(`mods = ["One try"]`));
  await bench.answer("1/400");

  await page.getByRole("link", { name: "oddsmith" }).click();
  await bench.press(/^Mine$/);
  await asked(bench, "One try");
  await bench.text.fill(huts());
  await bench.answer("Empty");
  await bench.dropFolders("Mods/Other");
  await bench.answer("Audit of Other");
  await page.getByRole("link", { name: "Explore" }).click();
  await bench.text.fill(huts(`mods = ["Other"]`));
  await asked(bench, "Other");
});

scene("one drop may hold all that is needed, unless it could be mixed up", { files }, async (bench) => {
  await open(bench, variant("New", "Mods/One try"), variant("Old", "Old/One try"));
  await bench.dropFolders("Old/One try", "Mods/One try");
  await bench.dialog.getByText("could be taken for each other").waitFor();
  await bench.page.keyboard.press("Escape");

  bench.write("both.toml", huts(variant("One", "Mods/One try"), variant("Three", "Mods/Other")));
  await bench.dropFolders("Mods/Other", "both.toml", "Mods/One try");
  assert.match(await bench.answer("1/8000"), /1\/20\b/);
});

scene("a folder that could be meant for either of two paths is asked about", { files }, async (bench) => {
  await open(bench, variant("Mine", "."), variant("Three", "../Other"));
  await bench.dropFolders("Mods/Other");
  await bench.press("../Other", bench.dialog);
  await asked(bench, "calls “.”");
  await bench.dropFolders("Mods/One try");
  assert.match(await bench.answer("1/8000"), /1\/20\b/);
});

scene("a mod that is chosen under Mods is the one that is judged, and once", { files }, async (bench) => {
  const { page } = bench;
  await page.getByRole("searchbox").waitFor();
  await bench.dropFolders("Mods/One try");
  await bench.answer("Audit of One try");
  await page.getByRole("radio", { name: "Compare" }).check();
  for (const path of ["One try", "Old/One try"]) {
    await open(bench, `mods = ["${path}"]`);
    await bench.dropFolders("Old/One try");
    await bench.answer("1/400");
    await page.getByRole("link", { name: "Mods" }).click();
    assert.match(await bench.answer("against the base"), /Outcome: Nothing [^ ]*e-14\S* to 5(\.0*)?%/);
  }
});

scene(
  "a file is asked for as a file, and is not taken from other work's folder",
  { files },
  async (bench) => {
    const { page } = bench;
    bench.write("Mods/One try/dice.csv", "name,sides\ndie,4\n");
    await page.getByRole("searchbox").waitFor();
    await bench.dropFolders("Mods/One try");
    await bench.answer("Audit of One try");
    await bench.drop({
      "die.toml": `model = "custom"\nexact = true\ndata.dice.file = "One try/dice.csv"
columns.a = "int(1, dice['die'].sides)"\nmeasures.One = "P(a == 1)"`,
    });
    await bench.upload(() => bench.press("Choose the file"), "dice.csv", "name,sides\ndie,7\n");
    await bench.answer("1/7");
  },
);

const games = process.env.ODDSMITH_GAMES;

scene("a game is not taken for the mod that is asked for", { files, skip: !games }, async (bench) => {
  for (const game of ["Civ4", "steam"]) {
    await open(bench, `game = "${game}"\nmods = ["Mods/One try"]`);
    await bench.dropFolders(path.resolve(games, "civ4/vanilla"));
    await bench.page.getByText("Looking through the folder").first().waitFor();
    await bench.dropFolders("Mods/One try");
    await bench.answer("1/20");
  }
});

scene(
  "a scenario's game is compared on, and its mods are replaced with it",
  { skip: !games },
  async (bench) => {
    const { page } = bench;
    for (const [game, number] of [
      ["A/Civ4", 2],
      ["B/Civ4", 3],
    ]) {
      fs.cpSync(path.resolve(games, "civ4/vanilla"), path.join(bench.folder, game), { recursive: true });
      execFileSync("chmod", ["-R", "u+w", path.join(bench.folder, game)]);
      bench.write(`${game}/Beyond the Sword/Assets/XML/GlobalDefinesAlt.xml`, tries(1));
      bench.write(`${game}/${DEFINES}`, tries(number));
    }
    await open(bench, `game = "Civ4"\nmods = ["Civ4/Mods/One try"]`);
    await bench.dropFolders("A/Civ4/Mods/One try");
    await asked(bench, /^Civ4$/);
    await bench.dropFolders("A/Civ4");
    await bench.answer("1/400");
    await bench.dropFolders("B/Civ4");
    await bench.answer("1/8000");

    await page.getByRole("link", { name: "Mods" }).click();
    await bench.dropFolders("A/Civ4/Mods/One try");
    await page.getByRole("radio", { name: "Compare" }).check();
    assert.match(await bench.answer("against the base"), /Outcome: Nothing 5(\.0*)?% to 0\.250*%/);
  },
);

scene("RimWorld's list of mods is asked for as a file", { skip: !games }, async (bench) => {
  await bench.page.getByRole("searchbox").waitFor();
  await bench.drop({
    "pawns.toml": `model = "rimworld.pawn"\nsamples = 1000\ngame = "steam"\nmods = ["ModsConfig.xml"]
measures.Age = "mean(age)"`,
  });
  await asked(bench, "RimWorld");
  await bench.dropFolders(path.resolve(games, "rimworld/game"));
  const list = "<ModsConfigData><activeMods><li>ludeon.rimworld</li></activeMods></ModsConfigData>";
  await bench.upload(() => bench.press("Choose the file"), "ModsConfig.xml", list);
  assert.doesNotMatch(await bench.answer("mean(age)"), /Biotech/);
});
