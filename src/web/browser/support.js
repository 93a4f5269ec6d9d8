// Starting the real program, and a browser on it. `ODDSMITH` and `ODDSMITH_CHROMIUM` name them, if they
// are not the debug build and `chromium` on the path.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const PROJECT = fileURLToPath(new URL("../../..", import.meta.url));
const PROGRAM = path.resolve(process.env.ODDSMITH ?? path.join(PROJECT, "target/debug/oddsmith"));
const AXE = fs.readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const name = process.env.ODDSMITH_CHROMIUM ?? "chromium";
const places = process.env.PATH.split(path.delimiter).map((folder) => path.resolve(folder, name));
const browser = await chromium.launch({ executablePath: places.find(fs.existsSync) ?? name });
after(() => browser.close());

/**
 * A test with a workbench and a home folder of its own. It fails on any error in the console, and on any
 * request to another address.
 */
export function scene(title, { files = {}, args = [], skip = false, ...options }, body) {
  test(title, { skip, timeout: 120_000 }, async (context) => {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "oddsmith-")));
    context.after(() => fs.rmSync(folder, { recursive: true }));
    const bench = new Bench(folder);
    Object.entries(files).forEach(([file, text]) => bench.write(file, text));

    const env = { ...process.env, HOME: folder };
    const server = spawn(PROGRAM, ["web", "--no-open", "--port", "0", ...args], { cwd: folder, env });
    context.after(() => server.kill());
    const [address] = await once(readline.createInterface(server.stdout), "line");

    const permissions = ["clipboard-read", "clipboard-write"];
    const profile = await browser.newContext({
      viewport: { width: 1600, height: 900 },
      permissions,
      ...options,
    });
    context.after(() => profile.close());
    const page = await profile.newPage();
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("request", (request) => {
      const { origin, protocol } = new URL(request.url());
      if (protocol !== "data:" && origin !== new URL(address).origin) errors.push(request.url());
    });
    await page.goto(address);
    try {
      await body(Object.assign(bench, { page, server }));
    } finally {
      assert.deepEqual(errors, []);
    }
  });
}

class Bench {
  constructor(folder) {
    this.folder = folder;
  }

  write(file, text) {
    fs.mkdirSync(path.dirname(path.join(this.folder, file)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, file), text);
  }

  /** What the command line prints. */
  command(...args) {
    return execFileSync(PROGRAM, args, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  press(name, within = this.page) {
    return within.getByRole("button", { name }).first().click();
  }

  field(name, within = this.page) {
    const roles = ["textbox", "combobox", "checkbox"].map((role) =>
      within.getByRole(role, { name, exact: true }),
    );
    return roles.reduce((all, own) => all.or(own)).last();
  }

  /** Picks from a menu, or searches a long list by keyboard. */
  async pick(name, label, within = this.page) {
    const field = this.field(name, within);
    if (await field.evaluate((own) => own.tagName === "SELECT")) return field.selectOption({ label });
    await field.fill(label);
    await field.press("Enter");
  }

  get dialog() {
    return this.page.getByRole("dialog");
  }

  get text() {
    return this.page.getByLabel("The scenario as text");
  }

  /** The text of the final answer, once it has `wanted` in it. */
  async answer(wanted = "", within = this.page.getByRole("main")) {
    const report = within.locator("[data-state=done] .report", { hasText: wanted });
    await report.waitFor({ timeout: 40_000 });
    return (await report.textContent()).replace(/\s+/g, " ");
  }

  async download(action) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: file.suggestedFilename(), bytes: fs.readFileSync(await file.path()) };
  }

  async copied(action) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await action();
    for (;;) {
      const text = await this.page.evaluate(() => navigator.clipboard.readText());
      if (text) return text;
    }
  }

  async upload(action, name, content) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), action()]);
    await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  }

  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((all) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(all)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await this.page.dispatchEvent("body", "drop", { dataTransfer });
  }

  /** No fault that axe can find, and nothing wider than the screen. */
  async assertUsable() {
    await this.page.evaluate(AXE);
    const { violations } = await this.page.evaluate(() => window.axe.run());
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 150)}`)),
      [],
    );
    const tooWide = await this.page.evaluate(() =>
      [...document.querySelectorAll("html, .pane, dialog")]
        .filter((own) => own.scrollWidth > own.clientWidth)
        .map((own) => own.className),
    );
    assert.deepEqual(tooWide, []);
  }
}
