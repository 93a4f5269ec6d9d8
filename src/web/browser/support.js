// Starting the real program or serving the real site, and a browser on that.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after, test } from "node:test";
import { launch, program, SITE, withEngine } from "./places.js";
import { serve } from "./static-host.js";

const PROGRAM = program("debug");
const AXE = fs.readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const browser = await launch();
after(() => browser.close());

/** For what each host does in its own way: files, progress, stopping and the page's policy. */
export const BOTH = ["program", "site"];

/**
 * A test with a workbench and a home folder of its own, on each of its `hosts`. It fails on any error in the
 * console, and on any request to another address. A failure leaves a picture of the page.
 */
export function scene(title, { hosts = ["site"], skip = false, ...options }, body) {
  for (const host of hosts) {
    test(`${title} (${host})`, { skip, timeout: 240_000 }, async (context) => {
      const bench = await Bench.open(context, host, options);
      try {
        await body(bench);
      } catch (error) {
        const path = `${fs.mkdtempSync(`${os.tmpdir()}/oddsmith-failed-`)}/page.png`;
        await bench.page.screenshot({ path }).then(() => context.diagnostic(path), Boolean);
        throw error;
      } finally {
        assert.deepEqual(bench.errors, []);
      }
    });
  }
}

export class Bench {
  errors = [];

  /** `opens` is one of `files` or a starter. The program is started with it, or it is dropped on the site. */
  static async open(context, host, { files = {}, opens, args = [], ...options } = {}) {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "oddsmith-")));
    context.after(() => fs.rmSync(folder, { recursive: true }));
    const bench = Object.assign(new Bench(folder), { context });
    Object.entries(files).forEach(([file, text]) => bench.write(file, text));
    if (host === "site") {
      bench.site = await serve(SITE);
      context.after(() => bench.site.close());
      bench.address = bench.site.address;
    } else {
      const all = ["web", "--no-open", "--port", "0", ...args, opens ?? []].flat();
      bench.server = spawn(PROGRAM, all, { cwd: folder, env: { ...process.env, HOME: folder } });
      context.after(() => bench.server.kill());
      [bench.address] = await once(readline.createInterface(bench.server.stdout), "line");
    }
    await bench.newProfile(bench.address, options);
    if (opens && host === "site") {
      await bench.page.getByRole("searchbox").waitFor();
      await bench.drop({
        [`${path.basename(opens, ".toml")}.toml`]: files[opens] ?? bench.command("new", opens),
      });
    }
    return bench;
  }

  /** From now on `page` is in a profile that has never seen the workbench. */
  async newProfile(address, { flags, prepare, ...options } = {}) {
    const own = flags ? await launch(flags) : browser;
    const permissions = ["clipboard-read", "clipboard-write"];
    const profile = await own.newContext({ viewport: { width: 1600, height: 900 }, permissions, ...options });
    this.context.after(() => (flags ? own : profile).close());
    this.page = await profile.newPage();
    this.page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    this.page.on("pageerror", (error) => this.errors.push(error.stack));
    profile.on("request", (request) => {
      const { origin, protocol } = new URL(request.url());
      const isOwn = origin === new URL(this.address).origin && (!this.site || request.method() === "GET");
      if (protocol !== "data:" && !isOwn) this.errors.push(request.url());
    });
    await prepare?.(this.page);
    await this.page.goto(address);
  }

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

  /** Hands the site a folder through the browser's own picker. */
  async browse(action, folder) {
    await action();
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Browse…")]);
    await chooser.setFiles(path.resolve(this.folder, folder));
  }

  /** Drops folders of the disk, as from a file manager. */
  async dropFolders(...folders) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = {
      items: [],
      files: folders.map((own) => path.resolve(this.folder, own)),
      dragOperationsMask: 1,
    };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 800, y: 20, data });
    }
  }

  withEngine(work, argument) {
    return withEngine(this.page, work, argument);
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
