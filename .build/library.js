// Bundles the library, the cluster and the command line.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { writeNotices } from "./notices.js";
import { embedWorkers } from "./workers.js";

/** What the library itself uses goes inside it, so that a page can load it with no bundler, and Node starts sooner. */
const INSIDE = ["@assemblyscript/loader", "comlink", "crc-32", "fastest-levenshtein", "ml-matrix"];
const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const common = {
  bundle: true,
  minify: true,
  target: "es2022",
  // Its modules, unlike its one CommonJS file, let the unused decompositions drop out.
  alias: { "ml-matrix": "./node_modules/ml-matrix/src/index.js" },
};

await embedWorkers(common);
rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  ...common,
  entryPoints: {
    index: "src/index.ts",
    cluster: "src/cluster/index.ts",
    plot: "src/plot/index.ts",
    cli: "src/cli/main.ts",
  },
  outdir: "dist",
  splitting: true,
  external: [
    "node:*",
    ...Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !INSIDE.includes(name)),
  ],
  format: "esm",
  metafile: true,
});
writeNotices(metafile, "dist/NOTICES.txt");

// `require` gets the very module that `import` does, so there is one kernel and one class of errors.
for (const [name, types] of Object.entries({ index: "index", cluster: "cluster/index", plot: "plot/index" })) {
  writeFileSync(`dist/${name}.cjs`, `module.exports = require("./${name}.js");\n`);
  writeFileSync(`dist/${name}.d.cts`, `export * from "./types/src/${types}.js";\n`);
}
