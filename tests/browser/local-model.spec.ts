// The local model: off until it is turned on, on this machine only, and off again after an error.

import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { expect, sessions, test } from "./harness/index.ts";
import { serveModel, turnOn } from "./harness/model-server.ts";

const ROWS = '{"text": "and on Windows?", "label": "more"}\n{"text": "ship it", "label": "neutral"}\n';

test("nothing is sent by default, and only this machine is accepted", async ({ app, page, site, folder }) => {
  const foreign: string[] = [];
  page.on("request", (request) => {
    if (!request.url().includes(new URL(site).host)) foreign.push(request.url());
  });
  await app.open("#/settings");
  await app.drop(folder(sessions(2)));
  const setting = page.locator('[data-setting="d1_address"]');
  await setting.locator("input").fill("http://models.example/ask");
  await setting.locator("input").press("Enter");
  await expect(setting).toContainText("Enter an address on this machine");
  expect(foreign).toEqual([]);
});

test("d1 turns neutral turns into requests for more", async ({ app, page, folder }) => {
  const server = await serveModel(() => ({ answer: { choice: "more", confidence: 0.7 } }));
  await app.open();
  await app.drop(folder(sessions(3)));
  await turnOn(app, "d1", `${server.origin}/ask`);
  await expect.poll(() => server.calls.length).toBe(3);
  await expect(page.getByText("Asking d1")).toHaveCount(0);
  expect(Object.keys(server.calls[0]?.body ?? {})).toEqual(["state", "q", "type", "opts"]);
  await app.go("#/overview?days=all");
  const report: unknown = JSON.parse(await app.download(page.locator('[data-export="orch_ux.json"]')));
  expect(report).toMatchObject({ classifier: "d1", overall: { corrections: 3, more_requests: 3 } });
  server.close();
});

const FAULTS: [string, (response: ServerResponse) => unknown][] = [
  ["a redirect", (response) => response.writeHead(307, { Location: "/elsewhere" }).end()],
  ["no answer within 2 s", () => undefined],
  [
    "CORS",
    (response) => {
      response.removeHeader("Access-Control-Allow-Origin");
      response.end("{}");
    },
  ],
];

for (const [cause, fault] of FAULTS) {
  test(`d1 is off after the first error: ${cause}`, async ({ app, page, folder, errors }) => {
    const server = await serveModel((response) => void fault(response));
    await app.open();
    await app.drop(folder(sessions(3)));
    await turnOn(app, "d1", `${server.origin}/ask`);
    await expect(page.getByRole("alert").filter({ hasText: "d1 is off" })).toContainText(cause);
    await app.drop(folder(sessions(1)));
    expect(server.calls.map((call) => call.path)).toEqual(["/ask"]);
    if (cause === "CORS") errors.splice(0);
    server.close();
  });
}

test("a chat model is a further column in Evaluate", async ({ app, page, folder }) => {
  const server = await serveModel(() => ({ choices: [{ message: { content: '{"label": "more"}' } }] }));
  await app.open("#/evaluate");
  await page.setInputFiles('[data-import="Import labels"]', join(folder({ "rows.jsonl": ROWS }), "rows.jsonl"));
  await expect(page.locator(".answer")).toContainText("of 2 dev labels");
  await turnOn(app, "chat", server.origin);
  await app.go("#/evaluate");
  await page.getByRole("button", { name: "Ask the chat model" }).click();
  await expect(page.getByRole("columnheader", { name: "Chat model" })).toContainText("n = 2");
  await expect(page.getByTitle("Chat model: mistakes")).toHaveText("50%");
  expect(server.calls.map((call) => call.path)).toEqual(["/v1/chat/completions", "/v1/chat/completions"]);
  server.close();
});
