// Your words: the hearts and heads, the portrait and the four exports.

import { Transcript, expect, test } from "./harness/index.ts";
import type { App, Files } from "./harness/index.ts";

const KEY = `ghp_${"x".repeat(36)}`;
const LONG = `You are an agent that sorts parcels. ${"Weigh each one. ".repeat(200)}Sign with ${KEY} at the pier.`;
const LOG = Array.from({ length: 12 }, (_, n) => `09:00:${String(10 + n)} the basket could not be saved`).join("\n");

function files(): Files {
  const session = new Transcript()
    .turn(LONG, "Sorted.")
    .turn("Add a <b>badge</b>, then run the tests", "Added.")
    .turn(`Why is this:\n${LOG}`, "The disk is full.")
    .record("user", { isMeta: true, message: { role: "user", content: "Instructions of the parcel skill" } })
    .turn("continue", "Done.");
  return { [session.path]: session };
}

async function open(app: App, path: string): Promise<void> {
  await app.open();
  await app.drop(path);
  await app.go("#/words?days=all");
}

test("hearts and heads can be searched, filtered and read in full", async ({ app, page, folder }) => {
  await open(app, folder(files()));
  await expect(page.locator(".answer")).toContainText("You wrote 4 of the 5 texts");
  const rows = page.locator(".texts li");
  await expect(rows).toHaveCount(4);
  await expect(rows.nth(2)).toContainText("Add a <b>badge</b>");

  await page.getByLabel("Kind or reason").selectOption("Relays");
  await expect(rows).toHaveText([/Why is this/]);
  await page.getByLabel("Kind or reason").selectOption("Every kind");
  await page.getByLabel("Search the texts").fill("PIER");
  await expect(rows).toHaveText([/^….*at the pier/]);
  await rows.getByRole("button", { name: "Show all" }).click();
  await expect(rows.locator(".verbatim")).toHaveText(LONG);

  await page.getByLabel("Search the texts").fill("");
  await page.getByRole("group", { name: "Which texts" }).getByRole("button", { name: "Heads" }).click();
  await expect(rows).toHaveText([/parcel skill.*Injected instructions/]);
});

test("a trait is a lower bound, and opens its examples and their turns", async ({ app, page, folder }) => {
  await open(app, folder(files()));
  await expect(page.getByRole("columnheader", { name: "Briefs, at least" })).toBeVisible();
  const trait = page.getByRole("row", { name: /say how to check/ });
  await expect(trait).toContainText("1 of 3");
  await expect(trait).toContainText(/of 1, likely \d+–\d+%/);
  await trait.getByRole("button", { name: "33%" }).click();
  const examples = page.getByRole("dialog").getByRole("listitem");
  await expect(examples).toHaveText([/then run the tests/]);
  await examples.getByRole("link", { name: "Turn 2" }).click();
  await expect(page).toHaveURL(/#\/session\//);
});

test("the exports warn first, mask secrets and cut nothing", async ({ app, page, folder }) => {
  await open(app, folder(files()));
  const save = (name: string): Promise<string> => app.download(page.locator(`[data-export="${name}"]`));
  await page.locator('[data-export="cut.md"]').click();
  await expect(page.getByRole("dialog")).toContainText("private text");
  await page.getByRole("button", { name: "Cancel" }).click();

  const masked = LONG.replace(KEY, "[masked]");
  const hearts = (await save("hearts.jsonl")).trim().split("\n");
  expect(hearts.map((line) => JSON.parse(line) as unknown)).toMatchObject([
    { kind: "prompt", chore: false, template: false, text: masked },
    { kind: "prompt" },
    { kind: "relay" },
    { kind: "prompt", chore: true },
  ]);
  expect(JSON.parse(await save("heads.jsonl"))).toMatchObject({ agent: "claude-code", reason: "injected" });
  const cut = await save("cut.md");
  expect(cut).toContain(masked);
  expect(cut).not.toContain("could not be saved");
  expect(await save("proof.md")).toContain("Purity: 80%");
});
