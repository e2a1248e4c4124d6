// A static file server on loopback, for running, testing and timing the page.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};

export interface Server {
  /** Ends in a slash. */
  url: string;
  close: () => void;
}

/** Serves the files of a flat `folder` under `base`, which starts and ends with a slash. */
export async function serveFolder(folder: string, base = "/", port = 0): Promise<Server> {
  const server = await listen(
    (request, response) => {
      const { pathname } = new URL(request.url ?? "/", "http://localhost");
      const name = pathname.slice(base.length) || "index.html";
      if (!pathname.startsWith(base) || !/^[\w.-]+$/.test(name)) return void response.writeHead(404).end();
      readFile(join(folder, name)).then(
        (content) =>
          response.writeHead(200, { "content-type": MEDIA_TYPES[extname(name)] ?? "text/plain" }).end(content),
        () => response.writeHead(404).end(),
      );
    },
    "127.0.0.1",
    port,
  );
  return { ...server, url: new URL(base, server.url).href };
}

/** Port 0 is any free one. */
export async function listen(respond: RequestListener, host = "127.0.0.1", port = 0): Promise<Server> {
  const server = createServer(respond).listen(port, host);
  await once(server, "listening");
  return {
    url: `http://${host}:${String((server.address() as AddressInfo).port)}/`,
    close: () => {
      server.close().closeAllConnections();
    },
  };
}
