// Running one task at a time, and showing how far it has come. Starting a task stops the one before,
// whose answers are then never shown.

import { dialog, toast } from "../controls/dialog.js";
import { download } from "../controls/transfer.js";
import { button, fill, h } from "../dom.js";
import * as engine from "../host/engine.js";
import { watch } from "../state/watch.js";
import { permissionBox } from "./permission.js";
import { faultOf, problemBox } from "./problem.js";
import { linkButton, publishMenu } from "./publish.js";
import { reportView } from "./report.js";

/** @import {Child} from "../dom.js" */
/** @import {Fault, Given, Need, Progress, Saved, Task} from "../types.js" */
/** @import {Shown} from "./report.js" */

/**
 * @typedef {object} Job
 * @property {Task} task
 * @property {string} name What its files are called.
 * @property {Saved} [saved] The scenario, if `oddsmith run` gives the same figures from it.
 * @property {Given[]} [files] Those that it may read, of all that were given.
 * @property {Need[]} [needs] What the link that it came from has said of its paths.
 * @property {number} [digest] That of the figures which the link's sender got from it.
 * @property {string} [note] What to know or do next, above its answer.
 * @property {string} [advice] What to look at if it fails, beside what the engine says.
 * @property {string[]} [watches] Mods and files whose edits start it again.
 */

/** @typedef {{title: string, text: string}} Prompt What to do next, in place of a job. */

/**
 * @typedef {object} Owner
 * @property {(fault: Fault | undefined, task?: Task) => Child} [onFault] It may give a further remedy.
 * @property {() => void} [onFiles] Files have changed, or may now be read.
 * @property {(file: Given, path: string) => unknown} [onPick] A file is to stand for the one at a path.
 * @property {(folder: string, path: string) => unknown} [onFolder] A folder is to be named in place of a path.
 * @property {() => void} [onDone]
 */

const AS_SENT = "The figures are those that the link's sender got.";
const NOT_AS_SENT =
  "These figures are not those that the link's sender got. " +
  "Your game, a mod, a save or oddsmith is not in the same version as theirs.";

