// What happens in the middle of a read: files change, workers die, and the person cancels.

import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { dropPaths } from "../../scripts/lib/browsers.ts";
import { Transcript, expect, sessions, test } from "./harness/index.ts";
import { installValve, openValve, stall } from "./harness/valve.ts";

test.beforeEach(async ({ app, page }) => {
  await page.addInitScript(installValve);
  await app.open();
});

test("a file that grows is read again, and one that vanishes is reported", async ({ app, folder, page }) => {
  const files = sessions(20);
  const root = folder(files);
  const [growing, vanishing] = Object.values(files);
  await stall(page, () => dropPaths(page, [root]));
  await expect(page.getByText(/of 20 files/)).toBeVisible();
  appendFileSync(join(root, growing.path), new Transcript({ id: growing.id }).turn("One more", "Done.").toString());
  rmSync(join(root, vanishing.path));
  await page.evaluate(openValve);
  await app.expectStatus("ready");
  await expect(page.getByText(`${vanishing.id}.jsonl was moved or deleted`)).toBeVisible();
  expect(await app.turnCount()).toBe(19 * 3 + 1);
});

test("a picked file that changes is reported, and the rest are read", async ({ app, folder, page }) => {
  const files = sessions(20);
  const root = folder(files);
  const [growing] = Object.values(files);
  await stall(page, () => page.setInputFiles("#pick-folder", root));
  await expect(page.getByText(/of 20 files/)).toBeVisible();
  appendFileSync(join(root, growing.path), "\n");
  await page.evaluate(openValve);
  await app.expectStatus("ready");
  await expect(page.getByText(`${growing.id}.jsonl changed after it was chosen`)).toBeVisible();
  expect(await app.turnCount()).toBe(19 * 3);
});

test("a killed reader is reported and replaced, with no request and no loss", async ({ app, folder, page }) => {
  await stall(page, () => dropPaths(page, [folder(sessions(20))]));
  await page.waitForLoadState("networkidle");
  await page.context().setOffline(true);
  await page.evaluate(() => valve.held[0].reader.terminate());
  await expect(page.getByText(/A reading worker stopped/)).toBeVisible();
  await page.evaluate(openValve);
  await app.expectStatus("ready");
  expect(await app.turnCount()).toBe(60);
});

test("a reader that hangs is replaced", async ({ app, folder, page }) => {
  await page.clock.install();
  await stall(page, () => dropPaths(page, [folder(sessions(20))]));
  await page.evaluate(() => (valve.isShut = false));
  await page.clock.runFor(31_000);
  await app.expectStatus("ready");
  await expect(page.getByText(/it stopped answering/)).toBeVisible();
  expect(await app.turnCount()).toBe(60);
});

test("a killed corpus worker is reported, and the files are read into a new one", async ({ app, folder, page }) => {
  await app.drop(folder(sessions(20)));
  await page.evaluate(() => valve.corpusWorker?.terminate());
  await expect(page.getByText(/The analysis worker stopped/)).toBeVisible();
  await app.expectStatus("ready");
  expect(await app.turnCount()).toBe(60);
});

test("a corpus worker that hangs is replaced", async ({ app, folder, page }) => {
  await page.clock.install();
  await page.reload();
  await app.expectStatus("empty");
  await dropPaths(page, [folder(sessions(20))]);
  await app.expectStatus("ready");
  await page.evaluate(() => (valve.corpusWorker!.onmessage = null));
  await page.getByRole("link", { name: "Sessions" }).click();
  await expect(page.locator("body[data-waiting]")).toBeAttached();
  await page.clock.runFor(182_000);
  await expect(page.getByText(/it stopped answering/)).toBeVisible();
  await app.expectStatus("ready");
  expect(await app.turnCount()).toBe(60);
});

test("two files of one name are both read into a new corpus worker", async ({ app, folder, page }) => {
  for (const prompt of ["Add a coupon", "Remove the banner"]) {
    const transcript = new Transcript().prompt(prompt).tool("Bash", { command: "ls" }, `${prompt}.md`).reply("Done.");
    await app.drop(join(folder({ "session.jsonl": transcript }), "session.jsonl"));
  }
  await page.evaluate(() => valve.corpusWorker?.terminate());
  await expect(page.getByText(/The analysis worker stopped/)).toBeVisible();
  await app.expectStatus("ready");
  expect(await app.turnCount()).toBe(2);

  await page.getByRole("link", { name: "Sessions" }).click();
  await page.getByRole("link", { name: "Add a coupon" }).click();
  await page.locator(".call summary").click();
  await expect(page.getByText("Add a coupon.md")).toBeVisible();
});

test("a cancelled drop leaves no trace, and the next one works", async ({ app, folder, page }) => {
  const cancelMidway = async (root: string): Promise<void> => {
    await stall(page, () => dropPaths(page, [root]));
    await expect(page.getByText(/of 20 files/)).toBeVisible();
    await page.evaluate(() => valve.held.shift()?.send());
    await expect(page.getByText(/[1-9]\d* of 20 files/)).toBeVisible();
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.evaluate(openValve);
  };
  // In two folders, so that they are read in two batches.
  const apart = Object.entries(sessions(20)).map(
    ([path, file], index) => [`${String(index % 2)}/${path}`, file] as const,
  );
  const [abandoned, kept] = [folder(Object.fromEntries(apart)), folder(sessions(4))];
  await cancelMidway(abandoned);
  await app.expectStatus("empty");
  await app.drop(kept);
  expect(await app.turnCount()).toBe(12);

  await cancelMidway(abandoned);
  await app.expectStatus("ready");
  expect(await app.turnCount()).toBe(12);
  await app.drop(abandoned);
  expect(await app.turnCount()).toBe(72);
});
