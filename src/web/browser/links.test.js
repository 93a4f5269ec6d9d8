// Links, from the profile that makes one to another that opens it.

import assert from "node:assert/strict";
import { DEFINES, tries } from "./fixtures.js";
import { scene } from "./support.js";

const hosts = ["site"];
const DIE = `title = "Die"
model = "custom"
data.dice.file = "dice.csv"
columns.a = "int(1, dice['die'].sides)"
measures.One = "P(a == 1)"
`;
const linkIn = (markdown) => markdown.match(/\[Rerun this\]\((.*)\)/)[1];

scene("a link gives another profile the same chart, and leaves its work alone", { hosts }, async (bench) => {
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
  { hosts, files: { [DEFINES]: tries(1) } },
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

scene("a link that is damaged, oversized or of another version says so", { hosts }, async (bench) => {
  const { page } = bench;
  const link = linkIn(
    bench.command("ask", "mean(int(1, 6))", "--format", "markdown", "--site", bench.address),
  );
  for (const [address, message] of [
    [link.slice(0, -9), "This link is damaged"],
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
