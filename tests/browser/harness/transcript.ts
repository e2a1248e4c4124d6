// Writes invented Claude Code transcripts.

import { randomUUID } from "node:crypto";

const SECONDS_PER_RECORD = 20;

interface Options {
  id?: string;
  project?: string;
  model?: string;
  start?: Date;
  /** Makes it a subagent's transcript. `id` is then its parent's. */
  agentId?: string;
}

interface CallOptions {
  isError?: boolean;
  /** The structured copy of the result that Claude Code keeps beside it. */
  toolUseResult?: unknown;
  /** The blocks that come before the call in its response. */
  lead?: object[];
}

/** Each method appends records and returns the transcript: `new Transcript().turn("Fix it", "Done.")`. */
export class Transcript {
  private static made = 0;
  readonly id: string;
  private readonly lines: string[] = [];
  private parent: string | null = null;
  private time: number;

  constructor(private readonly options: Options = {}) {
    this.id = options.id ?? randomUUID();
    // The same words in the same millisecond would be read as one session's copy of another.
    this.time = (options.start ?? daysAgo(1)).getTime() + Transcript.made++;
  }

  /** Where Claude Code would keep it, inside `projects`. */
  get path(): string {
    const { agentId } = this.options;
    const stem = `${this.cwd.replaceAll("/", "-")}/${this.id}`;
    return agentId ? `${stem}/subagents/agent-${agentId}.jsonl` : `${stem}.jsonl`;
  }

  private get cwd(): string {
    return `/home/ana/${this.options.project ?? "shop"}`;
  }

  turn(prompt: string, reply: string): this {
    return this.prompt(prompt).reply(reply);
  }

  prompt(text: string): this {
    return this.record("user", { message: { role: "user", content: text } });
  }

  reply(text: string): this {
    return this.response([{ type: "text", text }], "end_turn");
  }

  /** A tool call and its result. */
  tool(name: string, input: object, output = "ok", more: CallOptions = {}): this {
    const id = `toolu_${randomUUID()}`;
    const result = { type: "tool_result", tool_use_id: id, content: output, is_error: more.isError ?? false };
    this.response([...(more.lead ?? []), { type: "tool_use", id, name, input }], "tool_use");
    return this.record("user", { message: { role: "user", content: [result] }, toolUseResult: more.toolUseResult });
  }

  interrupt(): this {
    const content = [{ type: "text", text: "[Request interrupted by user]" }];
    return this.record("user", { message: { role: "user", content } });
  }

  wait(seconds: number): this {
    this.time += seconds * 1000;
    return this;
  }

  /** Any record, with the fields that all of them share. */
  record(type: string, fields: object): this {
    const { agentId } = this.options;
    const uuid = randomUUID();
    const head = { parentUuid: this.parent, isSidechain: Boolean(agentId), userType: "external", cwd: this.cwd };
    const session = { sessionId: this.id, version: "2.1.200", gitBranch: "main", agentId };
    const timestamp = new Date(this.time).toISOString();
    this.lines.push(JSON.stringify({ ...head, ...session, type, ...fields, uuid, timestamp }));
    this.parent = uuid;
    return this.wait(SECONDS_PER_RECORD);
  }

  toString(): string {
    return this.lines.map((line) => `${line}\n`).join("");
  }

  /** A record for each block. */
  private response(blocks: object[], stopReason: string): this {
    const usage = {
      input_tokens: 12,
      cache_creation_input_tokens: 400,
      cache_read_input_tokens: 9000,
      cache_creation: { ephemeral_5m_input_tokens: 400, ephemeral_1h_input_tokens: 0 },
      output_tokens: 80,
      service_tier: "standard",
    };
    const model = this.options.model ?? "claude-sonnet-4-5";
    const id = randomUUID();
    for (const block of blocks) {
      const head = { model, id: `msg_${id}`, type: "message", role: "assistant" };
      const message = { ...head, content: [block], stop_reason: stopReason, stop_sequence: null, usage };
      this.record("assistant", { message, requestId: `req_${id}` });
    }
    return this;
  }
}

export function daysAgo(days: number): Date {
  return new Date(Date.now() - days * 24 * 60 * 60 * 1000);
}

/** `count` sessions of one project, by path. Each has three turns, and the first of them is corrected. */
export function sessions(count: number, options: Options = {}): Record<string, Transcript> {
  const session = (index: number): Transcript =>
    new Transcript(options)
      .prompt(`Add a discount field to order form ${String(index)}`)
      .tool("Edit", { file_path: "/home/ana/shop/order.ts", old_string: "total", new_string: "total - discount" })
      .reply("I added the field and subtracted it from the total.")
      .turn("No, that's wrong. I told you the discount is a percentage.", "You're right. It is a percentage now.")
      .turn("Now add a test for it", "The test is in place and passes.");
  return Object.fromEntries(Array.from({ length: count }, (_, index) => session(index)).map((one) => [one.path, one]));
}
