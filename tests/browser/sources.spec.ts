import { Transcript, expect, test } from "./harness/index.ts";

test("every file is accounted for, with the reason and the line", async ({ app, folder, page }) => {
  const whole = new Transcript().turn("Add a cart", "Added.").turn("Autonudge heartbeat 12", "Still here.");
  const cut = new Transcript().turn("Add a till", "Added.");
  await app.open("#/sources");
  await expect(page.locator(".answer")).toHaveText("No file has been read yet.");
  await app.drop(
    folder({
      [whole.path]: whole,
      "backup/copy.jsonl": whole,
      "shop/cut.jsonl": `${cut.toString()}{"type":"user","mess`,
      "shop/empty.jsonl": "",
    }),
  );
  await expect(page.locator(".answer")).toContainText(/read 3 of 4 files .* 2 turns in 2 sessions/);
  await expect(page.getByRole("row", { name: /cut\.jsonl/ })).toContainText("Line 3 ");
  await expect(page.locator(".tally > div", { hasText: "Heartbeat" }).locator("dd")).toHaveText("1");
  await expect(page.locator(".tally > div", { hasText: "Your messages" }).locator("dd")).not.toHaveText("0");

  await page.locator(".figure", { hasText: "Skipped" }).click();
  await expect(page.getByRole("table", { name: "Files" }).locator("tbody tr")).toHaveText([
    /empty\.jsonl.*It is empty/,
  ]);
  expect(await app.download(page.locator('[data-export="sources.json"]'))).toContain("cut.jsonl");
});
