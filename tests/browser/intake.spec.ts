// Getting files in: drops, pickers, and files that are not what they should be.

import { truncateSync } from "node:fs";
import { join } from "node:path";
import { Transcript, expect, sessions, test } from "./harness/index.ts";

test("a dropped folder of over 100 files is read whole, and the marks come in order", async ({ app, folder, page }) => {
  await app.open();
  await app.drop(folder(sessions(230)));
  await app.expectStatus("ready");
  await expect
    .poll(() => page.evaluate(() => performance.getEntriesByType("mark").map((mark) => mark.name)))
    .toEqual(["intake", "first-answer", "ready", "prepared"]);
  expect(await app.turnCount()).toBe(690);
});

test("a browser with no file handles and no buffered streams reads the same folder", async ({ app, folder, page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(DataTransferItem.prototype, "getAsFileSystemHandle"));
  await app.open();
  await expect.poll(() => page.workers().length).toBeGreaterThan(2);
  for (const worker of page.workers()) {
    await worker.evaluate(() => Reflect.deleteProperty(self, "ReadableStreamBYOBReader"));
  }
  await app.drop(folder(sessions(230)));
  expect(await app.turnCount()).toBe(690);
});

test("the figures are on the page by the time that the status is ready", async ({ app, folder, page }) => {
  await app.open();
  const seen = await page.evaluateHandle(() => ({
    text: new Promise<string>((resolve) => {
      const observer = new MutationObserver(() => {
        if (document.body.dataset.status === "ready") resolve(document.body.innerText);
      });
      observer.observe(document.body, { attributeFilter: ["data-status"] });
    }),
  }));
  await app.drop(folder(sessions(41)));
  expect(await seen.evaluate(({ text }) => text)).toMatch(/123\s+turns/);
});

test("both pickers work, each adds to what is loaded, and a repeat adds nothing", async ({ app, folder }) => {
  const [first, loose] = [folder(sessions(12)), sessions(2)];
  const looseRoot = folder(loose);
  await app.open();
  await app.pickFolder(first);
  expect(await app.turnCount()).toBe(36);
  await app.pickFiles(...Object.keys(loose).map((path) => join(looseRoot, path)));
  expect(await app.turnCount()).toBe(42);
  await app.pickFolder(first);
  await app.drop(first);
  expect(await app.turnCount()).toBe(42);
});

test("a drop replaces the sample", async ({ app, folder }) => {
  await app.open();
  await app.loadSample();
  expect(await app.turnCount()).toBeGreaterThan(30);
  await app.drop(folder(sessions(2)));
  expect(await app.turnCount()).toBe(6);
});

for (const way of ["drop", "pickFolder"] as const) {
  test(`${way}: logins and pruned folders stay closed, and bad files cost no other`, async ({ app, folder, page }) => {
    const decoy = (): Transcript => new Transcript().turn("This must not be read", "It was.");
    const root = folder({
      ...sessions(3),
      ".credentials.json": decoy(),
      "node_modules/left-pad/log.jsonl": decoy(),
      "empty.jsonl": "",
      "manual.jsonl": "%PDF-1.7\n1 0 obj << /Type /Catalog >> endobj",
      "noise.jsonl": Buffer.alloc(300_000, 0xfa),
      "cut.jsonl": `${new Transcript().turn("Rename the column", "Renamed.").toString()}{"parentUuid":"a","type":"us`,
    });
    await app.open();
    await app[way](root);
    expect(await app.turnCount()).toBe(10);
    await expect(page.getByText(/noise\.jsonl has no whole record/)).toBeVisible();
  });
}

test("a drop with no transcripts says why", async ({ app, folder, page }) => {
  const root = folder({ "manual.pdf": "%PDF-1.7\n1 0 obj << /Type /Catalog >> endobj", "new.jsonl": "" });
  await app.open();
  await app.drop(folder({}));
  await expect(page.getByText("No transcripts found: there were no files in it.")).toBeVisible();
  await app.drop(join(root, "manual.pdf"));
  await expect(page.getByText("manual.pdf is a PDF, not a transcript.")).toBeVisible();
  await app.pickFiles(join(root, "new.jsonl"));
  await expect(page.getByText("new.jsonl is empty.")).toBeVisible();
  await app.drop(folder({ "one.jsonl": "", "two.jsonl": "" }));
  await expect(page.getByText(/one\.jsonl is empty/)).toBeVisible();
  await app.expectStatus("empty");
});

test("a file with no line end is refused midway, and the others are read", async ({ app, folder, page }) => {
  const root = folder({ ...sessions(2), "shop/endless.jsonl": "x" });
  truncateSync(join(root, "shop/endless.jsonl"), 2 ** 30);
  await app.open();
  await app.drop(root);
  await expect(page.getByRole("alert")).toContainText("a line that is longer than 256 MiB");
  expect(await app.turnCount()).toBe(6);
});

test("the readers are renewed after thousands of files, and take the next drop", async ({ app, folder, page }) => {
  await app.open();
  await expect.poll(() => page.workers().length).toBeGreaterThan(2);
  const before = page.workers();
  await app.drop(folder(sessions(2000)));
  await expect.poll(() => page.workers().filter((worker) => before.includes(worker)).length).toBe(1);
  await app.drop(folder(sessions(2)));
  expect(await app.turnCount()).toBe(6006);
});

test("files can be added after a drop so large that the readers were let go", async ({ app, folder, page }) => {
  await app.open("#/overview?days=all");
  await app.drop(folder(sessions(2000)));
  await expect.poll(() => page.workers().length).toBe(1);
  await app.drop(folder(sessions(4)));
  expect(await app.turnCount()).toBe(2004 * 3);
});
