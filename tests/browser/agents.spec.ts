// Several agents' transcripts in one drop. Each fixture holds two turns.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Locator } from "@playwright/test";
import { expect, test } from "./harness/index.ts";

const AGENTS = resolve("tests/fixtures/agents");
// One pi session, and a login.
const ZIP = resolve("tests/fixtures/agents.zip");

test("mixed agents and a zip are read, and the filter tells them apart", async ({ app, page, folder }) => {
  const others = folder({ "opencode/opencode.db": "", "newcomer/log.jsonl": '{"role":"user","text":"hi"}' }, "home");
  await app.open();
  await app.drop(AGENTS, ZIP, others);
  expect(await app.turnCount()).toBe(26);

  const agent = page.getByRole("combobox", { name: "Agent" });
  const figure = (label: string): Locator => page.locator(".figure", { hasText: label });
  await agent.selectOption({ label: "Codex" });
  await expect(page.locator(".filter-count")).toContainText(/^4 /);
  await expect(figure("Rejected")).not.toContainText("not recorded");
  await agent.selectOption({ label: "Aider" });
  await expect(figure("Rejected")).toContainText("not recorded");
  await expect(figure("Tool calls a turn")).toContainText("not recorded");
  await app.go("#/workers?days=all&agent=aider");
  await expect(page.getByText("Workers are not recorded")).toBeVisible();

  await app.go("#/sources");
  const passes = page.locator(".passes > div");
  await expect(passes.nth(0).locator("dt")).toHaveCount(10);
  await expect(passes.nth(1)).toContainText("opencode");
  await expect(passes.nth(2)).toContainText("home/newcomer/");
  await expect(page.getByRole("row", { name: /auth\.json/ })).toContainText("was not opened");
});

for (const [name, expected] of [
  ["a plain file gives a call's result", "1 failing"],
  ["a compressed file says why it cannot", "in a compressed file"],
]) {
  test(name, async ({ app, page, folder }) => {
    await app.open("#/sessions?days=all");
    const plain = folder({ "a.jsonl": readFileSync(`${AGENTS}/gemini-cli.jsonl`) });
    await app.drop(name.includes("plain") ? plain : ZIP);
    await page.getByRole("link", { name: "tidy the cart" }).first().click();
    await page.locator("summary", { hasText: "npm test" }).first().click();
    await expect(page.locator(".turn").first()).toContainText(expected);
  });
}
