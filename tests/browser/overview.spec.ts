import type { Locator, Page } from "@playwright/test";
import { Transcript, daysAgo, expect, sessions, test } from "./harness/index.ts";

const drawer = (page: Page): Locator => page.locator("dialog.drawer");

/** Sessions of three turns that nobody corrects. */
function calm(count: number, days: number): Record<string, Transcript> {
  const session = (): Transcript =>
    new Transcript({ project: "blog", model: "claude-opus-4-5", start: daysAgo(days) })
      .turn("Add an RSS feed", "The feed is at /feed.xml.")
      .turn("Thanks. Now add a sitemap", "The sitemap is in place.")
      .turn("Great, commit it", "Committed.");
  return Object.fromEntries(Array.from({ length: count }, session).map((one) => [one.path, one]));
}

test("the answer stands beside the week before, and each number opens its turns", async ({ app, folder, page }) => {
  await app.open("#/start");
  await app.drop(folder({ ...sessions(10), ...sessions(1, { start: daysAgo(9) }), ...calm(4, 9) }));
  const answer = page.locator(".answer");
  await expect(answer).toHaveText(
    "You pushed back on 50% of 20 turns in the last 7 days, up from 10% of 10 the week before.",
  );

  for (const [number, turns] of Object.entries({ "50%": 10, "20 turns": 20, "10%": 1 })) {
    await answer.getByRole("button", { name: number }).click();
    await expect(drawer(page).locator(".turn-row")).toHaveCount(turns);
    await page.keyboard.press("Escape");
  }

  await page.getByRole("button", { name: /^Corrected/ }).click();
  await drawer(page).getByRole("link").first().click();
  await expect(drawer(page)).toBeHidden();
  await expect(page.locator(".turn[aria-current]")).toContainText("Add a discount field");
});

test("the dates widen when the last week holds too few turns", async ({ app, folder, page }) => {
  await app.open("#/overview");
  await app.drop(folder({ ...sessions(1), ...calm(1, 60) }));
  await expect(page.locator(".answer")).toContainText("of 4 turns over all dates");
  await app.drop(folder(calm(10, 20)));
  await expect(page.locator(".answer")).toContainText("of 22 turns in the last 30 days");
  await expect(page.getByLabel("Dates")).toHaveValue("30");
});

test("the filter is kept in the address, across pages and a reload", async ({ app, folder, page }) => {
  const files = folder({ ...sessions(2, { project: "shop & co" }), ...calm(3, 2) });
  await app.open();
  await app.drop(files);
  await page.getByLabel("Project", { exact: true }).selectOption("shop & co");
  await expect(page.locator(".answer")).toContainText("50% of 4 turns");
  await page.getByRole("link", { name: "Sessions" }).click();
  await expect(page).toHaveURL(/#\/sessions\?days=all&project=shop%20%26%20co$/);

  await app.reload();
  await app.drop(files);
  await expect(page.locator(".answer")).toContainText("2 of 2 sessions");
  await page.getByLabel("Model", { exact: true }).selectOption("claude-opus-4-5");
  await page.getByRole("button", { name: "Show everything" }).click();
  await expect(page.locator(".answer")).toContainText("2 of 5 sessions");

  await page.getByLabel("Dates").selectOption("Choose dates");
  await page.getByLabel("First day").fill(daysAgo(1).toISOString().slice(0, 10));
  await expect(page.locator(".answer")).toContainText("2 of 2 sessions");
});

test("charts give their values and open their turns, by keyboard and by pointer", async ({ app, folder, page }) => {
  await app.open();
  await app.drop(folder({ ...sessions(10), ...calm(2, 3) }));
  const columns = page.getByRole("group", { name: /^Reactions over time/ });
  await columns.press("ArrowLeft");
  await expect(columns.locator(".tip")).toContainText("Corrected: 10");
  await columns.press("Enter");
  await expect(drawer(page)).toContainText("30 turns");
  await drawer(page).getByRole("button", { name: "Next" }).click();
  await expect(drawer(page).locator(".turn-row")).toHaveCount(5);
  await drawer(page).getByLabel("Only where I pushed back").check();
  await expect(drawer(page).locator(".turn-row")).toHaveCount(10);
  await page.keyboard.press("Escape");

  const corrected = await columns.locator("path.correction").boundingBox();
  if (!corrected) throw new Error("the corrections are not drawn");
  await page.mouse.click(corrected.x + corrected.width / 2, corrected.y + corrected.height / 2);
  await expect(drawer(page).getByRole("heading")).toContainText("Corrected");
  await expect(drawer(page).locator(".turn-row")).toHaveCount(10);
  await page.keyboard.press("Escape");

  await page.getByRole("group", { name: "By project" }).getByRole("button", { name: /blog/ }).click();
  await expect(drawer(page).locator(".turn-row")).toHaveCount(4);
});

test("a nudge can be copied, opened, dismissed and restored", async ({ app, context, folder, page }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.open();
  await app.drop(folder(sessions(3)));
  const nudge = page.locator('[data-nudge="corrections"]');
  await nudge.getByRole("button", { name: "Copy" }).click();
  await expect(page.locator(".toast")).toHaveText("Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    await nudge.locator(".nudge-text").innerText(),
  );
  await nudge.getByRole("button", { name: "See 3 turns" }).click();
  await expect(drawer(page).locator(".turn-row")).toHaveCount(3);
  await page.keyboard.press("Escape");

  await nudge.getByRole("button", { name: "Dismiss" }).click();
  await expect(nudge).toBeHidden();
  await page.getByText("1 dismissed").click();
  await nudge.getByRole("button", { name: "Restore" }).click();
  await expect(nudge.getByRole("button", { name: "Dismiss" })).toBeVisible();
});

test("exports follow the filter, and those with text ask first", async ({ app, folder, page }) => {
  await app.open("#/overview?days=all&project=shop");
  await app.drop(folder({ ...sessions(2), ...calm(3, 2) }));
  const button = (name: string): Locator => page.locator(`[data-export="${name}"]`);

  await button("orch_ux.json").click();
  await expect(page.getByRole("dialog")).toContainText("private text");
  await page.getByRole("button", { name: "Cancel" }).click();
  expect(JSON.parse(await app.download(button("orch_ux.json")))).toMatchObject({
    overall: { turns: 6, corrections: 2 },
  });
  expect(JSON.parse(await app.download(button("readout.json")))).toMatchObject({ orch_ux: { turns: 6 } });
  expect((await app.download(button("turns.jsonl"))).trimEnd().split("\n")).toHaveLength(6);
  expect((await app.download(button("turns.csv"))).trimEnd().split("\n")).toHaveLength(7);
});
