// Trunk's last step: shrinks the styles and script, pins the worker's files, and lets the boot script past the CSP.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, parse, sep } from "node:path";
import { transformSync } from "esbuild";

/** Later files build on these. */
const FIRST_STYLES = ["tokens.css", "base.css"];

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("This script is run by trunk: use scripts/build.");
const staged = (name: string): string => join(staging, name);

for (const glue of readdirSync(staging).filter((name) => /^app.*\.js$/.test(name))) {
  writeFileSync(staged(glue), transformSync(readFileSync(staged(glue), "utf8"), { minify: true }).code);
}

const assets = [
  `<link rel="stylesheet" href="${writeHashed("style.css", bundleStyles())}" />`,
  pinned("worker-js", "worker.js"),
  pinned("worker-wasm", "worker_bg.wasm"),
];
const page = readFileSync(staged("index.html"), "utf8");
const boot = /<script type="module">(.*?)<\/script>/s.exec(page)?.[1];
if (!boot) throw new Error("The page has no boot script.");
writeFileSync(
  staged("index.html"),
  page.replace("<!-- BUILT_ASSETS -->", assets.join("\n    ")).replace("BOOT_SCRIPT_HASH", `'${integrity(boot)}'`),
);

/** The first styles, then the rest of style/, then its folders, each by name. */
function bundleStyles(): string {
  const rank = (name: string): number =>
    FIRST_STYLES.includes(name) ? FIRST_STYLES.indexOf(name) : FIRST_STYLES.length + name.split(sep).length;
  const names = readdirSync("style", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".css"));
  names.sort().sort((a, b) => rank(a) - rank(b));
  const minified = (name: string): string =>
    transformSync(readFileSync(join("style", name), "utf8"), {
      loader: "css",
      minify: true,
      sourcefile: name,
      logLevel: "warning",
    }).code;
  return names.map(minified).join("");
}

/** Trunk does not hash a worker's names, so a new page could otherwise meet an old worker in a cache. */
function pinned(id: string, name: string): string {
  const content = readFileSync(staged(name));
  rmSync(staged(name));
  return `<meta id="${id}" name="${id}" content="${writeHashed(name, content)}" data-integrity="${integrity(content)}" />`;
}

function writeHashed(plainName: string, content: string | Buffer): string {
  const { name, ext } = parse(plainName);
  const hashedName = `${name}-${createHash("sha256").update(content).digest("hex").slice(0, 16)}${ext}`;
  writeFileSync(staged(hashedName), content);
  return hashedName;
}

function integrity(content: string | Buffer): string {
  return `sha256-${createHash("sha256").update(content).digest("base64")}`;
}
