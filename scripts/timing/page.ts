// Times the page in Chromium, and the bare read by the same routes.

import { existsSync, readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import type { Browser, Page } from "@playwright/test";
import { transformSync } from "esbuild";
import { chromiumOptions, dropPaths } from "../lib/browsers.ts";
import { listen, serveFolder } from "../lib/server.ts";
import { median, row } from "./report.ts";

/** A person takes longer than this to find their folder. */
const PAUSE_BEFORE_DROP_MS = 1500;
const PAUSE_BETWEEN_VIEWS_MS = 150;

type Give = (page: Page, folder: string) => Promise<void>;
const ROUTES: Record<string, Give> = {
  picker: (page, folder) => page.setInputFiles("#pick-folder", folder, { timeout: 0 }),
  drop: (page, folder) => dropPaths(page, [folder]),
};

interface Load {
  ready: number;
  firstAnswer: number;
  /** From `ready` until the audit, the rules and the gate are worked out. */
  prepared: number;
  /** Browsers report only tasks of over 50 ms. Zero means that there was none. */
  longestTask: number;
  megabytes: number;
  /** Those of them that are the browser's own program, which all its tabs share. */
  sharedMegabytes: number;
}

export async function timePage(dist: string, folder: string, runs: number): Promise<void> {
  const [site, bare] = [await serveFolder(dist), await serveBarePage()];
  const overview = `${site.url}#/overview?days=all`;
  for (const [route, give] of Object.entries(ROUTES)) {
    const [bareLoads, loads]: Load[][] = [[], []];
    // By turns, so that a slow spell of the machine falls on both.
    for (let run = 0; run < runs; run++) {
      bareLoads.push(await load(bare.url, folder, give));
      loads.push(await load(overview, folder, give));
    }
    const [bareMs, readyMs] = [bareLoads, loads].map((all) => median(all.map((one) => one.ready)));
    const longestTask = Math.max(...loads.map((one) => one.longestTask));
    row(`${route}: bare read`, bareMs, "ms");
    row(`${route}: ready`, readyMs, `ms, ${(readyMs / bareMs).toFixed(2)} times the bare read`);
    row(`${route}: first numbers`, median(loads.map((one) => one.firstAnswer)), "ms");
    row(`${route}: audit, rules and gate`, median(loads.map((one) => one.prepared)), "ms after ready");
    row(`${route}: longest main-thread task`, longestTask || "under 50", "ms");
    const [bareMegabytes, megabytes] = [bareLoads, loads].map((all) => Math.max(...all.map((one) => one.megabytes)));
    row(`${route}: peak memory, with workers`, megabytes || "unknown", `MB (bare read ${Math.round(bareMegabytes)})`);
    const own = Math.max(...loads.map((one) => one.megabytes - one.sharedMegabytes));
    row(`${route}: without the browser's code`, own || "unknown", "MB");
  }
  await load(overview, folder, ROUTES.drop, timeViews);
  site.close();
  bare.close();
}

function serveBarePage(): ReturnType<typeof listen> {
  const { code } = transformSync(readFileSync(new URL("bare-page.ts", import.meta.url)), { loader: "ts" });
  const html = `<!doctype html><input id="pick-folder" type="file" webkitdirectory><script type="module">${code}</script>`;
  return listen((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
}

/** In a new browser, so that no run has compiled code or stored history from another. */
async function load(url: string, folder: string, give: Give, after?: (page: Page) => Promise<void>): Promise<Load> {
  const browser = await chromium.launch(chromiumOptions());
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url);
    await page.waitForSelector("body[data-status=empty]", { state: "attached" });
    await page.waitForTimeout(PAUSE_BEFORE_DROP_MS);
    const watch = await page.evaluateHandle(() => ({
      tasks: ((tasks: PerformanceEntry[]) => {
        new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
        return tasks;
      })([]),
      // Polling from outside would take time from the page.
      ended: new Promise((resolve) => {
        const observer = new MutationObserver(() => document.body.dataset.status !== "reading" && resolve(null));
        observer.observe(document.body, { attributeFilter: ["data-status"] });
      }),
    }));
    await give(page, folder);
    const times = await watch.evaluate(async ({ tasks, ended }) => {
      await ended;
      await new Promise((resolve) => setTimeout(resolve, 100));
      const [intake, firstAnswer, ready] = ["intake", "first-answer", "ready"].map(
        (name) => performance.getEntriesByName(name).at(0)?.startTime ?? NaN,
      );
      const ours = tasks.filter((task) => task.startTime + task.duration > intake);
      // Before the handler runs, the browser is building its own list of the files.
      const lengths = ours.map((task) => task.startTime + task.duration - Math.max(task.startTime, intake));
      const longestTask = Math.max(0, ...lengths.filter((length) => length > 50));
      return { ready: ready - intake, firstAnswer: firstAnswer - intake, longestTask };
    });
    if (Number.isNaN(times.ready)) throw new Error(`The page found no transcripts in ${folder}.`);
    const prepared = await page.evaluate(async () => {
      const [mark] = performance.getEntriesByName("ready");
      // The bare page has nothing to prepare.
      while (document.querySelector("main") && !performance.getEntriesByName("prepared").length)
        await new Promise((resolve) => setTimeout(resolve, 100));
      return (performance.getEntriesByName("prepared").at(0) ?? mark).startTime - mark.startTime;
    });
    const [megabytes, sharedMegabytes] = [await memory(browser, "VmHWM"), await memory(browser, "RssFile")];
    await after?.(page);
    return { ...times, prepared, megabytes, sharedMegabytes };
  } finally {
    await browser.close();
  }
}

/** In megabytes, of the process that holds the page and its workers. Zero where the system does not say. */
async function memory(browser: Browser, measure: string): Promise<number> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const statuses = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => `/proc/${id}/status`);
  const kibibytes = (path: string): number =>
    Number(new RegExp(`${measure}:\\s*(\\d+)`).exec(readFileSync(path, "utf8"))?.[1]);
  return (Math.max(0, ...statuses.filter(existsSync).map(kibibytes)) * 1024) / 1e6;
}

