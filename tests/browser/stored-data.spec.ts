// The privacy gates: what is stored, and that backups and deletion do what they say.

import type { Page } from "@playwright/test";
import { test, expect, App, Transcript, sessions } from "./harness/index.ts";
import { expectStored, plant, stored } from "./harness/storage.ts";

const SECRET = "sk-ant-api03-PLANTEDxQ7vR2mK9wL4pN8sT1uY6zB3cD5eF0gH";

function confidential(): Transcript {
  return new Transcript({ project: "merger" })
    .prompt(`PLANTED prompt with the key ${SECRET}`)
    .tool("Bash", { command: `curl PLANTED --token ${SECRET}` }, "PLANTED output", { isError: true })
    .tool("Edit", { file_path: "/home/ana/merger/PLANTED/CLAUDE.md" })
    .tool("Agent", { description: "PLANTED", prompt: "PLANTED brief" }, "PLANTED report")
    .reply("PLANTED reply")
    .record("custom-title", { customTitle: "PLANTED title" })
    .turn("No, that's wrong. PLANTED correction", "PLANTED apology");
}

function files(): Record<string, Transcript> {
  const secret = confidential();
  return { ...sessions(2), [secret.path]: secret };
}

async function expectTurns(app: App, count: number): Promise<void> {
  await app.go("#/overview?days=all");
  await expect(app.page.locator(".filter-count")).toContainText(`${String(count)} of ${String(count)} turns`);
}

async function confirm(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
  await page.locator("[data-confirm]:visible").click();
}

async function offerBackup(page: Page, text: string): Promise<void> {
  const file = { name: "backup.json", mimeType: "application/json", buffer: Buffer.from(text) };
  await page.setInputFiles('[data-import="Restore a backup"]', file);
}

