// The scenario as text: in step with the form, kept, opened and saved.

import assert from "node:assert/strict";
import { BOTH, scene } from "./support.js";

const HUTS = `# Café notes
title = "Huts"
model = "civ4.goody"   # tribal villages

[request]
# early on
Turn = 5   # or 6

[measures]
Gold = "mean(gold)"
`;
const opened = { files: { "huts.toml": HUTS }, opens: "huts.toml" };

scene(
  "the form and the text follow each other, and the saved file gives the same figures",
  { ...opened, hosts: BOTH },
  async (bench) => {
    const { page } = bench;
    await bench.answer();
    assert.equal(await bench.field("Turn").inputValue(), "5");
    await page.getByRole("slider", { name: "Turn" }).fill("40");
    await bench.pick("Difficulty", "Deity");
    await bench.answer("deity");
    const expected = HUTS.replace("5   # or 6", `40   # or 6\ndifficulty = "deity"`);
    assert.equal(await bench.text.inputValue(), expected);

    await bench.text.fill(expected.replace("deity", "Prince"));
    await bench.answer("prince");
    assert.equal(await bench.field("Difficulty").inputValue(), "prince");

    await page.reload();
    await bench.answer("prince");
    const saved = await bench.download(() => bench.press("Save"));
    assert.equal(saved.name, "huts.toml");
    bench.write("huts.toml", saved.bytes);
    await page.getByText("Whole report").click();
    const figures = await bench.download(() => bench.press("Download every figure"));
    assert.equal(figures.bytes.toString(), bench.command("run", "huts.toml", "--format", "csv"));

    // Opening something else keeps that work on the first screen.
    await page.getByRole("link", { name: "oddsmith" }).click();
    await bench.press(/^Ritual/);
    await bench.answer("Unforgettable");
    await page.goBack();
    await bench.press(/^Huts$/);
    await bench.answer("prince");
  },
);

scene("a fault is marked in the text and at its field, and can be undone", opened, async (bench) => {
  const { page } = bench;
  await bench.answer();
  await bench.field("Turn").fill("-3");
  await page.locator("[data-state=failed] .problem").waitFor();
  assert.equal(await page.locator("mark").textContent(), "-3");
  assert.match(await page.locator(".field:has(.field-problem)").textContent(), /^Turn/);
  await bench.assertUsable();
  await bench.press("Undo my last change");
  await bench.answer();
  assert.equal(await bench.text.inputValue(), HUTS);
  await bench.press("Redo");
  await page.locator("mark", { hasText: "-3" }).waitFor();

  await bench.text.fill(`${HUTS}[oops`);
  await page.getByText("The text has a slip in it").waitFor();
  assert.ok(await bench.field("Turn").isDisabled());
});

scene(
  "a file opens as Windows saves it, and what it names is read only when allowed",
  { hosts: ["program"], files: { "dice.csv": "name,sides\nd6,6\n" } },
  async (bench) => {
    const text = `title = "Café"\r\nmodel = "custom"\r\ndata.dice.file = "dice.csv"\r\ncolumns.a = "int(1, dice['d6'].sides)"\r\n`;
    await bench.upload(
      () => bench.press("Open a file"),
      "dice.toml",
      Buffer.from(`\ufeff${text}`, "utf16le"),
    );
    await bench.page.getByText("May oddsmith read this?").waitFor();
    await bench.press("Allow");
    await bench.answer("Café");
  },
);

const DIE = `title = "Die"
model = "custom"
exact = true
data.dice.file = "dice.csv"
columns.a = "int(1, dice['die'].sides)"
measures.One = "P(a == 1)"
`;

scene("a dropped file serves only the scenario that it came with", { hosts: BOTH }, async (bench) => {
  const { page } = bench;
  await page.getByRole("searchbox").waitFor();
  await bench.drop({ "die.toml": DIE, "dice.csv": "name,sides\ndie,4\n" });
  await bench.answer("1/4");
  await bench.drop({ "dice.csv": "name,sides\ndie,8\n" });
  await bench.answer("1/8");
  await page.reload();
  await bench.answer("1/8");

  await bench.drop({ "other.toml": DIE });
  await bench.upload(() => bench.press(/^(Pick|Choose) the file/), "mine.csv", "name,sides\ndie,5\n");
  await bench.answer("1/5");
});

scene("two tabs with one scenario lose neither's work", opened, async (bench) => {
  const { page } = bench;
  const retitle = async (own, title) => {
    await own.getByLabel("The scenario as text").fill(HUTS.replace("Huts", title));
    await bench.answer(title, own);
  };
  const listed = async (own) => {
    await own.getByRole("link", { name: "oddsmith" }).click();
    await own.locator(".recent").waitFor();
    return own.locator(".recent li .link").allTextContents();
  };
  await retitle(page, "First");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await listed(other);
  await bench.press(/^First$/, other);
  await retitle(other, "Second");

  await page.reload();
  await bench.answer("First");
  assert.deepEqual(await listed(other), ["Second"]);
  await retitle(page, "Third");
  assert.deepEqual(await listed(page), ["Third", "Second"]);
});

const MARKUP = `<img src=x onerror=alert(1)></textarea></option><script>alert(2)</script>`;

scene("text from a scenario stays text", { hosts: BOTH }, async (bench) => {
  const { page } = bench;
  const quoted = JSON.stringify(`"${MARKUP}`);
  await bench.press(/^Ritual/);
  await bench.text.fill(`title = ${quoted}
model = "custom"
request.n = 2
columns.a = "if(int(1, n) == 1, '${MARKUP}', 'b')"
describe.n = { label = ${quoted}, meaning = ${quoted}, unit = ${quoted} }
measures = { ${quoted} = "P(a == 'b')" }
variant = [{ name = ${quoted}, request.n = 3 }]
chart = [{ of = "a", by = "variant", title = ${quoted} }]
claim = [{ says = ${quoted}, source = "javascript:alert(3)", measure = "P(a == 'b')", is = "never" }]`);
  await bench.answer("Claims: 1 refuted");
  await page.locator(".form label", { hasText: "onerror" }).waitFor();
  await bench.press("Show its story");
  await bench.answer("onerror", bench.dialog);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "oddsmith" }).click();
  await page.locator(".recent", { hasText: MARKUP }).waitFor();
  assert.equal(await page.locator("body script, [onerror], a[href^=javascript]").count(), 0);
});
