// Bundles each worker into a string, since a worker's URL survives neither every bundler nor a change of origin.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";

const WORKERS = { simulation: "src/simulation/worker.ts", background: "src/background/worker.ts" };

/** A worker is sent the compiled kernel and starts no workers, so it needs no copy of either. */
const withoutEmbedded = {
  name: "without-embedded",
  setup(bundler) {
    bundler.onResolve({ filter: /\/generated\// }, () => ({ path: "nothing", namespace: "embedded" }));
    bundler.onLoad({ filter: /^/, namespace: "embedded" }, () => ({
      contents: 'export const KERNEL_HEX = "", SOURCE = "";',
    }));
  },
};

export async function embedWorkers(options) {
  for (const [name, entry] of Object.entries(WORKERS)) {
    const { outputFiles } = await build({
      ...options,
      entryPoints: [entry],
      write: false,
      plugins: [withoutEmbedded],
    });
    const source = JSON.stringify(outputFiles[0].text);
    writeFileSync(`src/kernel/generated/${name}-worker.ts`, `export const SOURCE: string = ${source};\n`);
  }
}
