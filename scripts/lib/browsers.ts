// Finds the system's browsers, and drives what Playwright has no call for.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Page } from "@playwright/test";

const BROWSERS = {
  chromium: {
    commands: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    onMac: "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  },
  firefox: { commands: ["firefox-esr", "firefox"], onMac: "/Applications/Firefox.app/Contents/MacOS/firefox" },
};

/** The variables CHROMIUM and FIREFOX come first. */
export function locate(browser: keyof typeof BROWSERS): string {
  const { commands, onMac } = BROWSERS[browser];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = commands.flatMap((command) => folders.map((folder) => join(folder, command)));
  const path = process.env[browser.toUpperCase()] ?? [...onPath, onMac].find((candidate) => existsSync(candidate));
  if (!path) throw new Error(`Found no ${browser}: install it, or set ${browser.toUpperCase()} to its path.`);
  return path;
}

export function chromiumOptions(): { executablePath: string; args: string[] } {
  return { executablePath: locate("chromium"), args: ["--disable-gpu", "--disable-quic"] };
}

/** A real drop, as from a file manager: the browser itself turns the paths into entries and handles. */
export async function dropPaths(page: Page, paths: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  }
  await session.detach();
}
