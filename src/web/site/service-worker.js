// Keeps the site for use offline. `assemble.js` fills in the two constants.
//
// All of a version's files but its index lie in a folder that is named after their contents, so two
// versions never mix. Each version has a cache, whose name is that folder's address.

const FOLDER = "";
/** @type {string[]} */
const FILES = [];

/** On a bad connection, the stored index is shown after so many milliseconds. */
const PATIENCE = 4_000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = new URL(`${FOLDER}/`, scope).href;

async function store() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((name) => new Request(name, { cache: "no-cache" })));
  // While a version is being published, a host may still give the index of the last one.
  const index = await (await cache.match(scope))?.text();
  if (!index?.includes(FOLDER)) throw new Error("the index is that of another version");
  await worker.skipWaiting();
}

/** A page that is still open holds a lock of its cache's name. A newer version may be on its way in. */
async function dropOtherVersions() {
  const { held = [] } = await navigator.locks.query();
  const { installing, waiting } = worker.registration;
  if (installing || waiting) return;
  for (const name of await caches.keys()) {
    const isOfThisSite = URL.canParse(name) && new URL("..", name).href === scope;
    if (isOfThisSite && name !== CACHE && !held.some((lock) => lock.name === name)) await caches.delete(name);
  }
}

/** The latest index if the host gives one, and otherwise that of this version. */
async function index() {
  const latest = fetch(scope, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) });
  const response = await latest.catch(() => undefined);
  if (response?.ok && !response.redirected) return response;
  return (await caches.match(scope, { cacheName: CACHE })) ?? fetch(scope);
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => {
  event.waitUntil(Promise.all([worker.clients.claim(), dropOtherVersions()]));
});
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET") return;
  if ([scope, `${scope}index.html`].includes(origin + pathname)) {
    event.respondWith(index());
    event.waitUntil(dropOtherVersions());
  } else if (request.mode !== "navigate") {
    event.respondWith(caches.match(request, { ignoreVary: true }).then((own) => own ?? fetch(request)));
  }
});
