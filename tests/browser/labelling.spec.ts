// Labelling by keyboard, what is stored, and the scores that follow.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { App, expect, sessions, test } from "./harness/index.ts";

const LABEL = "#/label?days=all";

/** Presses `key` on the card that is shown, and returns the card's id. */
async function press(page: Page, key: string): Promise<string> {
  const card = page.locator(".label-card[data-card]");
  const id = (await card.getAttribute("data-card")) ?? "";
  await page.keyboard.press(key);
  await expect(page.locator(`[data-card="${id}"]`)).toHaveCount(0);
  return id;
}

/** Labels `count` cards as the detector would, or else all as corrections. */
async function label(page: Page, count: number, agree = true): Promise<void> {
  for (let done = 0; done < count; done++) {
    const isWrong = (await page.locator(".label-message").innerText()).includes("wrong");
    await press(page, isWrong || !agree ? "1" : "3");
  }
}

async function expectAnswer(page: Page, text: string): Promise<void> {
  await expect(page.locator(".answer")).toContainText(text);
}

function stored(page: Page): Promise<string> {
  return page.evaluate(
    () =>
      new Promise<string>((resolve) => {
        const opening = indexedDB.open("debrief");
        opening.onsuccess = () => {
          const reading = opening.result.transaction("entries").objectStore("entries").getAll();
          reading.onsuccess = () => {
            resolve(reading.result.join("\n"));
          };
        };
      }),
  );
}

