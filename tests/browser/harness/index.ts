// What every spec imports. A test fails if the page logs an error, throws, or breaks its content security policy.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { serveFolder } from "../../../scripts/lib/server.ts";
import { App } from "./app.ts";
import type { Transcript } from "./transcript.ts";

export { App, expect };
export { Transcript, daysAgo, sessions } from "./transcript.ts";

export const DIST = process.env.DIST ?? "dist";

export type Files = Record<string, string | Buffer | Transcript>;

interface TestFixtures {
  /** Not yet opened. */
  app: App;
  /** Writes a new folder of files, by their paths inside it, and returns its path. */
  folder: (files: Files, name?: string) => string;
  /** The errors so far. A test that expects some takes them out. */
  errors: string[];
}

export const test = base.extend<TestFixtures, { site: string }>({
  site: [
    async ({}, use) => {
      // Under a sub-path, as on a shared host.
      const server = await serveFolder(DIST, "/team/debrief/");
      await use(server.url);
      server.close();
    },
    { scope: "worker" },
  ],
  errors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(message.text());
      });
      context.on("weberror", (error) => errors.push(String(error.error())));
      await use(errors);
      expect(errors, "errors in the browser's console").toEqual([]);
    },
    { auto: true },
  ],
  app: async ({ page, site }, use) => {
    await use(new App(page, site));
  },
  folder: async ({}, use) => {
    const parent = mkdtempSync(join(tmpdir(), "debrief-test-"));
    await use((files, name = "projects") => {
      const root = join(mkdtempSync(join(parent, "drop-")), name);
      mkdirSync(root);
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), Buffer.isBuffer(content) ? content : content.toString());
      }
      return root;
    });
    rmSync(parent, { recursive: true });
  },
});
