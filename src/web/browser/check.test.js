// Claims, published tables and observations.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { PROJECT } from "./places.js";
import { BOTH, scene } from "./support.js";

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
  { hosts: BOTH, opens: "civ4.goody" },
  async (bench) => {
    const { page } = bench;
    await bench.answer();
    // Noble gives a tech about one time in ten.
    await bench.drop({ "my huts.csv": "outcome;count\r\ntech;90\r\nlow gold;10\r\n" });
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
    await bench.field("Or type it, or paste it from a spreadsheet").fill("outcome,count\ntech,900");
    await bench.answer("do not fit");
  },
);

scene("a table's sides are suggested only where they cannot be the wrong way round", {}, async (bench) => {
  const suggested = async (table) => {
    await bench.field("Paste it here").fill(table);
    const shown = (own) => (own.selectedOptions?.[0].text ?? own.value).replace("Choose…", "");
    const sides = ["It has a row for each", "And a column for each"];
    return Promise.all(sides.map((name) => bench.field(name).evaluate(shown)));
  };
  const start = async (model) => {
    await bench.field("Mechanic").selectOption(model);
    await bench.press("Check a claim…");
    await bench.press("Cancel");
  };
  const one = "There is just one column of figures";
  await bench.press("Check a claim or a table");
  await start("rimworld.pawn");
  assert.deepEqual(await suggested("Xenotype\tChance\nBaseliner\t90%\nHussar\t5%\nGenie\t5%"), [
    "Xenotype",
    one,
  ]);
  await start("civ4.goody");
  assert.deepEqual(await suggested("Outcome\tChance\nTech\t10%\nMap\t10%\nScout\t5%"), ["Outcome", one]);
  assert.deepEqual(await suggested("\tTech\tMap\nNoble\t10%\t10%\nDeity\t5%\t5%"), ["Difficulty", "Outcome"]);
  assert.deepEqual(await suggested("\tNoble\tDeity\nTech\t10%\t5%\nMap\t10%\t5%"), ["Outcome", "Difficulty"]);
  await start("civ4.combat");
  for (const corner of ["", "Attacker", "Defender"]) {
    const table = `${corner}\tAxeman\tArcher\nAxeman\t50%\t90%\nArcher\t10%\t50%`;
    assert.deepEqual(await suggested(table), ["", ""]);
  }
});

const QUOTED = `model = "civ4.goody"
[[claim]]
says = "One hut in ten teaches a tech"
source = "A guide"
measure = "P(outcome == 'tech')"
is = "about 10%"
`;
scene(
  "a claim that is changed is not laid to its source",
  { files: { "a.toml": QUOTED }, opens: "a.toml" },
  async (bench) => {
    await bench.page.getByRole("link", { name: "Check" }).click();
    await bench.answer("A guide");
    await bench.field("Claimed").fill("90%");
    await bench.page.getByText("the source of the old one").waitFor();
    await bench.press("Remove them");
    assert.doesNotMatch(await bench.answer("is 90%"), /A guide|One hut in ten/);
  },
);

scene("a scenario of the ledger opens with the model that it names", {}, async (bench) => {
  await bench.press(/mental breaks/i, bench.page.locator(".ledger"));
  await bench.answer("Supported");
});
