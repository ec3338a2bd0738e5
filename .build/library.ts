// Bundles the library, the cluster, the pictures, the reader of tables and the command line into dist/.
import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { build } from "rolldown";
import manifest from "../package.json" with { type: "json" };
import { OPTIONS } from "./bundle.js";
import { GENERATED } from "./generated.js";
import { writeNotices } from "./notices.js";
import { writeTypes } from "./types.js";
import { embedWorkers, writeWorker } from "./workers.js";

const ENTRIES = { index: "index", cluster: "cluster/index", plot: "plot/index", table: "table/index" };

const LAYERS = ["threads", "model", "inference", "truth", "simulation", "asymptotics", "consistency", "applications"];

/**
 * The main entry point gets a file for each of its layers. A user's bundler leaves out those that it does not reach,
 * and a page with no bundler makes few requests. A file also takes what its modules import, so the lowest comes first.
 */
const PARTS: Record<string, RegExp> = {
  common: /src.(cached|errors|lazy|limits|options|spelling)\.ts$/,
  "kernel-binary": /generated.binary\.ts$/,
  kernel: /src.kernel.[\w-]+\.ts$/,
  matrix: /node_modules.ml-matrix/,
  "replicate-worker": /generated.replicate-worker\.ts$/,
  ...Object.fromEntries(LAYERS.map((layer) => [layer, new RegExp(`src.${layer}.+\\.ts$`)])),
  background: /src.(background.+|index)\.ts$/,
};

/** Whatever else the source imports is bundled, so that the main entry point imports no package. */
const INSTALLED = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

await embedWorkers();
rmSync("dist", { recursive: true, force: true });
const { output } = await build({
  ...OPTIONS,
  input: {
    ...Object.fromEntries(Object.entries(ENTRIES).map(([name, path]) => [name, `src/${path}.ts`])),
    "plot.node": "src/plot/node.ts",
    cli: "src/cli/main.ts",
  },
  // The command line awaits at its top, which the syntax of the rest lacks.
  checks: { toleratedTransform: false },
  external: [/^node:/, ...INSTALLED],
  output: {
    dir: "dist",
    sourcemap: true,
    minify: false,
    minifyInternalExports: false,
    chunkFileNames: "parts/[name].js",
    codeSplitting: {
      groups: Object.entries(PARTS).map(([name, pattern]) => ({
        name,
        test: (path: string) => pattern.test(relative(".", path)),
      })),
    },
  },
});
chmodSync("dist/cli.js", 0o755);
copyFileSync(`${GENERATED}/kernel.wasm`, "dist/kernel.wasm");
await writeWorker("dist/worker.js");
writeNotices(output, "dist/NOTICES.txt");

// `require` gets the very module that `import` does, so there is one kernel and one class of errors.
for (const name of [...Object.keys(ENTRIES), "plot.node"]) {
  writeFileSync(`dist/${name}.cjs`, `module.exports = require("./${name}.js");\n`);
}
writeTypes(ENTRIES);
