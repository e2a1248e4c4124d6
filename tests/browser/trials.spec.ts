// Causes and rework, and a frozen trial from its plan to its verdict.

import { join } from "node:path";
import { App, daysAgo, expect, sessions, test, Transcript } from "./harness/index.ts";
import { expectStored, stored } from "./harness/storage.ts";

test("a correction gets its cause and rework, and a second reviewer's is settled", async ({ app, page, folder }) => {
  await app.open("#/label/causes?days=all");
  await app.drop(folder(sessions(1)));
  await expect(page.locator(".cause-form")).toContainText("discount is a percentage");
  await page.keyboard.press("4");
  await page.keyboard.press("3");
  await expect(page.locator("label", { hasText: "Misunderstood" })).toContainText("primary");
  await page.getByRole("checkbox", { name: /^Turn 1/ }).check();
  await expect(page.getByLabel("Active minutes")).toHaveValue("1");
  await page.getByLabel("Active minutes").fill("12");
  const conditions = page.getByRole("group", { name: /all four hold/ }).getByRole("checkbox");
  for (const condition of await conditions.all()) await condition.check();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await expect(page.getByRole("button", { name: "Avoidable rework 12 min 1 action unit" })).toBeVisible();

  const own = JSON.parse(await app.download(page.getByRole("button", { name: "Export causes" }))) as { id: string };
  const theirs = folder({ "ben.jsonl": JSON.stringify({ id: own.id, primary: "execution_error" }) });
  await page.setInputFiles('[data-import="Import a second reviewer’s"]', join(theirs, "ben.jsonl"));
  await expect(page.getByText("ben says “Done wrong”")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Avoidable rework 0/ })).toBeVisible();
  await page.getByRole("button", { name: "Settle it" }).click();
  await expect(page.getByRole("button", { name: /^Avoidable rework 12 min/ })).toBeVisible();
  await expect(page.getByRole("button", { name: "Reviewers agreed 0% 0 of 1; 0 to settle" })).toBeVisible();
  await expectStored(page, "label-cause", 2);
});

const RUNS = [
  { task: "cart", arm: "baseline", result: "Oak", rework: "20", outcome: "5" },
  { task: "cart", arm: "treatment", result: "Ash", rework: "5", outcome: "35" },
  { task: "typo", arm: "baseline", result: "Elm", rework: "0", outcome: "35" },
  { task: "typo", arm: "treatment", result: "Yew", rework: "0", outcome: "35" },
];

