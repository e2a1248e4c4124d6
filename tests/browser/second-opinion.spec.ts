// From a promotion to a brief and its answers, and the checks on the gate.

import { join } from "node:path";
import { expect, test, sessions, Transcript } from "./harness/index.ts";
import type { App, Files } from "./harness/index.ts";
import { serveModel, turnOn } from "./harness/model-server.ts";
import { expectStored, stored } from "./harness/storage.ts";

const REVIEW = "Review the whole refund module before I merge. What edge cases or risks am I missing?";
const KEY = `sk-${"a1".repeat(12)}`;

/** Four conversations, of which one asks for a review. */
function work(): Files {
  const review = new Transcript()
    .prompt(`Add refunds, with the key ${KEY}`)
    .tool("Edit", { file_path: "/home/ana/shop/refund.ts", old_string: "", new_string: "refund(order.total)" })
    .reply("Refunds are in.")
    .turn(REVIEW, "I found nothing.");
  return { ...sessions(3), [review.path]: review };
}

async function paste({ page }: App, answers: Record<string, string>): Promise<void> {
  for (const [model, answer] of Object.entries(answers)) {
    await page.getByLabel("A model’s answer").fill(answer);
    await page.getByLabel("The model’s name").fill(model);
    await page.getByRole("button", { name: "Add the answer" }).click();
  }
}

test("a promotion leads to a brief, answers side by side, and new figures", async ({ app, page, folder }) => {
  await app.open("#/second-opinion?days=all");
  await app.drop(folder(work()));
  await expect(page.locator(".answer")).toContainText("25% of 4 conversations");
  await page.getByRole("link", { name: REVIEW }).click();
  await expect(page.getByRole("button", { name: "Take this to a panel" })).toHaveCount(2);
  await expectStored(page, "panel-log/", 2);
  await page.locator(".offer.active").getByRole("button", { name: "Take this to a panel" }).click();

  const brief = page.getByLabel("The brief");
  await expect(brief).toHaveValue(/with the key \[masked\][^]*What edge cases/);
  await page.getByText("Attach what it is about").click();
  await page.getByRole("button", { name: "Turn 1, edit to refund.ts" }).click();
  await expect(brief).toHaveValue(/refund\(order\.total\)/);
  await paste(app, { Alder: "Partial refunds <img src=x> are missing.", Birch: "Rounding is unchecked." });
  const answers = page.locator(".panel-answers article");
  await expect(answers).toHaveText([/^Alder.*<img src=x>/, /^Birch/]);
  expect((await answers.first().boundingBox())?.y).toBe((await answers.last().boundingBox())?.y);
  await page.keyboard.press("Escape");

  await app.go("#/second-opinion?days=all");
  await expect(page.locator(".gate-log")).toContainText("You saw 2 offers, took 1 and declined 0. A panel typically");
  await expect(page.getByText("Lift: too early to tell")).toBeVisible();
  expect(JSON.stringify(await stored(page))).not.toMatch(/refund|Rounding|Alder/i);
});

test("a declined promotion goes quiet, and stays so", async ({ app, page, folder }) => {
  await app.open("#/second-opinion?days=all");
  await app.drop(folder(work()));
  await page.getByRole("link", { name: REVIEW }).click();
  await page.getByRole("button", { name: "No, thanks" }).click();
  await expect(page.locator(".offer.active")).toHaveCount(0);
  await app.go("#/second-opinion?days=all");
  await expect(page.locator(".gate-log")).toContainText("took 0 and declined 1");
});

test("a draft is scored as it is typed, and the threshold can be moved and kept", async ({ app, page, folder }) => {
  await app.open("#/second-opinion?days=all");
  await app.drop(folder(work()));
  await page.getByLabel("A draft prompt").fill("fix the typo");
  await expect(page.locator(".draft")).toContainText("One model will do");
  await page.getByLabel("A draft prompt").fill(REVIEW);
  await expect(page.locator(".draft")).toContainText("Worth a panel");
  await page.getByRole("slider", { name: "Threshold" }).fill("1");
  await expect(page.locator(".answer")).toContainText("0% of 4 conversations");
  await page.getByRole("button", { name: "Keep it" }).click();
  await expect.poll(async () => (await stored(page)).settings).toContain('"gate_threshold":1');
});

