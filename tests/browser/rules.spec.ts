// Rules: what the person keeps saying, the block, their current file and the hook's settings.

import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { dropPaths } from "../../scripts/lib/browsers.ts";
import { Transcript, expect, test } from "./harness/index.ts";
import type { Files } from "./harness/index.ts";

const RULE = "Use pnpm instead of npm.";

function files(): Files {
  const prompts = ["ok, please use pnpm, not npm", "Add a badge. Use pnpm instead of npm!", "I told you to use pnpm"];
  const sessions = prompts.map((prompt, n) =>
    new Transcript({ project: n === 0 ? "garden" : "shop" })
      .turn(prompt, "Done.")
      .turn("regenerate the sitemap", "Done.")
      .turn("commit and push", "Done."),
  );
  return Object.fromEntries(sessions.map((session) => [session.path, session]));
}

const block = (page: Page): Locator => page.getByLabel("The block of rules");

test.beforeEach(async ({ app, folder }) => {
  await app.open();
  await app.drop(folder(files()));
  await app.go("#/rules?days=all");
});

test("a repeated instruction shows its count and projects, and opens its messages", async ({ app, page }) => {
  await expect(page.locator(".answer")).toContainText("You keep saying 2 things");
  const rule = page.locator(".rules li", { hasText: RULE });
  await expect(rule).toContainText("3 times in 3 sessions");
  await expect(rule).toContainText("shop (2), garden (1)");
  await rule.getByRole("button", { name: "3 times" }).click();
  await expect(page.getByRole("dialog").getByRole("link", { name: "Turn 1" })).toHaveCount(3);
  await page.keyboard.press("Escape");

  await app.go("#/rules?days=all&project=shop");
  await expect(rule).toHaveCount(0);
});

test("the block keeps edits through ticks and page changes, and is what gets saved", async ({ app, page }) => {
  await expect(block(page)).toHaveValue(/- Use pnpm instead of npm\./);
  await block(page).fill(`${await block(page).inputValue()}- A line of my own.\n`);
  await page.getByRole("checkbox", { name: RULE }).uncheck();
  await app.go("#/words?days=all");
  await expect(block(page)).toHaveCount(0);
  await app.go("#/rules?days=all");

  const saved = await app.download(page.locator('[data-export="rules.md"]'));
  expect(saved).toContain("- Regenerate the sitemap.\n- A line of my own.");
  expect(saved).not.toContain("pnpm");
  await page.getByRole("button", { name: "Start again" }).click();
  await expect(page.getByRole("checkbox", { name: RULE })).toBeChecked();
});

test("a dropped CLAUDE.md shows the rule that is written and still repeated", async ({ page, folder }) => {
  await expect(block(page)).toHaveValue(/pnpm/);
  const current = folder({ "CLAUDE.md": "\ufeff# Shop\r\n\r\n- Always use `pnpm` for packages.\r\n" });
  await dropPaths(page, [join(current, "CLAUDE.md")]);
  await expect(page.locator(".answer")).toContainText("your file already says 1 of them");
  await expect(page.locator(".rules li", { hasText: RULE })).toContainText("Line 3 already says: Always use `pnpm`");
  await expect(block(page)).not.toHaveValue(/pnpm/);
  await expect(page.locator("body")).toHaveAttribute("data-status", "ready");

  await page.getByRole("button", { name: "Forget it" }).click();
  await expect(block(page)).toHaveValue(/pnpm/);
});

test("a file too large to be rules is refused by name", async ({ page }) => {
  const file = { name: "AGENTS.md", mimeType: "text/markdown", buffer: Buffer.alloc(2_000_000, "a") };
  await page.locator('[data-import="Choose the file"]').setInputFiles(file);
  await expect(page.getByRole("alert").filter({ hasText: "AGENTS.md is larger than the 1 MB" })).toBeVisible();
});

test("the hook's settings are valid JSON", async ({ page }) => {
  expect(JSON.parse(await page.locator(".hook pre").innerText())).toMatchObject({
    hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: "debrief hook" }] }] },
  });
});
