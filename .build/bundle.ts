// What all bundles of the library have in common.
import { resolve } from "node:path";
import type { InputOptions } from "rolldown";

export const OPTIONS = {
  // What is bundled must run in a page. What only Node can run is imported.
  platform: "browser",
  resolve: {
    alias: {
      asymbayes: resolve("src/index.ts"),
      // Its modules, unlike its one CommonJS file, let the unused decompositions drop out.
      "ml-matrix": resolve("node_modules/ml-matrix/src/index.js"),
    },
  },
  // esbuild miscompiles ml-matrix's private method when it lowers it for older engines, so none is left to lower.
  transform: {
    target: "es2021",
    assumptions: { setPublicClassFields: true },
    typescript: { removeClassFieldsWithoutInitializer: true },
  },
} satisfies InputOptions;
