// The plainest of static hosts: a folder under a sub-path, with no header but the types of text.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

const BELOW = "/some/where/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Its `folder` can be changed, and `holds` may give a promise that a file is to wait for, or fail on. */
export async function serve(folder) {
  const server = http.createServer(async (request, response) => {
    const { pathname } = new URL(request.url, host.address);
    const name = pathname.slice(BELOW.length) || "index.html";
    try {
      await host.holds(name);
    } catch {
      return response.destroy();
    }
    const file = path.join(host.folder, name);
    if (!pathname.startsWith(BELOW) || !fs.existsSync(file)) return response.writeHead(404).end();
    const type = TYPES[path.extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type }).end(fs.readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = {
    folder,
    address: `http://127.0.0.1:${server.address().port}${BELOW}`,
    holds: () => {},
    close: () => server.close().closeAllConnections(),
  };
  return host;
}
