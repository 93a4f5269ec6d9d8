// Where the engine runs: in the program that serves this page, or in the browser itself.

/** @import {Folder, Gallery, Given, Listing, Progress, Saved} from "../types.js" */

/**
 * @typedef {object} Listeners
 * @property {AbortSignal} [signal] Stops the work.
 * @property {(progress: Progress) => void} [onProgress]
 * @property {(html: string) => void} [onRough]
 */

/**
 * @typedef {{call: string, file?: Given, files?: Given[], paths?: string[]} & Record<string, unknown>} Call
 */

/**
 * @typedef {object} Host
 * @property {<Reply>(request: Call, listeners?: Listeners) => Promise<Reply>} call
 * @property {(key: string, file: File) => Promise<unknown>} keep Holds a file for the calls that list it.
 * @property {() => Promise<Gallery>} gallery
 * @property {() => Promise<Saved | null>} opening The scenario that the command line named.
 * @property {string} launch It tells one start of the program from another.
 * @property {() => Promise<string | null>} site The address that links lead to.
 * @property {(path?: string) => Promise<Listing>} browse
 * @property {(path: string) => Promise<Folder>} choose Lets the engine read a folder.
 * @property {(game: string) => Promise<Folder | null>} findThroughSteam
 * @property {(game: string, install: string) => Promise<Folder[]>} installedMods
 * @property {Shelf | null} shelf It is null where the host can look at the disk itself.
 */

/**
 * @typedef {object} Shelf The folders that the user hands to the page. Each gets a path of its own.
 * @property {(files: File[]) => string} addPicked
 * @property {(entry: FileSystemDirectoryEntry) => Promise<string>} addDropped
 * @property {(path: string, folder: string) => void} standIn Has one of them answer to another path too.
 * @property {(owner: string, paths: string[]) => void} reserve Until the next call, these paths lead only to
 *   what has stood in for them under this owner.
 * @property {(path: string, folder: string) => void} lend Has one of them stand in for a path that the
 *   present owner is about to reserve.
 * @property {(path: string) => string | undefined} holderOf The one that a path lies in.
 */

const isSite = "site" in document.documentElement.dataset;

/** @type {Host} */
export const host = isSite ? await import("../site/host.js") : await import("./server.js");
