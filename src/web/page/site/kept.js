// The files that came with scenarios. The browser stores the smaller ones, so that they outlast a reload.

/** @import {Given} from "../types.js" */

const MOST_BYTES_EACH = 16 << 20;
/** Past this, the oldest are forgotten. */
const MOST_BYTES = 128 << 20;
const STORE = "files";

/** @type {Map<string, {file: File, version: number}>} */
const held = new Map();

/** @type {Promise<IDBDatabase | undefined>} A browser that refuses to store anything still gets a page. */
const database = Promise.resolve()
  .then(() => {
    const opening = indexedDB.open("oddsmith");
    opening.addEventListener("upgradeneeded", () =>
      opening.result.createObjectStore(STORE, { keyPath: "key" }),
    );
    return outcomeOf(opening);
  })
  .catch(() => undefined);

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcomeOf(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

/**
 * @template T
 * @param {(store: IDBObjectStore) => IDBRequest<T>} action
 */
async function inStore(action) {
  try {
    const store = (await database)?.transaction(STORE, "readwrite").objectStore(STORE);
    return store && (await outcomeOf(action(store)));
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {File} file
 */
export async function keep(key, file) {
  if (file.size > MOST_BYTES_EACH) return void hold(key, file);
  // A copy stays as it is when the file is edited.
  const copy = new File([await file.arrayBuffer()], file.name);
  hold(key, copy);
  await inStore((store) => store.put({ key, file: copy, time: Date.now() }));
  /** @type {{key: string, file: File, time: number}[]} */
  const all = (await inStore((store) => store.getAll())) ?? [];
  let bytes = 0;
  for (const own of all.sort((a, b) => b.time - a.time)) {
    bytes += own.file.size;
    if (bytes > MOST_BYTES) await inStore((store) => store.delete(own.key));
  }
}

/**
 * @param {string} key
 * @param {File} file
 */
function hold(key, file) {
  if (!held.has(key)) held.set(key, { file, version: held.size });
}

/**
 * One that is no longer there is left out, and the engine then asks for it.
 * @param {Given[]} all
 */
export async function filesOf(all) {
  for (const { key } of all.filter((own) => !held.has(own.key))) {
    const stored = await inStore((store) => store.get(key));
    if (stored) hold(key, stored.file);
  }
  return all.flatMap(({ name, key }) => [held.get(key) ?? []].flat().map((own) => ({ name, ...own })));
}
