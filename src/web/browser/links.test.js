// Links, from the profile that makes one to another that opens it.

import assert from "node:assert/strict";
import path from "node:path";
import { inflateSync } from "node:zlib";
import { DEFINES, tries } from "./fixtures.js";
import { scene } from "./support.js";

const DIE = `title = "Die"
model = "custom"
data.dice.file = "dice.csv"
columns.a = "int(1, dice['die'].sides)"
measures.One = "P(a == 1)"
`;
const AS_SENT = "The figures are those that the link's sender got";
const linkIn = (markdown) => markdown.match(/\[Rerun this\]\((.*)\)/)[1];

scene("a link gives another profile the same chart, and leaves its work alone", {}, async (bench) => {
  await bench.page.getByRole("searchbox").waitFor();
  await bench.drop({ "die.toml": DIE, "dice.csv": "name,sides\ndie,7\n" });
  const sent = await bench.answer("Die");
  const chart = await bench.download(() => bench.press("SVG"));
  const link = await bench.copied(() => bench.press("Copy a link"));
  await bench.page.getByText("Table", { exact: true }).first().click();
  assert.equal(linkIn(await bench.copied(() => bench.press("Markdown"))), link);

  await bench.newProfile(bench.address);
  const { page } = bench;
  await bench.press(/^Ritual/);
  await bench.text.fill(`title = "Die"\nmodel = "civ4.goody"`);
  await bench.answer("huts");
  await page.goto(link);
  assert.equal(await bench.answer("P(a == 1)"), sent);
  await page.getByText(AS_SENT).waitFor();
  assert.deepEqual(await bench.download(() => bench.press("SVG")), chart);
  await bench.text.fill(DIE.replace("a == 1", "a == 2").replace("Die", "Theirs"));
  await bench.answer("P(a == 2)");
  await page.reload();
  await bench.answer("P(a == 2)");
  await page.getByRole("link", { name: "oddsmith" }).click();
  await bench.press(/^Die$/);
  await bench.answer("huts");
});

scene(
  "a link from the command line says which mod it needs",
  { files: { [DEFINES]: tries(1) } },
  async (bench) => {
    const question = ["ask", "civ4.goody", "P(outcome == 'nothing')", "--exact", "-r", "turn=30"];
    const printing = [
      "--mod",
      `${bench.folder}/Mods/One try`,
      "--format",
      "markdown",
      "--site",
      bench.address,
    ];
    await bench.newProfile(linkIn(bench.command(...question, ...printing)));
    const { page } = bench;
    await page.getByText("The mod One try").waitFor();
    await page.getByText("This needs a folder").waitFor();
    assert.ok(!(await page.locator("body").textContent()).includes(bench.folder));
    await bench.assertUsable();
    await bench.dropFolders("Mods/One try");
    // The healing that an unhurt unit is refused is 1 of a Noble hut's 20 goodies.
    assert.match(await bench.answer("nothing"), /1\/20/);
    assert.match(await page.locator(".settings").textContent(), /turn=30/);
  },
);

const versions = { [DEFINES]: tries(1), [DEFINES.replace("Mods", "Old")]: tries(2) };
const linkTo = (bench, ...args) =>
  linkIn(bench.command(...args, "--format", "markdown", "--site", bench.address));

scene(
  "a link takes only the folders given for it, and knows a wrong one",
  { files: versions },
  async (bench) => {
    const { page } = bench;
    const question = ["ask", "civ4.goody", "P(outcome == 'nothing')", "--exact", "-r", "turn=30", "--mod"];
    // Each try is refused 1 time in 20.
    for (const [mod, chance] of [
      ["Old/One try", "1/400"],
      ["Mods/One try", "1/20"],
    ]) {
      await page.goto(linkTo(bench, ...question, mod));
      await page.getByText("This needs a folder").waitFor();
      await bench.dropFolders(mod);
      await bench.answer(chance);
      await page.getByText(AS_SENT).waitFor();
    }
    await bench.browse(() => bench.press("Change the folder of One try"), "Old/One try");
    await bench.answer("1/400");
    await page.getByText("These figures are not those that the link's sender got").waitFor();
    await bench.assertUsable();

    await page.goto(
      linkTo(bench, "compare", "civ4.goody", "--mod", "Mods/One try", "--against", "Old/One try", "--exact"),
    );
    const asked = page.getByRole("alert").filter({ hasText: "This needs a folder" });
    await asked.waitFor();
    await bench.dropFolders("Old/One try", "Mods/One try");
    await bench.dialog.getByText("could be taken for each other").waitFor();
    await page.keyboard.press("Escape");
    for (const [version, mod] of [
      ["earlier", "Old/One try"],
      ["later", "Mods/One try"],
    ]) {
      await asked.getByText(`One try, in the ${version} version`).waitFor();
      await bench.dropFolders(mod);
    }
    await page.getByText(AS_SENT).waitFor();
  },
);