test("labels given by keyboard survive a reload and a new drop, and move the scores", async ({ app, page, folder }) => {
  const root = folder(sessions(5));
  await app.open(LABEL);
  await app.drop(root);
  await label(page, 4);
  await expectAnswer(page, "You have labelled 4 turns.");
  await app.go("#/evaluate?days=all");
  await expectAnswer(page, "agrees with 100% of 4 dev labels");

  await app.go(LABEL);
  await label(page, 6, false);
  await expectAnswer(page, "You have labelled 10 turns.");
  await app.go("#/overview?days=all");
  await expectAnswer(page, "pushed back on");
  const overview = await page.locator(".answer").innerText();
  expect(overview).not.toContain("50%");

  await app.reload();
  await app.drop(root);
  await expectAnswer(page, overview);
  await app.go("#/evaluate?days=all");
  await expectAnswer(page, "of 10 dev labels");
  await expect(page.locator(".answer")).not.toContainText("100%");
  expect(await stored(page)).not.toContain("discount");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test("themes, skip, back, undo and the guide have keys", async ({ app, page, folder }) => {
  await app.open(LABEL);
  await app.drop(folder(sessions(3)));
  const skipped = await press(page, "s");
  const themed = await press(page, "o");
  await expect.poll(() => stored(page)).toContain(`"id":"${themed}","reaction":"correction","theme":"overreach"`);
  await press(page, "u");
  await expectAnswer(page, "Label some turns");
  expect(await press(page, "b")).toBe(themed);
  await expect(page.locator(".label-card")).toHaveAttribute("data-card", skipped);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.keyboard.press("g");
  await expect(page.getByRole("dialog")).toContainText("Close calls");
  await page.keyboard.press("g");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("excerpts are asked about once, and let a set be scored without its transcripts", async ({
  app,
  page,
  folder,
}) => {
  await app.open(LABEL);
  await app.drop(folder(sessions(2)));
  await label(page, 2);
  await page.getByRole("button", { name: "Keep excerpts" }).click();
  await label(page, 2);
  await expectAnswer(page, "4 turns");
  await expect(page.getByRole("button", { name: "Keep excerpts" })).toHaveCount(0);
  await expect.poll(async () => (await stored(page)).match(/"prev_user"/g)?.length).toBe(4);
  await app.open("#/evaluate");
  await expectAnswer(page, "of 4 dev labels");
});

test("two tabs keep each other's labels", async ({ app, page, context, site, folder }) => {
  const root = folder(sessions(4));
  const other = new App(await context.newPage(), site);
  for (const tab of [app, other]) {
    await tab.open(LABEL);
    await tab.drop(root);
  }
  for (const key of ["s", "s", "s"]) await press(other.page, key);
  await Promise.all([label(page, 3), label(other.page, 3)]);
  for (const tab of [page, other.page]) await expectAnswer(tab, "You have labelled 6 turns.");
});

/** Labels a turn while storage refuses every write. */
async function labelUnsaved(page: Page): Promise<{ id: string; alert: Locator }> {
  const working = await page.evaluateHandle(() => {
    const put = Object.getOwnPropertyDescriptor(IDBObjectStore.prototype, "put");
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("The disk is full", "QuotaExceededError");
    };
    return put;
  });
  const id = await press(page, "2");
  const alert = page.getByRole("alert").filter({ hasText: "Your latest labels exist only in this tab" });
  await expect(alert).toBeVisible();
  await working.evaluate((put) => void Object.defineProperty(IDBObjectStore.prototype, "put", put ?? {}));
  return { id, alert };
}

test("a failed save is shown, and can be tried again", async ({ app, page, folder }) => {
  await app.open(LABEL);
  await app.drop(folder(sessions(2)));
  const { id, alert } = await labelUnsaved(page);
  await alert.getByRole("button", { name: "Try again" }).click();
  await expect(alert).toHaveCount(0);
  expect(await stored(page)).toContain(`"id":"${id}","reaction":"more"`);
});

for (const button of ["Delete", "Delete everything"]) {
  test(`"${button}" takes a label that could not be saved too`, async ({ app, page, folder }) => {
    await app.open(LABEL);
    await app.drop(folder(sessions(2)));
    const { alert } = await labelUnsaved(page);
    await app.go("#/settings/data");
    await page.getByText("Delete a project").click();
    await page.getByRole("button", { name: button, exact: true }).click();
    await page.locator("[data-confirm]:visible").click();
    await expect(alert).toHaveCount(0);
    await app.drop(folder(sessions(2)));
    await app.go(LABEL);
    await expect(page.locator(".answer")).not.toContainText("You have labelled 1 turn");
  });
}

test("a backup with excerpts says that it holds text", async ({ app, page, folder }) => {
  await app.open(LABEL);
  await app.drop(folder(sessions(2)));
  await press(page, "2");
  await page.getByRole("button", { name: "Keep excerpts" }).click();
  await app.go("#/settings/data");
  await expect(page.getByText("1 excerpt,")).toBeVisible();
  await page.getByRole("button", { name: "Save a backup" }).click();
  await expect(page.getByRole("dialog")).toContainText("holds private text");
});

test("a blind random sample corrects the overview, until its mistakes are seen", async ({ app, page, folder }) => {
  await app.open();
  await app.drop(folder(sessions(15)));
  await expect(page.locator(".estimate")).toContainText("This rate is an estimate");
  await page.getByRole("link", { name: "Label 20 random turns" }).click();
  await page.getByRole("button", { name: "Draw the sample" }).click();
  await expect(page.locator(".label-hints")).toHaveText(/^A test card is blind/);
  await expect(page.locator(".label-card h2")).toHaveText(["Agent", "You"]);
  await label(page, 20, false);
  await app.go("#/overview?days=all");
  await expect(page.locator(".estimate")).toContainText(/95% interval .* on the 20 random turns/);

  await page.getByRole("link", { name: "the detector’s errors" }).click();
  await page.getByRole("button", { name: "Freeze" }).click();
  await expect(page.locator("main code")).toHaveText(/^[0-9a-f]{64}$/);
  await page.getByTitle("Combined: labelled “Corrected”, judged “Moved on”").click();
  await page.getByRole("button", { name: "Mark it as seen" }).click();
  await expect(page.getByRole("dialog")).toContainText("Now add a test for it");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Draw a fresh sample" }).click();
  await expect(page.getByText("You have seen this sample’s mistakes")).toBeVisible();
});

test("a turn is explained and relabelled in the reader", async ({ app, page, folder }) => {
  await app.open("#/sessions?days=all");
  await app.drop(folder(sessions(1)));
  await page.locator("a.row-name").click();
  await page.getByRole("button", { name: "Relabel" }).first().click();
  await expect(page.getByRole("dialog")).toContainText("The words that drove it");
  await page.keyboard.press("3");
  await expect(page.getByRole("article", { name: "Turn 1" })).toContainText("Your label");
  await app.go("#/overview?days=all");
  await expect(page.locator(".answer")).not.toContainText("50%");
});

test("files of labels: a bad one changes nothing, and a teammate's gives agreement", async ({ app, page, folder }) => {
  await app.open(LABEL);
  await app.drop(folder(sessions(2)));
  await label(page, 4);
  await expectAnswer(page, "4 turns");
  const own = await app.download(page.locator('[data-export="labels.jsonl"]'));
  const files = folder({
    "bad.jsonl": '{"text": "ok", "label": "neutral"}\n{"text": "hm", "label": "unsure"}\n',
    "ben.jsonl": own.replace('"neutral"', '"correction"'),
  });
  await app.go("#/evaluate?days=all");
  await expectAnswer(page, "of 4 dev labels");
  await page.setInputFiles('[data-import="Import labels"]', join(files, "bad.jsonl"));
  await expect(page.getByRole("alert").first()).toContainText('bad.jsonl, line 2: gives "label" as "unsure"');
  await page.setInputFiles('[data-import^="Import a teammate"]', join(files, "ben.jsonl"));
  await expect(page.getByText("agrees with you on 3 of 4 turns. Cohen’s kappa is 0.50")).toBeVisible();
  await expectAnswer(page, "of 4 dev labels");

  await page.getByRole("link", { name: "Settle 1 disagreement" }).click();
  await expect(page.locator(".label-hints")).toContainText("ben said Corrected");
  await press(page, "1");
  await expect.poll(() => stored(page)).toContain('"settled_from":"neutral"');
  expect(await app.download(page.locator('[data-export="labels.jsonl"]'))).toBe(
    readFileSync(join(files, "ben.jsonl"), "utf8"),
  );
});

test("a rule shows what it fixes and breaks as it is typed", async ({ app, page, folder }) => {
  await app.open(LABEL);
  await app.drop(folder(sessions(2)));
  await label(page, 4, false);
  await app.go("#/evaluate?days=all");
  await page.getByText("Edit the phrase rules").click();
  await page.getByLabel("New pattern").pressSequentially("add a test");
  await expect(page.locator(".rule-effect")).toContainText("fixes 2 and breaks 0 of 4 dev labels");
  await page.getByRole("button", { name: "Add rule" }).click();
  await expectAnswer(page, "agrees with 100%");
  await expect(page.getByRole("columnheader", { name: "Combined" })).toContainText("in-sample");
  await page.getByLabel("Pattern", { exact: true }).first().pressSequentially("kumquat");
  await expect(page.locator(".rule-effect")).toContainText("fixes 0 and breaks 2");
});

test("labels on sample data are not stored", async ({ app, page }) => {
  await app.open(LABEL);
  await app.loadSample();
  await press(page, "1");
  await expectAnswer(page, "You have labelled 56 turns.");
  expect(await stored(page)).toBe("");
});
