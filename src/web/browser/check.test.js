// Claims, published tables and observations.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { PROJECT, scene } from "./support.js";

scene("a claim is judged, and its counterexample has a story", {}, async (bench) => {
  await bench.press("Check a claim or a table");
  await bench.press("Check a claim…");
  await bench.pick("What to work out", "The lowest", bench.dialog);
  await bench.pick("Of what", "Biological age", bench.dialog);
  await bench.field("The claim says that this is").fill("at least 18");
  await bench.press("Check it");
  await bench.answer("Claims: 1 refuted");
  await bench.press("See how it came about");
  assert.match(await bench.answer("aged", bench.dialog), /aged 1[3-7]\./);
});

scene("a pasted table comes back with only its wrong cells changed", {}, async (bench) => {
  const table = fs.readFileSync(path.join(PROJECT, "tests/suite/tables/quality.wiki"), "utf8");
  await bench.press("Check a claim or a table");
  await bench.pick("Mechanic", "Quality");
  await bench.field("Paste it here").fill(table);
  await bench.page.reload();
  await bench.press("Check the table");
  await bench.answer("20 of 54 cells are wrong");
  const corrected = await bench.copied(() => bench.press("Copy the corrected table"));
  const figure = /\d+\.\d+%/g;
  assert.equal(corrected.replace(figure, ""), table.replace(figure, ""));
  const before = table.match(figure);
  assert.equal(corrected.match(figure).filter((own, index) => own !== before[index]).length, 20);
});

scene(
  "observations that are dropped or typed get a plain answer",
  { args: ["civ4.goody"] },
  async (bench) => {
    const { page } = bench;
    await bench.answer();
    // Noble gives a tech about one time in ten.
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["outcome;count\r\ntech;90\r\nlow gold;10\r\n"], "my huts.csv"));
      return transfer;
    });
    await page.dispatchEvent("body", "drop", { dataTransfer });
    assert.match(await bench.answer("my huts.csv"), /do not fit/);
    await page.reload();
    await bench.answer("my huts.csv");

    const counts = {
      "low gold": 4,
      "high gold": 3,
      map: 2,
      warrior: 2,
      scout: 1,
      experience: 2,
      tech: 2,
      "weak barbarians": 2,
      "strong barbarians": 1,
    };
    const rows = Object.entries(counts).map(([name, count]) => `${name}\t${100 * count}`);
    await bench
      .field("Or type it, or paste it from a spreadsheet")
      .fill(["outcome\tcount", ...rows].join("\n"));
    await bench.press("Check my notes");
    assert.match(await bench.answer("your notes.csv"), /notes\.csv fit the model/);
  },
);
