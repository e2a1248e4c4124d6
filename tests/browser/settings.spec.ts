import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { Transcript, expect, test } from "./harness/index.ts";
import { plant, stored } from "./harness/storage.ts";

const tolerance = (page: Page): Locator => page.locator('[data-setting="tolerance"] input');

async function enter(field: Locator, text: string): Promise<void> {
  await field.fill(text);
  await field.blur();
}

test("a change is saved, reaches another tab, and can be reset", async ({ app, context, page }) => {
  await app.open("#/settings");
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(tolerance(other)).toHaveValue("0.25");

  await enter(tolerance(page), "0.4");
  await expect(tolerance(other)).toHaveValue("0.4");
  await app.reload();
  await expect(tolerance(page)).toHaveValue("0.4");
  await expect(page.locator(".answer")).toHaveText("One setting differs from its default.");

  await page.getByRole("button", { name: "Reset to 0.25" }).click();
  await expect(tolerance(page)).toHaveValue("0.25");
  await expect(tolerance(other)).toHaveValue("0.25");
});

test("a bad value gets a message at its field, and changes nothing", async ({ app, page }) => {
  await app.open("#/settings");
  await enter(tolerance(page), "wide");
  await expect(tolerance(page)).toHaveAccessibleDescription(/Enter a number from 0 to 1/);
  await expect(tolerance(page)).toHaveAttribute("aria-invalid", "true");
  await expect(page.locator(".answer")).toHaveText("Everything is at its default.");
  await enter(tolerance(page), "0.3");
  await expect(tolerance(page)).not.toHaveAttribute("aria-invalid");
});

test("settings are exported, reset and imported, and a bad file is named", async ({ app, folder, page }) => {
  await app.open("#/settings");
  await enter(tolerance(page), "0.4");
  await expect(page.locator(".answer")).toContainText("One setting");
  const saved = await app.download(page.locator('[data-export="debrief-settings.json"]'));
  const files = folder({ "mine.json": `\uFEFF${saved}\r\n`, "bad.json": '{"version":1,"tolerance":7}' });

  await page.getByRole("button", { name: "Reset all" }).click();
  await page.locator("[data-confirm]").click();
  await expect(tolerance(page)).toHaveValue("0.25");
  await page.setInputFiles('[data-import="Import"]', join(files, "mine.json"));
  await expect(tolerance(page)).toHaveValue("0.4");
  await page.setInputFiles('[data-import="Import"]', join(files, "bad.json"));
  await expect(page.getByRole("alert")).toContainText("bad.json gives tolerance as 7");
  await expect(tolerance(page)).toHaveValue("0.4");
});

test("a phrase rule changes the figures and outlives a reload, and a bad one is refused", async ({
  app,
  folder,
  page,
}) => {
  const session = new Transcript().turn("Add a cart", "Added.").turn("Thanks, now add the kumquat page", "Added.");
  const files = folder({ [session.path]: session });
  await app.open("#/settings/rules?days=all");
  await page.getByLabel("Judge my messages with").selectOption("Phrase rules");
  await expect(page.locator(".answer")).toContainText("One setting");

  const pattern = page.getByLabel("New pattern");
  await pattern.fill("kum(quat");
  await pattern.press("Enter");
  await expect(pattern).toHaveAccessibleDescription(/Your rule 1/);
  await pattern.fill("kumquat");
  await pattern.press("Enter");
  await expect(pattern).toHaveValue("");

  await app.reload();
  await expect(page.getByLabel("Judge my messages with")).toHaveValue("Phrase rules");
  await app.drop(files);
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.locator(".answer")).toContainText("100% of 1 turn");

  await app.go("#/settings/rules?days=all");
  const builtIn = page.getByLabel("Pattern", { exact: true }).nth(1);
  await enter(builtIn, "[oops");
  await expect(builtIn).toHaveAccessibleDescription(/Built-in rule 1/);
  await page.getByRole("button", { name: "Remove" }).first().click();
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.locator(".answer")).toContainText("on 0% of 1 turn");
});

test("edits that come faster than the answers all count, and each for its own rule", async ({ app, page }) => {
  await app.open("#/settings/rules");
  for (const fruit of ["kumquat", "quince", "medlar"]) {
    await page.getByLabel("New pattern").fill(fruit);
    await page.getByLabel("New pattern").press("Enter");
    await expect(page.getByLabel("New pattern")).toHaveValue("");
  }
  await expect(page.getByLabel("Pattern", { exact: true }).nth(2)).toHaveValue("medlar");
  await page.locator(".rule").evaluateAll(async ([first, second]) => {
    const remove = second?.querySelector("button");
    for (const control of [first?.querySelector<HTMLElement>("[type=checkbox]"), remove, remove]) {
      control?.click();
      // As between real clicks, but with no turn for the worker's answer.
      await new Promise<void>(queueMicrotask);
    }
  });
  const rules = [{ pattern: "kumquat", unless_asked: true }, { pattern: "medlar" }];
  await expect
    .poll(async () => JSON.parse((await stored(page)).settings ?? "{}") as object)
    .toMatchObject({ detector: { own_rules: rules } });
});

test("settings from a newer version are not overwritten until they are reset", async ({ app, page }) => {
  const newer = '{"version":99}';
  await app.open("#/settings");
  await enter(tolerance(page), "0.3");
  await expect.poll(async () => (await stored(page)).settings).toContain("0.3");
  await plant(page, "settings", newer);
  await app.reload();
  await expect(page.getByText(/No change is saved until/)).toBeVisible();
  await enter(tolerance(page), "0.4");
  await expect(page.locator(".answer")).toContainText("One setting");
  expect((await stored(page)).settings).toBe(newer);

  await page.getByRole("button", { name: "Reset all" }).click();
  await page.locator("[data-confirm]").click();
  await expect.poll(async () => (await stored(page)).settings).toBe('{"version":1}');
});

test("an import in another encoding is refused, and a mark for a lost character is not", async ({ app, page }) => {
  await app.open("#/settings");
  const give = (prefix: string, encoding: BufferEncoding): Promise<void> => {
    const buffer = Buffer.from(JSON.stringify({ automated_prefixes: [prefix] }), encoding);
    return page.setInputFiles('[data-import="Import"]', { name: "mine.json", mimeType: "application/json", buffer });
  };
  await give("Réveil", "latin1");
  await expect(page.getByText("mine.json is not UTF-8 text")).toBeVisible();
  await give("R\ufffdveil", "utf8");
  await expect(page.locator(".answer")).toContainText("One setting");
});
