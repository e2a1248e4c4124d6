// Stands in for a local model, on a free loopback port.

import { createServer } from "node:http";
import type { ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";
import type { App } from "./app.ts";

export interface ModelServer {
  origin: string;
  /** The POSTs so far. */
  calls: { path: string; body: Record<string, unknown> }[];
  close: () => void;
}

/** What `answer` returns is sent as JSON. If it returns nothing, the response is its own to end. */
export async function serveModel(answer: (response: ServerResponse) => object | undefined): Promise<ModelServer> {
  const calls: ModelServer["calls"] = [];
  const server = createServer((request, response) => {
    response.setHeader("Access-Control-Allow-Origin", request.headers.origin ?? "");
    response.setHeader("Access-Control-Allow-Headers", "content-type");
    if (request.method !== "POST") return void response.end();
    void text(request).then((body) => {
      calls.push({ path: request.url ?? "", body: JSON.parse(body) as Record<string, unknown> });
      const reply = answer(response);
      if (reply) response.end(JSON.stringify(reply));
    });
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = (): void => {
    server.close().closeAllConnections();
  };
  return { origin: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}`, calls, close };
}

/** Turns a server on in Settings, and only after its address has been taken. */
export async function turnOn(app: App, server: "d1" | "chat", address: string): Promise<void> {
  await app.go("#/settings?days=all");
  const setting = app.page.locator(`[data-setting="${server}_address"]`);
  await setting.locator("input").fill(address);
  await setting.locator("input").press("Enter");
  await expect(setting).toHaveClass(/changed/);
  await app.page.locator(`[data-setting="${server}_enabled"] input`).check();
}
