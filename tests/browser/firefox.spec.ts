// The main path in Firefox. Playwright drives only its own patched build, so this uses WebDriver BiDi.

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import type { Page } from "puppeteer-core";
import { locate } from "../../scripts/lib/browsers.ts";
import { Transcript, expect, sessions, test as base } from "./harness/index.ts";
import { installValve, openValve } from "./harness/valve.ts";

const test = base.extend<{ firefox: Page }>({
  firefox: async ({ errors, site }, use) => {
    const browser = await puppeteer.launch({ browser: "firefox", executablePath: locate("firefox") });
    const page = await browser.newPage();
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.setViewport({ width: 1440, height: 900 });
    await page.evaluateOnNewDocument(installValve);
    await page.goto(`${site}#/overview?days=all`);
    await page.waitForSelector("body[data-status=empty]");
    await use(page);
    await browser.close();
  },
});

async function pickFiles(page: Page, paths: string[]): Promise<void> {
  await (await page.$("input#pick-files"))?.uploadFile(...paths);
}

function textOf(page: Page): () => Promise<string> {
  return () => page.evaluate(() => document.body.innerText);
}

test("Firefox reads files, and shows the overview, a session and every page", async ({ firefox, folder }) => {
  const files = sessions(120);
  const root = folder(files);
  await pickFiles(
    firefox,
    Object.keys(files).map((path) => join(root, path)),
  );
  await firefox.waitForSelector("body[data-status=ready]");
  expect(await textOf(firefox)()).toMatch(/360\s+turns/);

  await firefox.locator('nav a[href^="#/sessions"]').click();
  await firefox.locator('main a[href^="#/session"]::-p-text(Add a discount field)').click();
  await expect.poll(textOf(firefox)).toContain("It is a percentage now.");
  for (const link of await firefox.$$eval('nav a[href^="#/"]', (all) => all.map((a) => a.hash))) {
    await firefox.locator(`nav a[href^="${link.split("?")[0]}"]`).click();
    await firefox.waitForSelector("body:not([data-waiting]) main :is(h1, h2)");
  }
});

test("in Firefox a label and the history survive a reload", async ({ firefox, folder }) => {
  const files = sessions(12);
  const root = folder(files);
  await pickFiles(
    firefox,
    Object.keys(files).map((path) => join(root, path)),
  );
  await firefox.waitForSelector("body[data-status=ready]");
  await firefox.locator('nav a[href^="#/label"]').click();
  await firefox.waitForSelector(".label-message");
  await firefox.keyboard.press("1");
  await expect.poll(textOf(firefox)).toContain("Keep short excerpts with your labels?");
  await firefox.reload();
  await expect.poll(textOf(firefox)).toContain("You have labelled 1 turn.");
  expect(await textOf(firefox)()).toContain("36 of 36 turns");
});

test("in Firefox a file that outgrows its size does not shift the others of its batch", async ({ firefox, folder }) => {
  const files = sessions(20);
  const root = folder(files);
  await firefox.evaluate(() => (valve.isShut = true));
  await pickFiles(
    firefox,
    Object.keys(files).map((path) => join(root, path)),
  );
  await expect.poll(textOf(firefox)).toContain("of 20 files");
  for (const { id, path } of Object.values(files).slice(8, 11)) {
    appendFileSync(join(root, path), new Transcript({ id }).turn("One more", "Done.").toString());
  }
  await firefox.evaluate(openValve);
  await firefox.waitForSelector("body[data-status=ready]");
  expect(await textOf(firefox)()).toMatch(/63\s+turns/);
});
