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

test("no page scrolls sideways at 800 px", async ({ app, page }) => {
  await page.setViewportSize({ width: 800, height: 900 });
  await app.open();
  await app.loadSample();
  await walk(page, async (name) => {
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(800);
  });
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
