// Writes invented transcripts in the proportions of real ones: mostly tool output and progress, and 2% conversation.

import { randomUUID } from "node:crypto";
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Transcript, daysAgo } from "../../tests/browser/harness/transcript.ts";

const FILES_PER_GIGABYTE = 2000;
const TURNS_PER_GIGABYTE = 10_000;
/** One file in this many is a subagent's. */
const WORKER_EVERY = 10;
const DAYS = 180;
const PROJECTS = 40;
/** These three follow the public transcripts. The bytes are those of a call with all that comes with it. */
const BYTES_PER_CALL = 17_000;
const PER_CALL = { thinking: 0.24, remark: 0.37, shellProgress: 0.48, attachment: 0.24, snapshot: 0.17, worker: 0.02 };
const CALLS_PER_WORKER = 14;

const MODELS = ["claude-opus-4-5", "claude-sonnet-4-5", "claude-haiku-4-5"];
const VERBS = ["add", "rename", "cache", "validate", "document", "split", "log", "retry", "sort", "paginate", "remove"];
const KINDS = ["pending", "archived", "duplicate", "nightly", "shared", "expired", "draft", "imported", "failed"];
const THINGS = ["invoices", "sessions", "webhooks", "exports", "avatars", "coupons", "reports", "tokens", "drafts"];
const PLACES = ["checkout", "admin panel", "billing job", "search index", "mobile layout", "public API", "scheduler"];
const PROMPTS: (() => string)[] = [
  () => `Please ${task()}, and then ${task()}.`,
  () => `Next, ${task()}. Keep the change small.`,
  () => `Looks good. Now ${task()}`,
  () => `We need to ${task()} before the release, because ${pick(THINGS)} pile up in the ${pick(PLACES)}.`,
  () => `Why did you ${task()}? Explain that in more detail.`,
  () => `No, that's wrong. I asked you to ${task()}.`,
  () => `It still fails when I ${task()}. Run the tests before you say it is done.`,
];

let seed = 1;
const [folder, gigabytes] = [process.argv[2], Number(process.argv[3])];
if (!(gigabytes > 0)) throw new Error("The size must be a number of gigabytes.");
const CODE = Array.from(
  { length: 20_000 },
  (_, line) => `${line}\t  const ${pick(THINGS)} = await load("${pick(KINDS)}", { limit: ${line % 97} });\n`,
).join("");

const files = Math.ceil(gigabytes * FILES_PER_GIGABYTE);
const left = { bytes: gigabytes * 1e9, turns: Math.ceil(gigabytes * TURNS_PER_GIGABYTE) };
const written = { bytes: 0, turns: 0 };
let parent = { id: "", project: "", start: new Date() };
for (let index = 0; index < files; index++) {
  const isWorker = index % WORKER_EVERY === WORKER_EVERY - 1;
  const share = skewed(1) / (files - index);
  const turns = isWorker ? 1 : Math.max(1, Math.round(left.turns * Math.min(1, share * 1.1)));
  const options = isWorker
    ? { ...parent, agentId: `a${index.toString(16)}` }
    : { project: `project-${Math.floor(random() ** 2 * PROJECTS)}`, start: daysAgo(1 + random() * DAYS) };
  const transcript = new Transcript({ ...options, model: pick(MODELS) });
  for (let turn = 0; turn < turns; turn++) addTurn(transcript, (left.bytes * Math.min(1, share)) / turns);
  parent = { ...options, id: transcript.id };

  const [path, text] = [join(folder, transcript.path), transcript.toString()];
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  utimesSync(path, options.start, options.start);
  for (const [what, amount] of [
    ["bytes", text.length],
    ["turns", isWorker ? 0 : turns],
  ] as const) {
    left[what] -= amount;
    written[what] += amount;
  }
}
console.log(`Wrote ${files} files, ${written.turns} turns and ${(written.bytes / 1e9).toFixed(2)} GB to ${folder}`);

