// Bundles the library, the cluster, the pictures, the reader of tables and the command line.
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "rolldown";
import { OPTIONS } from "./bundling.js";
import { writeNotices } from "./notices.js";
import { embedWorker } from "./worker.js";

const ENTRIES = { index: "index", cluster: "cluster/index", plot: "plot/index", table: "table/index" };

/** What the library itself uses goes inside it, so that a page can load it with no bundler, and Node starts sooner. */
const INSIDE = ["crc-32", "fastest-levenshtein", "ml-matrix"];
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const outside = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !INSIDE.includes(name));

await embedWorker();
rmSync("dist", { recursive: true, force: true });
const { output } = await build({
  ...OPTIONS,
  input: {
    ...Object.fromEntries(Object.entries(ENTRIES).map(([name, path]) => [name, `src/${path}.ts`])),
    cli: "src/cli/main.ts",
  },
  // The command line awaits at its top, which the syntax of the rest lacks.
  checks: { toleratedTransform: false },
  external: [/^node:/, ...outside],
  output: {
    dir: "dist",
    minify: true,
    comments: false,
    chunkFileNames: ({ name }) => (name === "core" ? "core.js" : "[name]-[hash].js"),
    // All that the entry point reaches.
    codeSplitting: { groups: [{ name: "core", test: (path) => path === resolve("src/index.ts") }] },
  },
});
chmodSync("dist/cli.js", 0o755);
const inputs = Object.assign({}, ...output.map(({ modules }) => modules));
writeNotices({ inputs }, "dist/NOTICES.txt");

// `require` gets the very module that `import` does, so there is one kernel and one class of errors.
for (const [name, path] of Object.entries(ENTRIES)) {
  writeFileSync(`dist/${name}.cjs`, `module.exports = require("./${name}.js");\n`);
  writeFileSync(`dist/${name}.d.cts`, `export * from "./types/src/${path}.js";\n`);
}
