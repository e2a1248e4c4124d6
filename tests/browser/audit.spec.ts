// The Audit page, stuck runs, and subagent files that change under the reader.

import { appendFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { Transcript, expect, sessions, test } from "./harness/index.ts";
import type { App } from "./harness/index.ts";

interface AuditFile {
  sessions: { totals: { total: number; combined_total: number | null }; flags: { name: string; value: string }[] }[];
}

const AUDIT = "#/audit?days=all";

/** Turns 3 to 6 are stopped, and the agent reads one file twice. */
function stuckSession(): Transcript {
  const session = new Transcript()
    .prompt("Deploy the shop")
    .tool("Read", { file_path: "/home/ana/shop/deploy.ts" }, "x".repeat(8000))
    .tool("Read", { file_path: "/home/ana/shop/deploy.ts" }, "x".repeat(8000))
    .reply("Here is the plan.")
    .turn("Sounds good, thanks", "Starting.");
  const prompts = ["Go ahead", "I told you to use staging", "You broke the login", "Try the other host"];
  for (const prompt of prompts) session.turn(prompt, "Working on it.").interrupt();
  return session.turn("Thanks, commit it", "Committed.");
}

function delegation(): { main: Transcript; worker: Transcript } {
  const main = new Transcript().turn("Survey the code", "It is in good shape.");
  return { main, worker: new Transcript({ id: main.id, agentId: "a1" }).turn("Survey it", "Fine.") };
}

async function exported(app: App): Promise<{ combined: number | null | undefined; thrash: string | undefined }> {
  const file = JSON.parse(await app.download(app.page.locator('[data-export="audit.json"]'))) as AuditFile;
  const [session] = file.sessions;
  const thrash = session?.flags.find((flag) => flag.name === "subagent-thrash");
  return { combined: session?.totals.combined_total, thrash: thrash?.value };
}

async function expectUnchecked(app: App, worker: Transcript): Promise<void> {
  await expect(app.page.locator(".note", { hasText: "still being written" })).toContainText(worker.path);
  await expect(app.page.getByRole("table", { name: "Audited sessions" })).toContainText("unchecked");
  expect(await exported(app)).toEqual({ combined: null, thrash: "unchecked" });
}

test("a session that cannot be checked is in no headline's denominator", async ({ app, page, folder }) => {
  const [prompt, untimed] = ["Move the coupon field above the total on the order form", { timestamp: undefined }];
  const session = new Transcript().turn(prompt, "Done.").turn(prompt, "Done again.").toString();
  const lines = session.trim().split("\n");
  const withoutTimes = lines.map((line) => JSON.stringify({ ...(JSON.parse(line) as object), ...untimed })).join("\n");
  await app.open(AUDIT);
  await app.drop(folder({ "untimed.jsonl": withoutTimes }));
  await expect(page.locator(".answer")).toHaveText(
    "Whether you had to step in is unchecked, and none of 1 session got stuck.",
  );
  await app.drop(folder(sessions(3)));
  await expect(page.locator(".answer")).toContainText("in none of 3 sessions, and none of 4 sessions got stuck.");
});

test("the gravest session comes first, and a flag opens its turn", async ({ app, page, folder }) => {
  const stuck = stuckSession();
  await app.open(AUDIT);
  await app.drop(folder({ ...sessions(3), [stuck.path]: stuck }));
  await expect(page.locator(".answer")).toHaveText(
    "You had to step in repeatedly in 1 of 4 sessions, and 1 got stuck. About 2k tokens went to waste.",
  );
  const first = page.getByRole("table", { name: "Audited sessions" }).getByRole("row").nth(1);
  await expect(first).toContainText("Deploy the shop");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await first.getByRole("button", { name: "Deploy the shop" }).click();
  await expect(page.getByRole("table", { name: "Findings" }).getByRole("row")).toHaveCount(10);
  await page.keyboard.press("Escape");

  await page
    .getByRole("row", { name: /^Stepped in repeatedly/ })
    .getByRole("button", { name: "1 of 4" })
    .click();
  await page.getByRole("link", { name: /You broke the login/ }).click();
  await expect(page.locator(".reader-bar")).toContainText("Turn 5 of 7");
});

test("Sessions sorts by stuck runs, and the reader opens at one", async ({ app, page, folder }) => {
  const stuck = stuckSession();
  await app.open("#/sessions?days=all");
  await app.drop(folder({ ...sessions(3, { start: new Date() }), [stuck.path]: stuck }));
  const first = page.getByRole("row").nth(1);
  await expect(first).toContainText("Add a discount field");
  await page.getByRole("button", { name: "Stuck", exact: true }).click();
  await expect(first).toContainText("turns 3–6");
  await expect(first.locator(".ribbon .run")).toHaveCount(1);
  await first.getByRole("link", { name: "Deploy the shop" }).click();
  await expect(page.locator(".reader-bar")).toContainText("Turn 3 of 7");
  await expect(page.locator(".reader-bar")).toContainText("Stuck in turns 3–6: 1.3 min, 38k tokens");
});

test("a subagent's file that is newer than the drop is unchecked until it settles", async ({ app, folder }) => {
  const { main, worker } = delegation();
  const root = folder({ [main.path]: main, [worker.path]: worker });
  const stamp = (seconds: number): void => {
    const time = Date.now() / 1000 + seconds;
    utimesSync(join(root, worker.path), time, time);
  };
  stamp(600);
  await app.open(AUDIT);
  await app.drop(root);
  await expectUnchecked(app, worker);

  stamp(-600);
  await app.drop(root);
  await expect(app.page.getByText("still being written")).toHaveCount(0);
  expect(await exported(app)).toEqual({ combined: 2 * 9492, thrash: "no" });
});

for (const way of ["drop", "pickFolder"] as const) {
  test(`a subagent's file that grows during a ${way} is unchecked`, async ({ app, page, folder }) => {
    const { main, worker } = delegation();
    const root = folder({ [main.path]: main, [worker.path]: worker });
    await app.open(AUDIT);
    // Holds back the first order that carries files, until the file has grown on disk.
    await page.exposeFunction("grow", () => {
      appendFileSync(join(root, worker.path), new Transcript({ id: main.id, agentId: "a1" }).reply("More.").toString());
    });
    await page.evaluate(() => {
      const post = Reflect.get(Worker.prototype, "postMessage") as (...parts: unknown[]) => void;
      let grown: Promise<void> | undefined;
      Worker.prototype.postMessage = function (this: Worker, ...parts: unknown[]): void {
        const send = (): void => {
          post.apply(this, parts);
        };
        const isWorkers = (part: unknown): boolean => part instanceof File && part.name.startsWith("agent-");
        if (!(parts[0] as unknown[]).some(isWorkers)) {
          send();
          return;
        }
        grown ??= (window as unknown as { grow: () => Promise<void> }).grow();
        void grown.then(send);
      };
    });
    await app[way](root);
    await expectUnchecked(app, worker);
  });
}
