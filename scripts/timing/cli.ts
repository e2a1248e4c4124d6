// Times `debrief scan` beside ccusage's native program.

import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { median, row } from "./report.ts";

export function timeCommandLine(ccusagePrefix: string, folder: string, largest: string, runs: number): void {
  // Called directly, so that the time of its Node.js launcher is not counted against it.
  const ccusage = resolve(
    ccusagePrefix,
    `node_modules/@ccusage/ccusage-${process.platform}-${process.arch}/bin/ccusage`,
  );
  const debrief = resolve("target/release/debrief");
  chmodSync(ccusage, 0o755);
  // An empty home, so that neither program can find any transcripts but these.
  const home = mkdtempSync(join(tmpdir(), "debrief-bench-"));
  symlinkSync(folder, join(home, "projects"));
  const time = (program: string, args: string[], input = ""): { ms: number; output: string } => {
    const start = performance.now();
    const env = { HOME: home, CLAUDE_CONFIG_DIR: home };
    const output = execFileSync(program, args, {
      cwd: home,
      env,
      input,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 28,
    });
    return { ms: performance.now() - start, output };
  };
  try {
    const [theirs, ours]: number[][] = [[], []];
    for (let run = 0; run < runs; run++) {
      const { ms, output } = time(ccusage, ["claude", "daily", "--offline", "--json"]);
      if (!/"totalTokens": *[1-9]/.test(output)) throw new Error(`ccusage found no usage in ${folder}.`);
      theirs.push(ms);
      ours.push(time(debrief, ["scan", "--root", folder, "--all", "--out", "report"]).ms);
    }
    row("ccusage claude daily", median(theirs), "ms");
    row("debrief scan --all", median(ours), `ms, ${(median(ours) / median(theirs)).toFixed(2)} times ccusage`);
    const usual = (args: string[], input?: string): number =>
      median(Array.from({ length: runs }, () => time(debrief, args, input).ms));
    row("debrief words", usual(["words", "--root", folder, "--out", "words"]), "ms");
    const prompt = JSON.stringify({ transcript_path: largest, prompt: "It still does not work." });
    row("debrief hook, on the largest transcript", usual(["hook"], prompt), "ms");
  } finally {
    rmSync(home, { recursive: true });
  }
}
