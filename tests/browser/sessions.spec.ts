import { Transcript, daysAgo, expect, sessions, test } from "./harness/index.ts";
import type { App } from "./harness/index.ts";

async function read(app: App, folder: string): Promise<void> {
  await app.open("#/sessions?days=all");
  await app.drop(folder);
  await app.page.locator("a.row-name").click();
}

test("the list is paged, sorted and searched, and a ribbon opens its turn", async ({ app, folder, page }) => {
  const old = new Transcript({ start: daysAgo(9) }).turn("Tidy the invoices", "Done.");
  for (const step of ["Now sort them", "Now total them", "Now print them"])
    old.turn(step, "The quokka ledger is ready.");
  await app.open("#/sessions?days=all");
  await app.drop(folder({ ...sessions(55), [old.path]: old }));
  const names = page.locator("a.row-name");
  await expect(page.locator(".answer")).toHaveText("You pushed back in 55 of 56 sessions.");
  await expect(names).toHaveCount(50);
  await page.getByRole("button", { name: "Next" }).click();
  await expect(names.last()).toHaveText("Tidy the invoices");

  await page.getByRole("button", { name: "Turns", exact: true }).click();
  await expect(names.first()).toHaveText("Tidy the invoices");

  await page.keyboard.press("/");
  await page.keyboard.type("QUOKKA");
  await expect(names).toHaveCount(1);
  await page.locator("td .ribbon").click({ position: { x: 22, y: 15 } });
  await expect(page.locator(".turn[aria-current]")).toContainText("Now total them");
  await page.goBack();
  await expect(page.getByRole("searchbox")).toHaveValue("QUOKKA");
});

test("the keys walk a long session, across its pages and to each correction", async ({ app, folder, page }) => {
  const session = new Transcript();
  for (let turn = 1; turn <= 45; turn++) {
    const corrects = turn === 4 || turn === 43;
    session.turn(
      corrects ? "No, that's wrong. I told you to keep the header." : `Now add page ${String(turn)}`,
      "Added.",
    );
  }
  const files = folder({ [session.path]: session });
  await read(app, files);
  const current = page.locator(".turn[aria-current] h2:has(a)");
  await expect(page.locator(".turn")).toHaveCount(20);

  const walk = { j: 1, n: 3, k: 2 };
  for (const [key, turn] of [...Object.entries(walk), ["j", 3], ["n", 42]] as const) {
    await page.keyboard.press(key);
    await expect(current).toHaveText(`Turn ${String(turn)}`);
    await expect(current).toBeInViewport();
  }
  await expect(page.getByRole("article", { name: "Turn 43" })).toContainText("Your correction of turn 42");

  await app.reload();
  await app.drop(files);
  await expect(current).toHaveText("Turn 42");
  await page.getByRole("button", { name: "Earlier turns" }).click();
  await expect(current).toHaveText("Turn 40");
});

test("the reader shows Markdown and steers, and loads a tool call when it is opened", async ({ app, folder, page }) => {
  const session = new Transcript()
    .prompt("Why is the build slow?")
    .tool("Bash", { command: "make profile" }, "linking took 94 seconds")
    .record("attachment", {
      attachment: { type: "queued_command", commandMode: "prompt", prompt: "Look at the linker" },
    })
    .reply(
      "The **linker** is slow:\n\n| Step | Seconds |\n|---|---|\n| `ld` | 94 |\n\n[Notes](https://example.com/ld)",
    );
  await read(app, folder({ [session.path]: session }));
  await expect(page.locator(".reply strong")).toHaveText("linker");
  await expect(page.locator(".reply td code")).toHaveText("ld");
  await expect(page.getByRole("link", { name: "Notes" })).toHaveAttribute("href", "https://example.com/ld");
  await expect(page.locator(".steer")).toContainText("Look at the linker");

  await expect(page.getByText("linking took")).toHaveCount(0);
  await page.getByText("make profile").click();
  await expect(page.locator(".call-text")).toContainText("linking took 94 seconds");
});

test("markup in a prompt or a reply stays text", async ({ app, folder, page }) => {
  const markup = 'Fix <img src=x onerror="document.title=1"> and <b>this</b>';
  const reply = `${markup}\n\n<script>document.title=1</script>\n\n![cat](cat.png) [run](javascript:void(0))\n\n${">".repeat(5000)} deep`;
  const session = new Transcript().turn(markup, reply).turn("Thanks", "Welcome.");
  await read(app, folder({ [session.path]: session }));
  const unsafe = page.locator("body :is(img, script, a[href^=javascript], .verbatim b, .markdown b)");
  await expect(page.locator(".prompt").first()).toHaveText(markup);
  await expect(page.locator(".reply").first()).toContainText("<script>document.title=1</script>");
  await expect(page.locator(".reply").first()).toContainText("deep");
  await expect(unsafe).toHaveCount(0);

  await app.go("#/overview?days=all");
  await page.getByRole("button", { name: "1 turn" }).first().click();
  await expect(page.getByRole("dialog")).toContainText(markup);
  await expect(unsafe).toHaveCount(0);
});
