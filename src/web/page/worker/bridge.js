// Starting the engine's WebAssembly module. `src/web/site/worker.rs` is the other end.

/**
 * @typedef {{request: object} | {look: string} | {read: {path: string, from: number, most: number}}
 *   | {event: Record<string, unknown>}} Message
 */

/**
 * @typedef {object} Engine
 * @property {(request: string) => void} answer Its last event is `done` or `failed`.
 * @property {() => number} bytesInUse
 */

const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];

/**
 * @param {WebAssembly.Module} module
 * @param {(message: Exclude<Message, {request: object}>) => Uint8Array | object | string | void} replyTo
 * @returns {Promise<Engine>}
 */
export async function start(module, replyTo) {
  let request = "";
  /** @type {Uint8Array} */
  let reply = new Uint8Array();
  // Growing the memory replaces its buffer. An address above 2 GB arrives as a negative number.
  const bytesAt = (/** @type {number} */ address, /** @type {number} */ length) =>
    new Uint8Array(memory.buffer, address >>> 0, length >>> 0);

  /** @type {Record<string, Record<string, (...numbers: number[]) => unknown>>} */
  const imports = {};
  // plotters declares calls to a page's canvas, which oddsmith never makes.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => {
      throw new Error(`the engine called ${name}`);
    };
  }
  imports.worker = {
    oddsmith_send(address, length) {
      /** @type {Message} */
      const message = JSON.parse(decoder.decode(bytesAt(address, length)));
      if ("request" in message) return (reply = encoder.encode(request)).length;
      const own = replyTo(message);
      reply = own instanceof Uint8Array ? own : encoder.encode(JSON.stringify(own));
      return reply.length;
    },
    oddsmith_receive: (address) => bytesAt(address, reply.length).set(reply),
  };

  const { exports } = await WebAssembly.instantiate(module, imports);
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  return {
    answer(own) {
      request = own;
      /** @type {() => void} */ (exports.oddsmith_answer)();
    },
    bytesInUse: () => memory.buffer.byteLength,
  };
}
