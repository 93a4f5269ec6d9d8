// A worker that fetches the engine, unpacks it and compiles it, and then has done its job.
//
// The engine is packed with LZMA, which saves over a quarter against the gzip that a static host sends at
// best. No browser unpacks that, so a small module of ours does.

/** @param {string} name */
async function bytesOf(name) {
  const response = await fetch(new URL(`../${name}`, import.meta.url));
  if (!response.ok) throw new Error(`${name} is missing`);
  return new Uint8Array(await response.arrayBuffer());
}

async function load() {
  const [unpacker, packed] = await Promise.all([bytesOf("unpacker.wasm"), bytesOf("engine.packed")]);
  const bytesAt = (/** @type {number} */ address, /** @type {number} */ length) =>
    new Uint8Array(/** @type {WebAssembly.Memory} */ (instance.exports.memory).buffer, address, length);
  /** @type {Uint8Array<ArrayBuffer> | undefined} */
  let engine;
  const loader = {
    copy_packed: (/** @type {number} */ address) => bytesAt(address, packed.length).set(packed),
    /** @type {(address: number, length: number) => void} */
    take_unpacked: (address, length) => void (engine = bytesAt(address, length).slice()),
  };
  const { instance } = await WebAssembly.instantiate(unpacker, { loader });
  /** @type {(length: number) => void} */ (instance.exports.unpack)(packed.length);
  if (!engine) throw new Error("the engine did not arrive whole");
  return WebAssembly.compile(engine);
}

load().then(postMessage, (error) => {
  postMessage(error instanceof WebAssembly.CompileError ? "uncompiled" : "unfetched");
});
