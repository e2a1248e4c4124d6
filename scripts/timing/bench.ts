// The benchmark behind scripts/bench. Times are medians, with the files already in the system's cache.

import { readFileSync, readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { timeCommandLine } from "./cli.ts";
import { timePage } from "./page.ts";
import { row } from "./report.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "5" },
    only: { type: "string" },
    ccusage: { type: "string", default: "" },
  },
});
const [folder, runs, dist] = [positionals[0], Number(values.runs), process.env.DIST ?? "dist"];

const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".jsonl"));
const sizes = names.map((name) => readFileSync(join(folder, name)).length);
const bytes = sizes.reduce((sum, size) => sum + size, 0);
const largest = join(folder, names[sizes.indexOf(Math.max(...sizes))]);
console.log(`${names.length} transcripts, ${Math.round(bytes / 1e6)} MB; ${runs} runs each`);
console.log(`${availableParallelism()} cores of ${cpus()[0].model}\n`);

if (values.only !== "cli") {
  const kilobytes = (files: string[]): number =>
    files.reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length, 0) / 1000;
  const files = readdirSync(dist);
  row("download before it takes files", kilobytes(files.filter((name) => !name.startsWith("worker"))), "kB gzipped");
  row("download in all", kilobytes(files), "kB gzipped");
  await timePage(dist, folder, runs);
}
if (values.only !== "page") timeCommandLine(values.ccusage, folder, largest, runs);
