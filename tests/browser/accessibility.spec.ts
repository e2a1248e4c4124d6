import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "./harness/index.ts";

async function settled(page: Page): Promise<void> {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await expect(page.locator("body[data-waiting], .loading")).toHaveCount(0);
}

/** Calls `visit` on every page in the rail, in the reader, and with the turns drawer open. */
async function walk(page: Page, visit: (name: string) => Promise<void>): Promise<void> {
  const stop = async (name: string): Promise<void> => {
    await settled(page);
    await visit(name);
  };
  const rail = page.getByRole("navigation", { name: "Pages" });
  for (const link of await rail.getByRole("link").all()) {
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
    await stop(await link.innerText());
  }
  for (const tab of ["settings/rules", "label/causes", "label/gate", "changes/trials"]) {
    await page.evaluate((hash) => (location.hash = hash), `#/${tab}?days=all`);
    await stop(tab);
  }
  await page.getByRole("button", { name: "Edit the plan" }).click();
  await stop("A trial's plan");
  await page.keyboard.press("Escape");
  await rail.getByRole("link", { name: "Overview" }).click();
  await page.locator(".answer button").first().click();
  await stop("Turns drawer");
  await page.locator(".turn-row").first().click();
  await page.locator(".turn summary").first().click();
  await stop("Reader");
  await page.getByRole("button", { name: "Take this to a panel" }).first().click();
  await stop("Panel");
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`no page has an axe violation in ${colorScheme}`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await app.open();
    await app.loadSample();
    await walk(page, async (name) => {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
      const found = violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html}`));
      expect.soft(found, name).toEqual([]);
    });
  });
}

for (const width of [800, 420]) {
  test(`no page scrolls sideways at ${width} px`, async ({ app, page }) => {
    await page.setViewportSize({ width, height: 900 });
    await app.open();
    await app.loadSample();
    await walk(page, async (name) => {
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(width);
    });
  });
}

test("the focus stays near a control that goes away", async ({ app, page }) => {
  const expectFocusIn = (region: string): Promise<void> => expect(page.locator(`${region}:focus-within`)).toBeVisible();
  await app.open("#/overview?days=7");
  await app.take(() => page.getByRole("button", { name: "Try sample data" }).press("Enter"));
  await expectFocusIn("main");
  await page.getByRole("button", { name: "I added this rule" }).first().press("Enter");
  await expect(page.getByRole("link", { name: /did it help/ }).first()).toBeVisible();
  await expectFocusIn("main");
  await page.getByRole("button", { name: "Reset" }).press("Enter");
  await expect(page.getByRole("button", { name: "Reset" })).toBeHidden();
  await expectFocusIn(".top");
});

test("a dialog takes the focus and gives it back, and keys are listed", async ({ app, page }) => {
  await app.open();
  await app.loadSample();
  const rate = page.locator(".answer button").first();
  await rate.press("Enter");
  await expect(page.getByRole("button", { name: "Close", exact: true })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(rate).toBeFocused();

  await page.getByRole("link", { name: "Sessions" }).press("Enter");
  await expect(page.getByRole("main")).toBeFocused();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Search");
});