test("a trial goes from freezing to its verdict, and an edit starts a new version", async ({ app, page, folder }) => {
  const session = ({ result }: (typeof RUNS)[number], index: number): [string, Transcript] => {
    const transcript = new Transcript({ start: daysAgo(5 - index) }).turn(`Build ${result}`, `${result} is done.`);
    return [transcript.path, transcript];
  };
  const files = folder(Object.fromEntries(RUNS.map(session)));
  await app.open("#/changes/trials");
  await app.drop(files);
  await page.getByRole("button", { name: "New trial" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Ask first");
  await page.getByLabel("Tasks", { exact: true }).fill("cart, unformed\ntypo");
  await page.getByRole("checkbox", { name: "Inferences that were denied" }).uncheck();
  await page.getByRole("button", { name: "Save the plan" }).click();
  await expect(page.getByRole("alert")).toHaveText("Tasks, line 2: needs a name, a comma and a stratum.");
  await page.getByLabel("Tasks", { exact: true }).fill("cart, unformed\ntypo, clear_control");
  await page.getByRole("button", { name: "Save the plan" }).click();
  await page.getByRole("button", { name: "Freeze the plan" }).click();
  await page.locator("[data-confirm]:visible").click();
  await expect(page.locator(".lede")).toContainText(/SHA-256 [0-9a-f]{12}/);

  for (const { task, arm, result, rework } of RUNS) {
    await page.getByRole("button", { name: `Assign: ${arm} of ${task}` }).click();
    const option = await page.getByRole("option", { name: `Build ${result}` }).getAttribute("value");
    await page.getByLabel("Session", { exact: true }).selectOption(option);
    await expect(page.getByLabel("Elapsed seconds")).toHaveValue("20");
    await page.getByLabel("Avoidable rework, minutes").fill(rework);
    if (result === "Ash") await page.getByLabel("Helpful", { exact: true }).fill("2");
    await page.getByRole("button", { name: "Save the run" }).click();
  }

  await expectStored(page, "trial-run/", 4);
  await app.reload();
  await app.drop(files);
  await page.getByRole("button", { name: "Start grading" }).click();
  for (let left = RUNS.length; left > 0; left--) {
    await expect(page.locator(".answer")).toContainText(`${left} run`);
    await expect(page.locator(".rubric input").first()).toBeEmpty();
    await expect(page.locator(".grading")).toContainText("is done.");
    const work = await page.locator(".grading").innerText();
    expect(work).not.toMatch(/baseline|treatment/);
    const points = [RUNS.find(({ result }) => work.includes(result))?.outcome ?? "", "25", "20", "10", "10"];
    for (const [part, given] of points.entries()) await page.locator(".rubric input").nth(part).fill(given);
    await page.getByRole("button", { name: "Save the grade" }).click();
    await expect(page.locator(".grading", { hasText: /\w+ is done/.exec(work)?.[0] })).toHaveCount(0);
  }
  await expect(page.locator(".answer")).toHaveText("The trial does not pass yet: 2 of 9 thresholds unchecked.");
  await page.getByLabel("Whole prompts that the change stores").fill("0");
  await page.getByLabel("Export and deletion cases passed, %").fill("100");
  await page.getByRole("button", { name: "Record", exact: true }).click();
  await expect(page.locator(".answer")).toHaveText("The trial passes: 9 of 9 thresholds met.");
  const verdict = JSON.parse(await app.download(page.getByRole("button", { name: "JSON" }))) as { metrics: object[] };
  expect(verdict.metrics.slice(0, 2)).toMatchObject([{ value: 0.75 }, { value: 15, ci95: [0, 30] }]);
  expect(await app.download(page.getByRole("button", { name: "Report" }))).toContain("| cart | unformed | 70 → 100 |");
  const results = await app.download(page.getByRole("button", { name: "Results", exact: true }));
  expect(JSON.stringify(await stored(page))).not.toMatch(/Build|is done/);

  await page.getByRole("button", { name: "Edit the plan" }).click();
  await page.getByLabel("Avoidable rework saved: threshold").fill("10");
  await page.getByRole("button", { name: "Save the plan" }).click();
  await expect(page.locator(".lede")).toContainText("version 2, with 2 tasks. Not frozen yet.");
  await expect(page.getByRole("button", { name: /^Assign/ })).toHaveCount(4);

  await page.setInputFiles('[data-import="Import results"]', join(folder({ "r.jsonl": results }), "r.jsonl"));
  await expect(page.locator(".answer")).toHaveText("The trial passes: 9 of 9 thresholds met.");
});

test("the sample has a trial, marked as invented", async ({ app, page }) => {
  await app.open();
  await app.loadSample();
  await app.go("#/changes/trials");
  await expect(page.locator(".lede")).toContainText("(invented)");
  await expect(page.getByRole("table", { name: "Every task" }).getByRole("row")).toHaveCount(13);
});

test("saving a cause moves on, and a return starts at the first that has none", async ({ app, page, folder }) => {
  await app.open("#/label/causes?days=all");
  await app.drop(folder(sessions(3)));
  await expect(page.locator(".label-moves")).toContainText("1 of 3");
  await page.keyboard.press("2");
  await page.keyboard.press("n");
  await expect(page.locator(".label-moves")).toContainText("2 of 3");
  await page.getByRole("button", { name: "Most uncertain" }).click();
  await page.getByRole("button", { name: "Causes and rework" }).click();
  await expect(page.locator(".label-moves")).toContainText("2 of 3");
});

test("a run that is being typed outlasts a change in another tab", async ({ app, page, context, folder }) => {
  const line = (arm: string): string => JSON.stringify({ task: "cart", stratum: "unformed", arm, final_match: 50 });
  const file = join(folder({ "r.jsonl": `${line("baseline")}\n${line("treatment")}` }), "r.jsonl");
  const other = new App(await context.newPage(), app.site);
  await app.open("#/changes/trials");
  await app.drop(folder(sessions(1)));
  await page.setInputFiles('[data-import="Import results"]', file);
  await page.getByRole("button", { name: "Recorded: baseline of cart" }).click();
  await page.getByLabel("Elapsed seconds").fill("75");
  await other.open("#/changes/trials");
  await other.page.getByLabel("Whole prompts that the change stores").fill("3");
  await other.page.getByRole("button", { name: "Record", exact: true }).click();
  await expect(page.getByLabel("Whole prompts that the change stores")).toHaveValue("3");
  await page.getByRole("button", { name: "Save the run" }).click();
  await expect(page.getByRole("table", { name: "Every task" })).toContainText(/50 → 50.*75 → –/);
});

test("tasks are imported into the open form, and an edit stays with its trial", async ({ app, page }) => {
  const importTasks = async (text: string): Promise<void> => {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Import tasks" }).click();
    await (await chooser).setFiles({ name: "plan.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
    await expect(page.getByLabel("Tasks", { exact: true })).toHaveValue(text);
    await page.getByRole("button", { name: "Save the plan" }).click();
  };
  await app.open("#/changes/trials");
  await app.loadSample();
  await app.go("#/changes/trials");
  for (const name of ["Older", "Newer"]) {
    await page.getByRole("button", { name: "New trial" }).click();
    await page.getByLabel("Name", { exact: true }).fill(name);
    await importTasks("cart,unformed\ntypo");
    await expect(page.getByRole("alert")).toContainText("Tasks in plan.csv, line 2");
    await importTasks(`${name},unformed`);
    await expect(page.locator(".lede")).toContainText(name);
  }
  const older = await page.getByRole("option", { name: "Older" }).getAttribute("value");
  await page.getByLabel("Trial", { exact: true }).selectOption(older);
  await expect(page.locator(".lede")).toContainText("Older");
  await page.getByRole("button", { name: "Edit the plan" }).click();
  await importTasks("cart,unformed\ntypo,clear_control");
  await expect(page.locator(".lede")).toContainText("Older, version 1, with 2 tasks");

  // Closing takes the field away in mid-edit.
  await page.getByRole("button", { name: "Edit the plan" }).click();
  await page.getByLabel("Name", { exact: true }).pressSequentially("st");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Edit the plan" }).click();
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("Older");
});
