import { expect, sessions, test } from "./harness/index.ts";

test("Start gives the path for each system, and its button opens the picker", async ({ app, folder, page }) => {
  await app.open("");
  await expect(page.getByText("nothing is sent")).toBeVisible();
  await page.getByRole("button", { name: "Windows" }).click();
  await expect(page.getByText(String.raw`%USERPROFILE%\.claude`, { exact: true })).toBeVisible();
  await page.getByRole("button", { name: "macOS" }).click();
  await expect(page.getByText("~/.claude", { exact: true })).toBeVisible();

  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose a folder" }).click();
  await app.take(async () => (await chooser).setFiles(folder(sessions(2))));
  await expect(page).toHaveURL(/#\/overview$/);
  await expect(page.locator(".answer")).toContainText("50% of 4 turns");
});

test("the sample is marked as such, and leaving it returns to Start", async ({ app, page }) => {
  await app.open("#/start");
  await app.loadSample();
  await expect(page.locator(".answer")).toContainText("You pushed back on");
  await expect(page.getByText("This is sample data")).toBeVisible();
  await page.getByRole("button", { name: "Leave the sample" }).click();
  await expect(page.getByRole("button", { name: "Choose a folder" })).toBeVisible();
});

test("the sample has scores to read, and tool calls to open", async ({ app, page }) => {
  await app.open();
  await app.loadSample();
  await app.go("#/evaluate");
  await expect(page.locator(".answer")).toContainText("of 55 holdout labels");
  await app.go("#/sessions?days=all");
  await page.getByRole("searchbox").fill("Delivery date picker");
  await page.getByRole("link", { name: "Delivery date picker" }).click();
  await page.locator(".call > summary", { hasText: "dates.ts" }).click();
  await expect(page.locator(".call-text pre")).toHaveText([/checkout\/dates\.ts/, "(invented output)"]);
});
