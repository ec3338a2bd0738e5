// node .build/lab.js [FOLDER] builds the lab as one page, FOLDER/index.html, which asks for no other file.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { writeNotices } from "./notices.js";

const [folder = "site"] = process.argv.slice(2);

const { outputFiles, metafile } = await build({
  entryPoints: { page: "src/lab/page/main.ts", style: "src/lab/style/page.css", worker: "src/lab/worker/main.ts" },
  outdir: folder,
  bundle: true,
  minify: true,
  target: "es2022",
  alias: { asymbayes: "./src/index.ts" },
  external: ["canvas"],
  logOverride: { "empty-import-meta": "silent" },
  metafile: true,
  write: false,
});
const [page, style, worker] = outputFiles.map(({ text }) => text);

const hashOf = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

// Workers that start from a blob inherit it.
const POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(page)} 'wasm-unsafe-eval'`,
  `style-src ${hashOf(style)}`,
  "worker-src blob:",
  "img-src blob: data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

// In pieces, so that reading it is never one long task for the page.
const pieces = worker
  .match(/.{1,65536}/gsu)
  .map((piece) => JSON.stringify(piece).replaceAll("<", "\\u003c"))
  .map((json) => `<script type="application/json" data-worker>${json}</script>`);

const PARTS = {
  head: `<meta http-equiv="Content-Security-Policy" content="${POLICY}" /><style>${style}</style>`,
  scripts: [...pieces, `<script>${page}</script>`].join("\n"),
};

mkdirSync(folder, { recursive: true });
const html = readFileSync("src/lab/index.html", "utf8").replace(/<!-- (head|scripts) -->/g, (_, name) => PARTS[name]);
writeFileSync(join(folder, "index.html"), html);
writeNotices(metafile, join(folder, "NOTICES.txt"));
