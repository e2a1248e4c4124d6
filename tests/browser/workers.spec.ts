import { Transcript, expect, sessions, test } from "./harness/index.ts";

function delegate(session: Transcript, description: string, prompt: string, report: string, context: number): void {
  const usage = { input_tokens: context, output_tokens: 50 };
  const toolUseResult = {
    status: "completed",
    agentId: description.replaceAll(" ", ""),
    content: [{ type: "text", text: report }],
    totalTokens: context,
    usage,
  };
  session.tool("Agent", { description, prompt }, report, { toolUseResult }).reply("Noted.");
}

test("the rates open their workers, and a worker opens its brief beside its report", async ({ app, folder, page }) => {
  const session = new Transcript().prompt("Split the checkout work");
  delegate(session, "Port the cart", "Port the cart. Run the tests. Stay under 60k context.", "I ported it.", 90_000);
  delegate(session, "Port the tax", "Port the tax. Run the tests. Stay under 60k context.", "12 tests pass.", 20_000);
  delegate(session, "Read the docs", "Summarise the docs.", "They cover refunds.", 10_000);
  await app.open("#/workers?days=all");
  await app.drop(folder({ [session.path]: session }));
  await expect(page.locator(".answer")).toContainText("3 of 3 workers finished the task, and 1 of 2 reports left out");
  await expect(page.getByRole("group", { name: "Peak context" })).toContainText("over 60k");

  await page.locator(".figure", { hasText: "Over budget" }).click();
  const names = page.getByRole("table", { name: "Workers" }).locator(".row-name");
  await expect(names).toHaveText(["Port the cart"]);
  await names.click();
  await expect(page.locator(".brief-and-report > div")).toHaveText([/Stay under 60k/, /I ported it/]);

  await page.getByRole("link", { name: "Open the turn that started it" }).click();
  await page.locator(".turn summary", { hasText: "Read the docs" }).click();
  await expect(page.locator(".brief-and-report")).toContainText("They cover refunds.");
});

test("with no workers the page says so", async ({ app, folder, page }) => {
  await app.open("#/workers?days=all");
  await app.drop(folder(sessions(1)));
  await expect(page.locator(".answer")).toHaveText("No worker reported in these turns.");
  await expect(page.getByRole("table")).toBeHidden();
});
