// What all bundles of the library have in common.
import { resolve } from "node:path";
import { asOneFunction, WITHIN } from "./core.js";
import { trim } from "./trim.js";

/** Puts other code in the place of the generated modules. */
const replacing = {
  name: "replacing",
  resolveId: {
    filter: { id: /\/generated\/(?!jobs|results)/ },
    handler(path) {
      const name = path.match(/([\w-]+)\.js$/)[1];
      return `\0generated/${name}`;
    },
  },
  load: { filter: { id: /^\0generated/ }, handler: (id) => WITHIN[id.split("/")[1]] },
};

export const OPTIONS = {
  platform: "neutral",
  tsconfig: false,
  plugins: [trim, replacing, asOneFunction],
  resolve: {
    mainFields: ["module", "main"],
    // Its modules, unlike its one CommonJS file, let the unused decompositions drop out.
    alias: { "ml-matrix": resolve("node_modules/ml-matrix/src/index.js") },
  },
  // Syntax that every bundler leaves as it is, so that none adds helpers outside the function of core.js.
  transform: {
    target: "es2020",
    assumptions: { setPublicClassFields: true },
    typescript: { removeClassFieldsWithoutInitializer: true },
  },
};
