// The loop from advice to verdict, and the summaries that a team compares.

import { readFileSync } from "node:fs";
import { test, expect, Transcript, daysAgo, sessions } from "./harness/index.ts";
import type { Files } from "./harness/index.ts";
import { expectStored, stored } from "./harness/storage.ts";

/** A session a day, each with eight answered turns, of which `corrected` are corrected. */
function work(firstDaysAgo: number, days: number, corrected: number, project = "shop"): Files {
  const files: Files = {};
  for (let day = 0; day < days; day++) {
    const session = new Transcript({ project, start: daysAgo(firstDaysAgo - day) }).turn("Add a cart page", "Added.");
    for (let turn = 0; turn < 8; turn++) {
      session.turn(turn < corrected ? "No, that's wrong. That is not what I asked for." : "Now add a footer", "Done.");
    }
    files[session.path] = session;
  }
  return files;
}

test("a rule is adopted, and later transcripts give its verdict", async ({ app, page, folder }) => {
  await app.open("#/overview?days=7");
  await app.drop(folder(work(22, 21, 4)));
  await page.locator("[data-nudge=corrections]").getByRole("button", { name: "I added this rule" }).click();
  await page.getByRole("link", { name: /did it help/ }).click();
  await expect(page.locator(".answer")).toContainText(/Too early to tell\. It needs about \d+ turns more/);
  await expectStored(page, "history/", 21);
  await expectStored(page, "change/", 1);

  // The first transcripts are never dropped again: the baseline is the stored history.
  await app.reload();
  await expect(page.getByText("This is your stored history")).toBeVisible();
  await app.drop(folder(work(-2, 10, 1)));
  await expect(page.locator(".answer")).toHaveText("Better: corrections went from 50% to 13%.");
  await expect(page.getByRole("button", { name: /^After 13% 10 of 80 turns, in 10 sessions/ })).toBeVisible();
  await expect(page.getByText(/95% interval: −\d+ to −\d+/)).toBeVisible();
  await page
    .getByRole("button", { name: /^Before 50% \d+ of/ })
    .first()
    .click();
  await expect(page.getByRole("dialog")).toContainText("The text comes back with the next drop");
});

test("a suggested change is followed, edited and dropped", async ({ app, page, folder }) => {
  const edit = new Transcript({ start: daysAgo(12) })
    .prompt("Note that in the instructions")
    .tool("Edit", { file_path: "/home/ana/shop/CLAUDE.md" });
  await app.open("#/changes");
  await app.drop(folder({ ...work(32, 12, 1), ...work(10, 10, 5), [edit.path]: edit }));
  await page.getByRole("button", { name: "Follow this change" }).click();
  await page.getByLabel("Name").fill(" ");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toContainText("Give the change a name.");
  await page.getByLabel("Name").fill("Shorter instructions");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.locator(".answer")).toHaveText("Worse: pushback went from 13% to 63%.");

  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await page.getByLabel("What it should lower").selectOption("Long replies");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.locator(".lede")).toContainText(/Shorter instructions.*long replies \(over \d+ words\)/);
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await page.getByRole("button", { name: "Stop following it" }).click();
  await expect(page.getByText("No change is being followed yet")).toBeVisible();
  await expectStored(page, "change/", 0);
});

test("two projects are compared", async ({ app, page, folder }) => {
  await app.open("#/changes");
  await app.drop(folder({ ...work(12, 11, 4), ...work(12, 10, 1, "blog") }));
  await page.getByLabel("What to compare").selectOption("projects");
  await expect(page.locator(".groups")).toContainText("Better: pushback: 13% with blog, against 50% with shop.");
});

test("the sample has an example, and nothing of it is stored", async ({ app, page }) => {
  await app.open();
  await app.loadSample();
  await page.getByRole("button", { name: "I added this rule" }).first().click();
  await app.go("#/changes");
  await expect(page.getByRole("table", { name: "Changes" })).toContainText("(invented)");
  expect(await stored(page)).toEqual({});
});

test("no marker reaches a shared file, and summaries stand side by side", async ({ app, page, folder }) => {
  const marked = new Transcript({ id: "MARKER", project: "MARKER-project", model: "MARKER-model" })
    .prompt("MARKER prompt")
    .tool("Bash", { command: "cat MARKER" }, "MARKER output", { isError: true })
    .tool("Agent", { description: "MARKER", prompt: "MARKER brief" }, "MARKER report")
    .reply("MARKER reply")
    .record("custom-title", { customTitle: "MARKER title" })
    .turn("No, that's wrong: MARKER", "MARKER again");
  await app.open();
  await app.drop(folder({ ...sessions(6), [marked.path]: marked }));
  await page.getByRole("button", { name: "Share a summary" }).click();
  await expect(page.getByRole("dialog")).toContainText("54% (7 of 13)");
  const summary = await app.download(page.getByRole("button", { name: "Save the summary" }));
  const report = await app.download(page.getByRole("button", { name: "Save as a web page" }));
  expect(report).toContain("Pushback on 54% of 13 answered turns.");
  expect(summary + report).not.toMatch(/MARKER|shop|<script|https?:/);
  await page.getByLabel("Include project names").check();
  await expect(page.getByRole("dialog")).toContainText("MARKER-project");
  await page.keyboard.press("Escape");

  await app.go("#/team");
  const files = {
    "ana.json": summary,
    "bo.json": readFileSync("tests/fixtures/stored/summary-v1.json", "utf8"),
    "cy.json": "{}",
  };
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(texts)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.locator(".team").dispatchEvent("drop", { dataTransfer });
  await expect(page.locator(".answer")).toHaveText("Pushback runs from 31% to 54% across 2 summaries.");
  await expect(page.getByRole("row", { name: /^Sessions/ })).toHaveText("Sessions712");
  await expect(page.getByRole("alert")).toHaveText("cy.json is not a Debrief summary.");

  await page.getByRole("button", { name: "Clear" }).click();
  const namesakes = [summary, files["bo.json"]].map((text) => ({
    name: "ours.json",
    mimeType: "",
    buffer: Buffer.from(text),
  }));
  await page.setInputFiles('[data-import="Open summaries"]', namesakes);
  await expect(page.getByRole("columnheader", { name: "ours 2" })).toBeVisible();
});

test("a rule adopted over old transcripts asks for recent ones", async ({ app, page, folder }) => {
  await app.open();
  await app.drop(folder(work(300, 10, 4)));
  await page.locator("[data-nudge=corrections]").getByRole("button", { name: "I added this rule" }).click();
  await page.getByRole("link", { name: /did it help/ }).click();
  await expect(page.getByText("The newest turn in its scope is from")).toBeVisible();
});
