import { readFileSync } from "node:fs";
import { expect } from "vitest";
import * as library from "../src/index.js";
import * as plots from "../src/plot/node.js";

/**
 * Runs the examples of a page in docs/ as one script. A line that ends in a number must give it, to the digits shown.
 * `others` stand in for the modules that the page imports besides the library.
 */
export async function runExamples(name, others = {}) {
  const page = readFileSync(new URL(`../docs/${name}`, import.meta.url), "utf8");
  const script = Array.from(page.matchAll(/```js\n([^`]*)```/g), ([, code]) => code)
    .join("")
    .replace(/^import (.*) from "(.*)";$/gm, "const $1 = modules['$2'];")
    .replace(/^(.+); \/\/ (-?[\d.]+)$/gm, "check($1, '$2');");
  const check = (value, shown) => expect(value.toFixed(shown.split(".")[1]?.length ?? 0)).toBe(shown);
  expect.hasAssertions();
  await new Function("modules", "check", "console", `return (async () => {${script}})();`)(
    { asymbayes: library, "asymbayes/plot": plots, ...others },
    check,
    { log: (value) => value },
  );
}
