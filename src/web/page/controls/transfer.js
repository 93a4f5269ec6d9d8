// Into and out of the page: the clipboard, downloads, and files that are picked.

import { h } from "../dom.js";
import { dialog, toast } from "./dialog.js";

/** @import {EncodedFile} from "../types.js" */

const TIME_TO_START_DOWNLOAD = 60_000;

/** @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied. Paste it where you want it.");
  } catch {
    const box = h(
      "textarea",
      { class: "code", rows: 12, readonly: true, "aria-label": "Text to copy" },
      text,
    );
    dialog("Copy this", h("p", {}, "Your browser keeps the clipboard to itself. Press Ctrl+C to copy."), box);
    box.select();
  }
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const address = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), TIME_TO_START_DOWNLOAD);
  toast(`${name} is among your downloads.`);
}

/**
 * @param {EncodedFile} file
 * @param {string} [name]
 */
export function downloadFile(file, name = file.name) {
  download(
    name,
    Uint8Array.from(atob(file.base64), (byte) => byte.charCodeAt(0)),
  );
}

/**
 * @param {{multiple?: boolean, webkitdirectory?: boolean}} [how] The second asks for all that is in a folder.
 * @returns {Promise<File[]>} Empty if none was picked.
 */
export function pickFiles(how = {}) {
  return new Promise((resolve) => {
    const input = h("input", { type: "file", ...how });
    input.addEventListener("change", () => resolve([...(input.files ?? [])]));
    input.addEventListener("cancel", () => resolve([]));
    input.click();
  });
}
