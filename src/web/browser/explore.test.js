// From the first screen to a published chart, a chance and a story.

import assert from "node:assert/strict";
import { BOTH, scene } from "./support.js";

scene("one click gives a chart, which can be taken away in every form", { hosts: BOTH }, async (bench) => {
  const { page } = bench;
  await page.locator(".start img[src^='data:']").first().waitFor();
  await page.getByRole("searchbox").fill("crafting");
  await bench.press("Crafting quality by skill");
  await bench.answer("Masterwork");

  const picture = await bench.download(() => bench.press("PNG"));
  assert.equal(picture.name, "Crafting_quality_by_skill.png");
  assert.equal(picture.bytes.toString("latin1", 1, 4), "PNG");
  assert.match((await bench.download(() => bench.press("CSV"))).bytes.toString(), /^Skill,Awful,/);
  for (const [markup, start] of Object.entries({
    Wikitext: /^\{\| class/,
    BBCode: /^\[b\]/,
    Markdown: /^\*\*/,
  })) {
    const table = await bench.copied(() => bench.press(markup));
    assert.match(table, start);
    assert.match(table, /oddsmith run crafting-quality\.toml/);
  }
  await page.getByText("Whole report").click();
  const archive = await bench.download(() => bench.press("with every chart"));
  assert.ok(archive.bytes.includes("index.html") && archive.bytes.includes("crafting-quality.toml"));
});

scene(
  "a chance is put together by picking, and comes with its tries",
  { opens: "civ4.goody" },
  async (bench) => {
    await bench.answer();
    await bench.press("Find a chance or an average");
    await bench.pick("What to test", "Outcome", bench.dialog);
    await bench.pick("Value", "Tech", bench.dialog);
    await bench.press("Work it out");
    await bench.page.getByText("Title, rules and precision").click();
    await bench.field("Work it out exactly").check();
    // Noble lists a tech twice among the 19 goodies that are allowed. (17/19)^n is under a half from 7
    // on, and under a twentieth from 27.
    const answer = await bench.answer("10.5263%");
    assert.match(answer, /Mean tries9\.5 Tries for 50%7 Tries for 95%27/);
    assert.match(await bench.text.inputValue(), /"Outcome is Tech" = "P\(outcome == 'tech'\)"/);
  },
);

scene("a chart is split by a setting, and leads to the story of one sample", {}, async (bench) => {
  const { page } = bench;
  await bench.press(/^Goody huts/);
  await bench.pick("Add a chart of", "Outcome");
  await bench.pick("Split by", "Difficulty");
  await bench.answer("Deity");
  await page.getByLabel("See how one came about").selectOption({ label: "Deity: Strong barbarians" });
  await bench.press("Show its story");
  const story = await bench.answer("Draw 1", bench.dialog);
  assert.match(story, /OutcomeStrong barbarians.*difficulty.=.deity/s);
  await page.keyboard.press("Escape");

  await bench.pick("Split by", "Nothing");
  await page.getByRole("combobox", { name: "Difficulty", exact: true }).waitFor();
  assert.doesNotMatch(await bench.text.inputValue(), /sweep/);
});

scene("every key of every model gets a field", {}, async (bench) => {
  const { page } = bench;
  await bench.press(/^Goody huts/);
  await bench.answer();
  for (const { name, about, request } of JSON.parse(bench.command("models", "--json")).models) {
    await bench.field("Mechanic").selectOption(name);
    await page
      .locator(".form .hint", { hasText: name === "custom" ? "A model of your own" : about })
      .waitFor();
    for (const key of request) {
      assert.equal(await page.locator(`[data-path='["request","${key.name}"]']`).count(), 1, key.name);
    }
  }
});

scene(
  "long work shows a rough answer and its progress, and can be stopped or overtaken",
  { hosts: BOTH },
  async (bench) => {
    const { page } = bench;
    await bench.press(/^Goody huts/);
    await bench.text.fill(
      `model = "civ4.goody"\nsamples = 1e12\nclaim = [{ measure = "mean(gold)", is = "500" }]`,
    );
    await page.locator("[data-state=rough] progress:visible").waitFor();
    await bench.press("Stop");
    const stopped = page.locator("[data-state=stopped] .report");
    assert.ok(await stopped.locator("svg").count());
    assert.equal(await stopped.locator(".verdict, button").count(), 0);

    await bench.press("Run again");
    await page.locator("[data-state=rough]").waitFor();
    await bench.text.fill(`title = "Newer"\nmodel = "rimworld.ritual"`);
    await bench.answer("Newer");
  },
);

scene(
  "an answer that comes late never replaces a newer one",
  { hosts: ["program"], opens: "rimworld.ritual" },
  async (bench) => {
    const { page } = bench;
    await bench.answer();
    const { promise: isHeld, resolve: hold } = withResolvers();
    const { promise: mayGo, resolve: release } = withResolvers();
    await page.route("**/call", async (route) => {
      if (!/"task":"run".*Older/.test(route.request().postData())) return route.continue();
      const response = await route.fetch();
      hold();
      await mayGo;
      return route.fulfill({ response });
    });
    await bench.text.fill(`title = "Older"\nmodel = "rimworld.ritual"`);
    await isHeld;
    await bench.text.fill(`title = "Newer"\nmodel = "rimworld.ritual"`);
    await bench.answer("Newer");
    release();
    await page.waitForTimeout(300);
    assert.doesNotMatch(await bench.answer(), /Older/);
  },
);

function withResolvers() {
  let resolve;
  return { promise: new Promise((own) => (resolve = own)), resolve };
}

scene("an example's titles are not left over other settings", { opens: "goody-huts" }, async (bench) => {
  await bench.answer("on Noble");
  await bench.pick("Difficulty", "Deity");
  await bench.press("Remove them");
  const answer = await bench.answer("Goody huts in Civilization");
  assert.doesNotMatch(answer, /on Noble|Claims:/);
});

scene(
  "a setting that starts to vary also puts the titles in doubt",
  { opens: "goody-huts" },
  async (bench) => {
    await bench.answer("on Noble");
    await bench.pick("Compare the values of", "Difficulty");
    await bench.press("They still fit");
    await bench.page.getByText("You have changed the settings").waitFor({ state: "hidden" });
  },
);