function addTurn(transcript: Transcript, bytes: number): void {
  transcript.prompt(pick(PROMPTS)());
  for (let calls = Math.round(skewed(bytes / BYTES_PER_CALL)); calls > 0; calls--) {
    addBookkeeping(transcript);
    if (random() < PER_CALL.worker) addWorker(transcript);
    else addCall(transcript);
  }
  if (random() < 0.04) return void transcript.interrupt();
  transcript.reply(prose(14));
}

function addCall(transcript: Transcript): void {
  const file_path = `/home/ana/src/${pick(KINDS)}/${pick(THINGS)}.ts`;
  const [name, input] = pick<[string, object]>([
    ["Read", { file_path }],
    ["Edit", { file_path, old_string: code(900), new_string: code(1300) }],
    ["Bash", { command: `npm test -- ${pick(THINGS)}`, description: task() }],
    ["Grep", { pattern: pick(THINGS), path: "src" }],
  ]);
  const lead = [];
  if (random() < PER_CALL.thinking) lead.push({ type: "thinking", thinking: prose(14), signature: code(1200) });
  if (random() < PER_CALL.remark) lead.push({ type: "text", text: `Next I will ${task()}.` });
  const output = code(3600);
  const toolUseResult = { stdout: output, stderr: "", interrupted: false, isImage: false };
  transcript.tool(name, input, output, { isError: random() < 0.04, toolUseResult, lead }).wait(-30);
}

/** Its own records reach the parent's file as progress. */
function addWorker(transcript: Transcript): void {
  const [agentId, prompt, report] = [randomUUID(), prose(18), prose(40)];
  const worker = new Transcript({ agentId });
  for (let calls = Math.round(skewed(CALLS_PER_WORKER)); calls > 0; calls--) addCall(worker);
  for (const line of worker.toString().split("\n").filter(Boolean)) {
    const { type, message, uuid, timestamp } = JSON.parse(line) as Record<string, unknown>;
    const data = { type: "agent_progress", message: { type, message, uuid, timestamp }, prompt, agentId };
    transcript.record("progress", { data }).wait(-19);
  }
  const toolUseResult = { status: "completed", agentId, prompt, content: [{ type: "text", text: report }] };
  transcript.tool("Task", { description: task(), prompt }, report, { toolUseResult });
}

function addBookkeeping(transcript: Transcript): void {
  const add = (type: string, fields: object): unknown => transcript.record(type, fields).wait(-19);
  const call = { toolUseID: randomUUID(), parentToolUseID: randomUUID() };
  const hook = { hookEvent: "PostToolUse", hookName: "PostToolUse:Edit", command: "callback" };
  add("progress", { data: { type: "hook_progress", ...hook }, ...call });
  if (random() < PER_CALL.shellProgress)
    add("progress", { data: { type: "bash_progress", output: "", fullOutput: code(900), totalLines: 0 }, ...call });
  if (random() < PER_CALL.attachment)
    add("attachment", { attachment: { type: "hook_success", ...hook, stdout: code(1700) } });
  if (random() < PER_CALL.snapshot) {
    const backups = THINGS.map((name) => [`src/${name}.ts`, { backupFileName: randomUUID(), version: 1 }] as const);
    add("file-history-snapshot", { snapshot: { trackedFileBackups: Object.fromEntries(backups) } });
  }
}

function prose(meanSentences: number): string {
  return Array.from({ length: 1 + skewed(meanSentences) }, () => `I had to ${task()}.`).join(" ");
}

function task(): string {
  return `${pick(VERBS)} the ${pick(KINDS)} ${pick(THINGS)} in the ${pick(PLACES)}`;
}

function code(meanLength: number): string {
  const start = Math.floor((random() * CODE.length) / 2);
  return CODE.slice(start, start + skewed(meanLength));
}

/** Many small and a few large. */
function skewed(mean: number): number {
  return -Math.log(random()) * mean;
}

function pick<T>(choices: T[]): T {
  return choices[Math.floor(random() * choices.length)];
}

/** Seeded, so that every folder of one size has the same shape. Between 0 and 1, exclusive. */
function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}
