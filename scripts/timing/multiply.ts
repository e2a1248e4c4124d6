// Writes copies of real Claude Code transcripts, each under fresh ids and times, so that none is a replay of another.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The last digits of a UUID, and the first of the id of a response, a call or a subagent. */
const ID = /(?<=-[\da-f]{4}-[\da-f]{10})[\da-f]{2}\b|(?<=msg_|toolu_|"agentId":"|agent-)\w\w(?=\w{5})/g;
const MILLISECONDS = /(?<="timestamp":"[^".]{19}\.)\d{3}/g;

const [folder, gigabytes, source] = [process.argv[2], Number(process.argv[3]), process.argv[4]];
const names = readdirSync(source, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".jsonl"));
// One character for each byte, so that damaged text is copied as it is.
const texts = names.map((name) => readFileSync(join(source, name), "latin1"));
const bytes = texts.reduce((sum, text) => sum + text.length, 0);
const copies = Math.round((gigabytes * 1e9) / bytes);
if (!(copies >= 1 && copies <= 256)) throw new Error(`That size needs ${copies} copies, and 1 to 256 can be made.`);

for (let copy = 0; copy < copies; copy++) {
  const fresh = (text: string): string =>
    text.replace(ID, (part) => (((parseInt(part, 16) || 0) + copy) % 256).toString(16).padStart(2, "0"));
  const later = (milliseconds: string): string => String((Number(milliseconds) + copy) % 1000).padStart(3, "0");
  for (const [index, name] of names.entries()) {
    const path = join(folder, `${copy}${fresh(name)}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, fresh(texts[index]).replace(MILLISECONDS, later), "latin1");
  }
}
console.log(`Wrote ${copies * names.length} files and ${((copies * bytes) / 1e9).toFixed(2)} GB to ${folder}`);