export class Results {
  #status = h("span", { role: "status" });
  #bar = h("progress", { "aria-label": "Progress", hidden: true });
  #tools = h("div", { class: "row" });
  #notice = h("div", { class: "notices" });
  #report = reportView(() => this.#shown);
  element = h(
    "div",
    { class: "results" },
    h("div", { class: "status" }, this.#status, this.#bar, this.#tools),
    this.#notice,
    this.#report.element,
  );

  /** @type {Shown | undefined} */
  #shown;
  #running = new AbortController();
  #watching = new AbortController();
  /** The job that is running or shown, as JSON. */
  #key = "";
  #owner;

  /** @param {Owner} [owner] */
  constructor(owner = {}) {
    this.#owner = owner;
  }

  /** @param {Job | Prompt} wanted */
  show(wanted) {
    if (JSON.stringify(wanted) === this.#key) return;
    if ("task" in wanted) return void this.#run(wanted);
    this.clear();
    this.#key = JSON.stringify(wanted);
    this.#setState("empty", "");
    fill(this.#notice, h("div", { class: "empty" }, h("h2", {}, wanted.title), h("p", {}, wanted.text)));
  }

  /** Stops any work, and shows nothing. */
  clear() {
    this.#forget();
    this.#report.draw("");
    fill(this.#notice);
    this.#setState("starting", "Working…");
  }

  #forget() {
    this.#running.abort();
    this.#watching.abort();
    [this.#key, this.#shown] = ["", undefined];
    this.#owner.onFault?.(undefined);
  }

  /** @param {Job} job */
  async #run(job) {
    this.#forget();
    this.#key = JSON.stringify(job);
    const { signal } = (this.#running = new AbortController());
    const stopper = button("Stop", () => this.#stop(job));
    const again = () => {
      this.#owner.onFiles?.();
      void this.#run(job);
    };
    const onRough = (/** @type {string} */ html) => {
      this.#report.draw(html);
      this.#setState("rough", "A rough answer. Sharpening…", stopper);
    };
    fill(this.#notice, job.note && h("p", { class: "notice" }, job.note));
    this.#setState("starting", "Working…", stopper);
    try {
      await watch(job.watches ?? [], (this.#watching = new AbortController()).signal, () => {
        toast("The files have changed, so this is worked out again.");
        again();
      });
      const onProgress = (/** @type {Progress} */ progress) => this.#advance(progress);
      const { task, saved, files, digest } = job;
      const answer = await engine.run(task, { signal, saved, files, digest, onRough, onProgress });
      this.#finish(job, answer);
    } catch (error) {
      if (!signal.aborted) this.#fail(job, faultOf(error), again);
    }
  }

  /**
   * @param {Job} job
   * @param {import("../types.js").Answer} answer
   */
  #finish({ saved, name, task, files, watches = [] }, answer) {
    const explain =
      saved &&
      ((/** @type {Record<string, unknown>} */ fields) => tellStory({ text: saved.text, files }, fields));
    this.#shown = { answer, saved, files, explain };
    this.#report.draw(answer.html);
    const { patch } = answer;
    if (patch) {
      const save = button("Download the patch", () => download("Patch.xml", patch), { class: "primary" });
      fill(this.#notice, h("div", { class: "notice row" }, save, "It belongs in your mod's Patches folder."));
    }
    if (answer.is_as_sent === false) this.#notice.prepend(h("p", { class: "notice caution" }, NOT_AS_SENT));
    const done = [
      "Done.",
      answer.is_as_sent && AS_SENT,
      watches.length > 0 && "Watching your files for edits.",
    ];
    const tools = h("div", { class: "row" }, linkButton(this.#shown), publishMenu(this.#shown, name));
    this.#setState("done", done.filter(Boolean).join(" "), task.task !== "explain" && tools);
    this.#owner.onDone?.();
  }

  /**
   * @param {Job} job
   * @param {Fault} fault
   * @param {() => void} again
   */
  #fail(job, fault, again) {
    const remedy = this.#owner.onFault?.(fault, job.task);
    const [{ denied }, { onPick, onFolder }] = [fault, this.#owner];
    const box = denied
      ? permissionBox(denied, {
          again,
          useInstead: onPick && ((file) => onPick(file, denied)),
          nameInstead: (folder, path) => onFolder?.(folder, path),
          needs: job.needs,
        })
      : problemBox(
          { ...fault, advice: [...fault.advice, job.advice ?? []].flat() },
          remedy || button("Try again", again),
        );
    fill(this.#notice, box);
    this.#setState(
      "failed",
      this.#report.element.hasChildNodes()
        ? "Not worked out. Below is an earlier answer."
        : "Not worked out.",
    );
  }

  /** @param {Job} job */
  #stop(job) {
    this.#running.abort();
    const isRough = this.element.dataset.state === "rough";
    if (!isRough) this.#report.draw("");
    const again = button("Run again", () => this.#run(job));
    this.#setState(
      "stopped",
      isRough ? "Stopped. This answer is only rough, and has no verdicts." : "Stopped.",
      again,
    );
    again.focus();
  }

  /** @param {Progress} progress */
  #advance({ title, done, total }) {
    if (total > 0) this.#bar.value = done / total;
    else this.#bar.removeAttribute("value");
    Object.assign(this.#bar, { hidden: false, title });
  }

  /**
   * @param {"empty" | "starting" | "rough" | "done" | "failed" | "stopped"} state
   * @param {string} text
   * @param {Child} [tool]
   */
  #setState(state, text, tool) {
    this.element.dataset.state = state;
    // What is shown then answers an earlier question, and must not be copied as the answer to this one.
    this.#report.element.inert = state === "starting" || state === "failed";
    if (state !== "rough") this.#bar.hidden = true;
    if (this.#status.textContent !== text) this.#status.textContent = text;
    if (this.#tools.firstChild !== tool) fill(this.#tools, tool);
  }
}

/**
 * @param {{text: string, files?: Given[]}} scenario
 * @param {Record<string, unknown>} fields Those of the task `explain` that say which sample is meant.
 */
export function tellStory({ text, files }, fields) {
  const results = new Results();
  const window = dialog("The story of one sample", results.element);
  window.classList.add("wide");
  window.addEventListener("close", () => results.clear());
  results.show({ task: { task: "explain", scenario: { text }, ...fields }, name: "story", files });
}
