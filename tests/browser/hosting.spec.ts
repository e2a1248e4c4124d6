// The page on a static host: it calls nobody, works from any path, and never runs a worker of another build.

import { appendFileSync, cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { listen, serveFolder } from "../../scripts/lib/server.ts";
import { App, DIST, expect, sessions, test } from "./harness/index.ts";

async function pagesOfTheRail(page: Page): Promise<string[]> {
  const links = await page.locator('nav a[href^="#/"]').evaluateAll((all) => all.map((a) => a.getAttribute("href")!));
  expect(links.length).toBeGreaterThan(3);
  return links;
}

test("it asks only for its own files, and for nothing once they have loaded", async ({ app, folder, page, site }) => {
  const requests: string[] = [];
  page.context().on("request", (request) => {
    // A blob is in the browser's memory.
    if (!request.url().startsWith("blob:")) requests.push(request.url());
  });
  await app.open();
  await page.waitForLoadState("networkidle");
  const own = readdirSync(DIST).map((name) => site + name.replace("index.html", ""));
  expect(
    requests
      .splice(0)
      .map((url) => url.split("#")[0])
      .sort(),
  ).toEqual(own.sort());

  await app.loadSample();
  await app.drop(folder(sessions(12)));
  for (const link of await pagesOfTheRail(page)) {
    await app.go(link);
    await expect(page.locator("body")).not.toHaveAttribute("data-waiting");
  }
  expect(await app.turnCount()).toBe(36);
  expect(requests).toEqual([]);
});

test("the policy lets neither the page nor a worker reach another host", async ({ app, errors, page }) => {
  const reached: string[] = [];
  const serve = (host: string): ReturnType<typeof listen> =>
    listen((_, response) => {
      reached.push(host);
      response.writeHead(200, { "access-control-allow-origin": "*" }).end();
    }, host);
  test.skip(process.platform === "darwin", "macOS has no second loopback address");
  const [other, localModel] = [await serve("127.0.0.2"), await serve("127.0.0.1")];
  const attempt = (url: string): Promise<boolean> =>
    fetch(url).then(
      () => true,
      () => false,
    );
  try {
    // Without the policy the other server is within reach, so a refusal below is the policy's doing.
    await page.goto(localModel.url);
    expect(await page.evaluate(attempt, other.url)).toBe(true);

    await app.open();
    await expect.poll(() => page.workers().length).toBeGreaterThan(2);
    reached.length = 0;
    expect(await page.evaluate(attempt, other.url)).toBe(false);
    for (const worker of page.workers()) expect(await worker.evaluate(attempt, other.url)).toBe(false);
    expect(await page.evaluate(attempt, localModel.url)).toBe(true);
    expect(reached).toEqual(["127.0.0.1"]);
    expect(errors.splice(0).filter((error) => !/Content Security Policy/.test(error))).toEqual([]);
  } finally {
    other.close();
    localModel.close();
  }
});

test("it works from the root of a host as from a sub-path", async ({ folder, page }) => {
  const server = await serveFolder(DIST);
  const app = new App(page, server.url);
  await app.open();
  await app.drop(folder(sessions(2)));
  expect(await app.turnCount()).toBe(6);
  server.close();
});

test("every page survives a reload, and takes files where it is", async ({ app, folder, page }) => {
  test.slow();
  const root = folder(sessions(12));
  await app.open();
  await app.drop(root);
  for (const link of await pagesOfTheRail(page)) {
    await app.go(link);
    await app.reload();
    await expect(page.locator("#pick-files")).toBeAttached();
    await app.pickFolder(root);
    await app.expectStatus("ready");
    expect(new URL(page.url()).hash).toBe(link.replace("#/start", "#/overview"));
  }
});

test("a worker from another build is refused, and the page says so", async ({ errors, folder, page }) => {
  const copy = folder({}, "dist");
  cpSync(DIST, copy, { recursive: true });
  // An empty custom section leaves the module valid, so only the check of its hash can refuse it.
  const worker = readdirSync(copy).find((name) => /^worker.*\.wasm$/.test(name));
  appendFileSync(join(copy, worker!), Buffer.from([0, 1, 0]));
  const server = await serveFolder(copy);
  await page.goto(server.url);
  await expect(page.getByText(/from another version\. Reload the page/)).toBeVisible();
  expect(page.workers()).toEqual([]);
  errors.length = 0;
  server.close();
});
