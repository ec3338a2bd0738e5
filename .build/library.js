// Bundles the library and the command line. Dependencies stay outside, for the user's installer and bundler to share.
import { rmSync } from "node:fs";
import { build } from "esbuild";
import { embedWorkers } from "./workers.js";

await embedWorkers();
rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: { index: "src/index.ts", cli: "src/cli/main.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  packages: "external",
  format: "esm",
  target: "es2022",
});