test("no prompt, secret or path is stored, and the overview returns without them", async ({ app, page, folder }) => {
  const root = folder(files());
  await app.open();
  await app.drop(root);
  const answer = await page.locator(".answer").innerText();
  await page.getByRole("button", { name: "I added this rule" }).first().click();
  await expectStored(page, "history/", 3);
  await expectStored(page, "change/", 1);
  expect(JSON.stringify(await stored(page))).not.toMatch(/PLANTED|discount|\/home|order\.ts/);

  await app.open("");
  await expect(page.locator(".answer")).toHaveText(answer);
  await expect(page.locator(".filter-count")).toContainText("8 without text");
  for (const link of await page.getByRole("navigation").getByRole("link").all()) {
    await link.click();
    await expect(page.locator("body")).not.toHaveAttribute("data-waiting");
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
  await app.go("#/sessions");
  await page.locator(".row-name").first().click();
  await expect(page.locator(".turn").first()).toContainText("The text comes back with the next drop");
  await app.drop(root);
  await expect(page.locator(".turn .prompt").first()).toBeVisible();
  await expectTurns(app, 8);
});

test("a backup restores everything, and a newer or damaged one changes nothing", async ({ app, page, folder }) => {
  await app.open();
  await app.pickFolder(folder(files()));
  await page.getByRole("button", { name: "I added this rule" }).first().click();
  await page.getByRole("button", { name: "Dismiss" }).first().click();
  await expectStored(page, "", 5);
  await app.go("#/settings/data");
  const before = await stored(page);
  const backup = await app.download(page.getByRole("button", { name: "Save a backup" }));
  expect(backup).not.toContain("PLANTED");

  for (const [bad, cause] of [
    [backup.replace('"version":1', '"version":99'), "was saved by a newer version"],
    [backup.slice(0, -200), "is not a JSON object"],
    [backup.replace("merger", "merged"), "is damaged"],
  ] as const) {
    await offerBackup(page, bad);
    await expect(page.getByRole("alert")).toContainText(`backup.json ${cause}`);
    expect(await stored(page)).toEqual(before);
  }

  await confirm(page, "Delete everything");
  await expect(page.getByText("Nothing is stored.")).toBeVisible();
  await expect(page.locator(".answer")).toHaveText("Everything is at its default.");
  expect(await stored(page)).toEqual({});
  await app.go("#/overview");
  await expect(page.getByRole("button", { name: "Choose a folder" })).toBeVisible();

  await app.go("#/settings/data");
  await offerBackup(page, backup);
  await page.locator("[data-confirm]:visible").click();
  await expect(page.locator(".answer")).toHaveText("One setting differs from its default.");
  expect(await stored(page)).toEqual(before);
  await expectTurns(app, 8);
});

for (const kind of ["session", "project"]) {
  test(`a deleted ${kind} leaves views, exports and storage until it is let back`, async ({ app, page, folder }) => {
    const root = folder(files());
    await app.open("#/sessions?days=all");
    await app.drop(root);
    await expectStored(page, "history/", 3);
    if (kind === "session") {
      await page.getByRole("link", { name: /PLANTED/ }).click();
      await confirm(page, "Delete session");
    } else {
      await app.go("#/settings/data");
      await page.getByText("Delete a project").click();
      await page.getByRole("listitem").filter({ hasText: "merger" }).getByRole("button", { name: "Delete" }).click();
      await page.locator("[data-confirm]:visible").click();
    }
    await expectStored(page, "deleted/", 1);
    await expectTurns(app, 6);

    await app.reload();
    await app.drop(root);
    await expectTurns(app, 6);
    let everything = JSON.stringify(await stored(page));
    for (const button of await page.locator("[data-export]").all()) everything += await app.download(button);
    await app.go("#/settings/data");
    everything += await app.download(page.getByRole("button", { name: "Save a backup" }));
    expect(everything).toContain("discount");
    expect(everything).not.toMatch(/merger|PLANTED/);

    await page.getByRole("button", { name: "Let back" }).click();
    // The list that held the button is empty now, and cannot take the focus from it.
    await expect(page.locator(".stored-data")).toBeFocused();
    await expectTurns(app, 8);
    await expectStored(page, "history/", 3);
  });
}

test("two tabs add to one history, and deleting everything empties both", async ({ app, page, context, folder }) => {
  const other = new App(await context.newPage(), app.site);
  await app.open();
  await other.open();
  await Promise.all([app.drop(folder(sessions(2))), other.drop(folder(sessions(3)))]);
  await expectTurns(app, 15);
  await expectTurns(other, 15);
  await app.go("#/settings/data");
  await confirm(page, "Delete everything");
  await expect(other.page.getByRole("button", { name: "Choose a folder" })).toBeVisible();
  expect(await stored(page)).toEqual({});
});

test("a record from a newer version is reported and left as it is", async ({ app, page, folder }) => {
  const root = folder(sessions(1));
  await app.open("#/settings/data");
  await app.pickFolder(root);
  await expectStored(page, "history/", 1);
  const [key = ""] = Object.keys(await stored(page));
  await plant(page, key, '{"version":99}');
  await app.reload();
  await app.pickFolder(root);
  await expectStored(page, "history/", 2);
  expect((await stored(page))[key]).toBe('{"version":99}');
  await expect(page.getByText("1 record could not be read")).toBeVisible();
});

test("with no storage the page works, and says what it cannot keep", async ({ app, page, folder }) => {
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await app.open();
  await app.drop(folder(files()));
  await expect(page.getByRole("alert")).toContainText("will not be here on your next visit");
  await page.getByRole("button", { name: "I added this rule" }).first().click();
  await expect(page.getByRole("link", { name: /did it help/ })).toBeVisible();
  await app.go("#/sessions");
  await page.getByRole("link", { name: /PLANTED/ }).click();
  await confirm(page, "Delete session");
  await expectTurns(app, 6);
});

test("with full storage the page works, and what was stored stays", async ({ app, page, context, folder }) => {
  const origin = new URL(app.site).origin;
  const browser = await context.newCDPSession(page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 130_000 });
  await app.open();
  await app.pickFolder(folder(sessions(1)));
  await expectStored(page, "history/", 1);
  await app.pickFolder(folder(sessions(200)));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await expectTurns(app, 603);
  await app.reload();
  await expectTurns(app, 3);
});

test("with only history, the pages that need words say so until the next drop", async ({ app, page, folder }) => {
  const root = folder(sessions(4));
  await app.open("#/rules?days=all");
  await app.drop(root);
  await page.getByRole("button", { name: "I added this rule" }).first().click();
  await expectStored(page, "change/", 1);
  await app.reload();
  for (const route of ["rules", "audit", "words"]) {
    await app.go(`#/${route}?days=all`);
    await expect(page.locator(".answer")).toContainText("only the numbers are stored");
  }
  await app.drop(root);
  await expect(page.locator(".answer")).toContainText("You wrote 12");
  await app.go("#/changes");
  await expect(page.locator(".lede")).toContainText(/repeated instruction 1.*You said: “.+”/);
});
