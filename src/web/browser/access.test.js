// Every screen in light and dark, wide and at a phone's width, and the main path by keyboard alone.

import assert from "node:assert/strict";
import { scene } from "./support.js";

for (const [width, colorScheme] of [
  [1600, "light"],
  [360, "dark"],
]) {
  scene(
    `every screen is usable at ${width} pixels, in ${colorScheme}`,
    { viewport: { width, height: 760 }, colorScheme },
    async (bench) => {
      const { page } = bench;
      const show = (pane) =>
        width < 900 && bench.press(pane, page.getByRole("navigation", { name: "What to show" }));
      await page.getByRole("searchbox").waitFor();
      await bench.assertUsable();
      const [red] = await page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/));
      assert.equal(red < 64, colorScheme === "dark");

      await bench.press("What a warrior finds in a hut on Noble");
      await bench.answer();
      await bench.assertUsable();
      await show("Text");
      await bench.assertUsable();
      await show("Form");
      await page.getByText("More settings").click();
      await bench.assertUsable();
      await bench.press("Find a chance or an average");
      await bench.pick("What to test", "Outcome", bench.dialog);
      await bench.assertUsable();
      await page.keyboard.press("Escape");
      for (const name of ["Check", "Mods", "Observations"]) {
        await page.getByRole("link", { name }).click();
        await page.locator("[data-state=done], [data-state=empty]").waitFor({ state: "attached" });
        await bench.assertUsable();
      }
    },
  );
}

scene("a chart is made and downloaded by keyboard alone", {}, async (bench) => {
  const { keyboard } = bench.page;
  const tabTo = async (locator) => {
    for (let presses = 0; !(await locator.evaluate((own) => own === document.activeElement)); presses += 1) {
      assert.ok(presses < 30, `Tab does not reach ${locator}`);
      await keyboard.press("Tab");
    }
  };
  const named = (name) => bench.page.getByRole("button", { name }).first();
  await tabTo(named(/^Pawns/));
  await keyboard.press("Enter");
  await tabTo(bench.field("Faction"));
  await keyboard.type("waster");
  await keyboard.press("Enter");
  await bench.answer("PirateWaster");
  await bench.page.getByRole("link", { name: "Explore" }).focus();
  await tabTo(named("Skip to the results"));
  await keyboard.press("Enter");
  await tabTo(named("PNG"));
  assert.match((await bench.download(() => keyboard.press("Enter"))).name, /\.png$/);
});
