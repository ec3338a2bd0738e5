import { readdirSync, readFileSync } from "node:fs";
import { sep } from "node:path";
import { expect } from "vitest";
import * as library from "../src/index.js";
import * as plots from "../src/plot/node.js";
import * as tables from "../src/table/index.js";

export const ROOT = new URL("../", import.meta.url);

/** The manual's pages, by their paths from the project's root. */
export const PAGES = readdirSync(new URL("docs", ROOT), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name.replaceAll(sep, "/")}`)
  .concat("README.md", "CHANGELOG.md");

export const read = (page) => readFileSync(new URL(page, ROOT), "utf8");

export const blocksIn = (page, language) =>
  Array.from(read(page).matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}`, "gms")), ([, code]) => code);

/**
 * Runs a page's examples as one script. A line that ends in a number or a truth value must give it, to the digits
 * shown. `others` stand in for the modules that the page imports besides the library's.
 */
export async function runExamples(page, others = {}) {
  const script = blocksIn(page, "js")
    .join("")
    .replace(/^import (.*) from "(.*)";$/gm, "const $1 = modules['$2'];")
    .replace(/^(.+); \/\/ (-?[\d.]+|true|false)$/gm, "check($1, '$2');");
  const check = (value, shown) =>
    expect(typeof value === "number" ? value.toFixed(shown.split(".")[1]?.length ?? 0) : `${value}`).toBe(shown);
  expect.hasAssertions();
  await new Function("modules", "check", "console", `return (async () => {${script}})();`)(
    { asymbayes: library, "asymbayes/plot": plots, "asymbayes/table": tables, ...others },
    check,
    { log: (value) => value, table() {} },
  );
}