scene(
  "a Windows path in a scenario reaches neither its chart nor its link",
  { files: versions },
  async (bench) => {
    const { page } = bench;
    await page.getByRole("searchbox").waitFor();
    await bench.drop({ "huts.toml": "model = 'civ4.goody'\nmods = ['C:\\Users\\sender\\One try']" });
    await page.getByText("This needs a folder").waitFor();
    await bench.dropFolders("Mods/One try");
    await bench.answer("One try");
    assert.doesNotMatch(String((await bench.download(() => bench.press("SVG"))).bytes), /sender/);
    const link = await bench.copied(() => bench.press("Copy a link"));
    assert.doesNotMatch(String(inflateSync(Buffer.from(link.split("/").at(-1), "base64url"))), /sender/);
  },
);

scene("a link's own settings hold, and the other tabs say that they lack them", {}, async (bench) => {
  const { page } = bench;
  await page.goto(linkTo(bench, "ask", "civ4.goody", "mean(gold)", "--seed", "18446744073709551615"));
  await page.getByText(AS_SENT).waitFor();
  await page.getByRole("link", { name: "Explore" }).click();
  await page.getByText("This link asks for more than its scenario says").waitFor();
});

const games = process.env.ODDSMITH_GAMES;

scene(
  "a link takes its game, mod and save in any order, and no other game",
  { skip: !games },
  async (bench) => {
    const { page } = bench;
    const [game, mod, save, other] = [
      "rimworld/game",
      "rimworld/mods/BoglegsXenotype",
      "rimworld/saves/crashlanded_1.6.rws.gz",
      "civ4/vanilla",
    ].map((own) => path.resolve(games, own));
    bench.command("new", "rimworld.pawn", "--out", "pawns.toml");
    await page.goto(
      linkTo(bench, "observed", "pawns.toml", save, "--game", game, "--mod", mod, "-n", "5000"),
    );
    await page.getByText("This needs a").waitFor();
    await bench.dropFolders(other);
    await bench.dropFolders(mod, game);
    await page.getByRole("button", { name: "Change the folder" }).waitFor();
    await page.getByText("This needs a file").waitFor();
    await bench.dropFolders(save);
    await page.getByText(AS_SENT).waitFor({ timeout: 60_000 });
  },
);

scene("a link that is damaged, oversized or of another version says so", {}, async (bench) => {
  const { page } = bench;
  const link = linkIn(
    bench.command("ask", "mean(int(1, 6))", "--format", "markdown", "--site", bench.address),
  );
  for (const [address, message] of [
    [link.slice(0, -9), "This link is damaged"],
    [link.slice(0, link.indexOf("#") + 4), "This link is damaged"],
    [link + "A".repeat(40_000), "too large for a link"],
  ]) {
    await page.goto(address);
    await bench.dialog.getByText(message).waitFor();
    await page.keyboard.press("Escape");
  }
  await page.goto(link.replace(/#run\/[^/]+/, "#run/0.1.9"));
  await page.getByText("This link was made with oddsmith 0.1.9").waitFor();
  await bench.answer("mean(int(1, 6))");
});

const withSite = { hosts: ["program"], args: ["--site", "https://example.org/odds/"] };

scene("the program's workbench makes links when it is given the site's address", withSite, async (bench) => {
  await bench.press(/^Ritual/);
  await bench.answer();
  assert.match(await bench.copied(() => bench.press("Copy a link")), /^https:\/\/example\.org\/odds\/#run\//);
});
