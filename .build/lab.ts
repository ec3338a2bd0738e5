// tsx .build/lab.ts [FOLDER] builds the lab as one page, FOLDER/index.html, which asks for no other file.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type OutputChunk } from "rolldown";
import { OPTIONS } from "./bundle.js";
import { writeNotices } from "./notices.js";

const [folder = "site"] = process.argv.slice(2);

async function bundle(input: string): Promise<OutputChunk> {
  const output = { format: "iife", strict: true, minify: true, comments: false } as const;
  // linkedom tries for `canvas`, and does without.
  return (await build({ ...OPTIONS, input, external: ["canvas"], output, write: false })).output[0];
}

const [page, worker] = await Promise.all(["page", "worker"].map((part) => bundle(`src/lab/${part}/main.ts`)));
const style = ["elements", "page"].map((name) => readFileSync(`src/lab/style/${name}.css`, "utf8")).join("\n");

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

// Workers that start from a blob inherit it.
const POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(page.code)} 'wasm-unsafe-eval'`,
  `style-src ${hashOf(style)}`,
  "worker-src blob:",
  "img-src blob: data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

// In pieces, so that reading it is never one long task for the page.
const pieces = (worker.code.match(/.{1,65536}/gsu) ?? [])
  .map((piece) => JSON.stringify(piece).replaceAll("<", "\\u003c"))
  .map((json) => `<script type="application/json" data-worker>${json}</script>`);

const PARTS: Record<string, string> = {
  head: `<meta http-equiv="Content-Security-Policy" content="${POLICY}" /><style>${style}</style>`,
  scripts: [...pieces, `<script>${page.code}</script>`].join("\n"),
};

mkdirSync(folder, { recursive: true });
const html = readFileSync("src/lab/index.html", "utf8").replace(/<!-- (head|scripts) -->/g, (_, name) => PARTS[name]);
writeFileSync(join(folder, "index.html"), html);
writeNotices([page, worker], join(folder, "NOTICES.txt"));
