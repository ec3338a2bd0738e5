import { readFileSync } from "node:fs";
import { expect } from "vitest";
import * as library from "../src/index.js";

/** Runs the examples of a page in docs/ as one script. A line that ends in a number must give it, to the digits shown. */
export async function runExamples(name) {
  const page = readFileSync(new URL(`../docs/${name}`, import.meta.url), "utf8");
  const script = Array.from(page.matchAll(/```js\n([^`]*)```/g), ([, code]) => code)
    .join("")
    .replace(/^import (.*) from "asymbayes";$/m, "const $1 = library;")
    .replace(/^(.+); \/\/ (-?[\d.]+)$/gm, "check($1, '$2');");
  const check = (value, shown) => expect(value.toFixed(shown.split(".")[1]?.length ?? 0)).toBe(shown);
  expect.hasAssertions();
  await new Function("library", "check", `return (async () => {${script}})();`)(library, check);
}
