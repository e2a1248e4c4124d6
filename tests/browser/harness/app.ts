// The page as a person uses it: open it, give it files, go somewhere, save something.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import type { Locator, Page } from "@playwright/test";
import { dropPaths } from "../../../scripts/lib/browsers.ts";

type Status = "empty" | "reading" | "ready";

export class App {
  constructor(
    readonly page: Page,
    readonly site: string,
  ) {}

  /** Loads the page afresh. */
  async open(route = "#/overview?days=all"): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.goto(this.site + route);
    await this.expectStatus("empty");
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.expectStatus("empty");
  }

  /** Changes the route, and keeps what is loaded. */
  async go(route: string): Promise<void> {
    await this.page.evaluate((hash) => (location.hash = hash), route);
  }

  /** Drops folders or files, and waits until they have been read. */
  async drop(...paths: string[]): Promise<void> {
    await this.take(() => dropPaths(this.page, paths));
  }

  async pickFolder(path: string): Promise<void> {
    await this.take(() => this.page.setInputFiles("#pick-folder", path));
  }

  async pickFiles(...paths: string[]): Promise<void> {
    await this.take(() => this.page.setInputFiles("#pick-files", paths));
  }

  async loadSample(): Promise<void> {
    await this.take(() =>
      this.page
        .getByRole("button", { name: /sample/i })
        .first()
        .click(),
    );
  }

  /** Clicks `button`, confirms if the page asks, and returns the text of the download. */
  async download(button: Locator): Promise<string> {
    const download = this.page.waitForEvent("download");
    await button.click();
    const confirm = this.page.locator("[data-confirm]:visible");
    const asks = confirm.waitFor().then(
      () => true,
      () => false,
    );
    if (await Promise.race([download.then(() => false), asks])) await confirm.click();
    return readFileSync(await (await download).path(), "utf8");
  }

  /** How many turns the overview's report counts, over all dates. */
  async turnCount(): Promise<number> {
    await this.go("#/overview?days=all");
    const report = await this.download(this.page.locator('[data-export="orch_ux.json"]'));
    return (JSON.parse(report) as { overall: { turns: number } }).overall.turns;
  }

  async expectStatus(status: Status): Promise<void> {
    await expect(this.page.locator("body")).toHaveAttribute("data-status", status, { timeout: 60_000 });
  }

  /** Waits for the intake that `start` begins to end, with or without transcripts. */
  async take(start: () => Promise<unknown>): Promise<void> {
    const before = await this.page.evaluate(() => performance.getEntriesByName("intake").length);
    await start();
    await this.page.waitForFunction(
      (count) => performance.getEntriesByName("intake").length > count && document.body.dataset.status !== "reading",
      before,
      { timeout: 80_000 },
    );
  }
}