/** Every page of the rail twice, since a first visit may compute what later ones reuse. Then filters and search. */
async function timeViews(page: Page): Promise<void> {
  const links = await page.locator('nav a[href^="#/"]').evaluateAll((all) => all.map((a) => a.getAttribute("href")!));
  const pages = [...new Set(links.map((link) => link.split("?")[0]))].reverse();
  const first = [];
  for (const path of pages) first.push(await timeView(page, { hash: `${path}?days=all` }));
  for (const [index, path] of pages.entries()) {
    const again = await timeView(page, { hash: `${path}?days=all` });
    const filtered = await timeView(page, { hash: `${path}?days=30` });
    row(`open ${path}`, again, `ms (first visit ${Math.round(first[index])}, change of dates ${Math.round(filtered)})`);
  }
  await timeView(page, { hash: "#/sessions?days=all" });
  const keys = [];
  // The last is in no session, so all their text is searched.
  for (const search of ["t", "te", "tes", "test", "test quux"]) keys.push(await timeView(page, { search }));
  row("search sessions, slowest key", Math.max(...keys), "ms");
  await timeView(page, { hash: "#/label?days=all" });
  const labels = [];
  for (const key of ["1", "2", "3", "1", "3"]) labels.push(await timeView(page, { key }));
  row("label a turn, slowest of five", Math.max(...labels), "ms");
  await timeReturn(page);
}

/** From the start of a reload until the stored history's overview is on the page. */
async function timeReturn(page: Page): Promise<void> {
  await timeView(page, { hash: "#/overview?days=all" });
  await page.waitForTimeout(PAUSE_BEFORE_DROP_MS);
  await page.reload({ waitUntil: "commit" });
  const shown = await page.waitForFunction(() => document.querySelector(".answer button") && performance.now());
  row("return to the stored overview", (await shown.jsonValue()) ?? NaN, "ms");
}

/** From the change until its answers have been painted. */
async function timeView(page: Page, change: { hash?: string; search?: string; key?: string }): Promise<number> {
  await page.waitForTimeout(PAUSE_BETWEEN_VIEWS_MS);
  return page.evaluate(async ({ hash, search, key }) => {
    const start = performance.now();
    if (hash) location.hash = hash;
    if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    if (search) {
      const input = document.querySelector<HTMLInputElement>("main input[type=search]")!;
      input.value = search;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }
    do {
      do await new Promise((resolve) => setTimeout(resolve));
      while ("waiting" in document.body.dataset);
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    } while ("waiting" in document.body.dataset);
    return performance.now() - start;
  }, change);
}
