// Makes the library one function that knows its own text. A worker runs that text, so nothing is shipped twice, and
// no bundler has to find a worker's file. The kernel is the function's argument: a worker is sent it compiled.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { RUNTIME_MODULE_ID } from "rolldown";
import { minifySync } from "rolldown/utils";
import { innerNames } from "./inner-names.js";

/** What the generated modules become within the function. */
export const WITHIN = {
  binary: "export const KERNEL_TEXT = __kernel;",
  worker: `
    // A bundler that keeps names passes each function through a helper, which lies outside the text.
    const helper = /([\\w$]+)\\(\\(\\)/.exec(() => ({ named: () => 0 }))?.[1] ?? "_";
    export const SOURCE = \`"use strict";var \${helper}=f=>f;(\${__library})()\`;`,
};

/** Without a kernel, the function is running on a worker. */
const SERVING = 'import { serveTasks } from "./background/serve.js"; if (!__kernel) serveTasks();';

export const asOneFunction = {
  name: "as-one-function",
  transform: { filter: { id: resolve("src/index.ts") }, handler: (code) => code + SERVING },
  renderChunk(code, { name, imports }, _, { chunks }) {
    if (name !== "core") return null;
    // All that it imports is the bundler's own helpers, which are kept in a chunk apart.
    const helpers = imports.map((file) => chunks[file].modules[RUNTIME_MODULE_ID].code);
    const [kernel] = readFileSync("src/kernel/generated/binary.ts", "utf8").match(/".*"/);
    const [exports, list] = code.match(/^export \{(.*)\};$/m);
    const names = new Set(list.split(",").map((entry) => entry.trim().split(" ")[0]));
    const body = [...helpers, code.replace(/^(import|export) .*;$/gm, ""), `return [${[...names]}];`].join("\n");
    return `const [${[...names]}] = (function __library(__kernel) {\n${body}\n})(${kernel});\n${exports}`;
  },
  generateBundle(_, { "core.js": core, ...others }) {
    if (!core) return;
    const outside = Object.values(others).map(({ code }) => code);
    const written = Object.values(core.modules).map(({ code }) => `{${code}}`);
    const names = innerNames(core.moduleIds, written.join("\n"), outside.join("\n"));
    writeFileSync("src/kernel/generated/inner-names.json", JSON.stringify(names));
    const mangleProps = { include: new RegExp(`^(${names.join("|")})$`) };
    // In ASCII, an engine holds the text in half the memory and reads it sooner.
    core.code = minifySync("core.js", core.code, { module: true, mangleProps }).code.replace(
      /[\u0080-\uffff]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  },
};