test("labels give the gate's precision, and a shadow panel what it misses", async ({ app, page, folder }) => {
  await app.open("#/label/gate?days=all");
  await app.drop(folder(work()));
  const card = page.locator(".label-card");
  for (let labelled = 0; labelled < 4; labelled++) {
    const message = await card.locator(".label-message").innerText();
    const id = (await card.getAttribute("data-card")) ?? "";
    await page.keyboard.press(message === REVIEW ? "2" : "3");
    await expect(card).not.toHaveAttribute("data-card", id);
  }
  await page.getByRole("link", { name: "See the gate’s precision" }).click();
  await expect(page.getByRole("button", { name: /^Precision 100%/ })).toBeVisible();

  const briefs = await app.download(page.getByRole("button", { name: "Export these briefs" }));
  const { id } = JSON.parse(briefs.split("\n")[0]) as { id: string };
  const answers = ["Alder", "Birch"].map((model) => JSON.stringify({ id, model, answer: "Yes." })).join("\n");
  await page.setInputFiles('[data-import="Import answers"]', join(folder({ "a.jsonl": answers }), "a.jsonl"));
  await page.getByRole("button", { name: "Read 2 answers" }).click();
  await page.getByRole("button", { name: "Yes", exact: true }).click();
  await expect(page.getByText("The split mattered in 1 of 1 panel")).toBeVisible();
});

test("local models answer a brief, and one can be the gate", async ({ app, page, folder }) => {
  let logprobs: object | undefined = undefined;
  const server = await serveModel(() => ({ choices: [{ message: { content: "Check the rounding." }, logprobs }] }));
  await app.open();
  await app.drop(folder(work()));
  await turnOn(app, "chat", server.origin);
  await page.locator('[data-setting="panel_models"] textarea').fill(`alder\nbirch ${server.origin}/v1`);
  await page.locator('[data-setting="gate_by_chat"] input').check();
  await app.go("#/second-opinion?days=all");
  await page.getByRole("button", { name: "Score these prompts" }).click();
  await expect(page.getByRole("alert")).toContainText("gave no log-probabilities");

  logprobs = { content: [{ top_logprobs: [{ token: "1", logprob: 0 }] }] };
  await page.getByRole("button", { name: "Score these prompts" }).click();
  await page.getByRole("link", { name: REVIEW }).click();
  expect(server.calls[1].body).toMatchObject({ max_tokens: 1, temperature: 0 });
  await page.locator(".offer.active").getByRole("button", { name: "Take this to a panel" }).click();
  await page.getByRole("button", { name: "Ask 2 local models" }).click();
  await expect(page.locator(".panel-answers article")).toHaveText([/^alder.*rounding/, /^birch.*rounding/]);
  server.close();
});

test("deleting everything forgets the pasted answers too", async ({ app, page, folder }) => {
  const root = folder(work());
  const openPanel = async (): Promise<void> => {
    await app.go("#/second-opinion?days=all");
    await app.drop(root);
    await page.getByRole("link", { name: REVIEW }).click();
    await page.locator(".offer.active").getByRole("button", { name: "Take this to a panel" }).click();
    await expect(page.getByLabel("The brief")).toHaveValue(/edge cases/);
  };
  await app.open();
  await openPanel();
  await paste(app, { Alder: "Rounding is unchecked." });
  await app.go("#/settings/data");
  await page.getByRole("button", { name: "Delete everything" }).click();
  await page.locator("[data-confirm]:visible").click();
  await expect(page.getByText("Nothing is stored.")).toBeVisible();
  await openPanel();
  await expect(page.locator(".panel-answers article")).toHaveCount(0);
});
