// `asymbayes/plot` as it is built, in Node and in Chromium.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launch } from "./browser.js";

const DRAW = `plotRedundancy([10, 1e9].map((n) => ({ n, value: Math.log10(n), standardError: 0.5, expansion: 1 })))`;
const PICTURES = new URL("../../docs/pictures/", import.meta.url);

const inNode = (...args) => execFileSync(process.execPath, args, { encoding: "utf8" });
const IMPORT = 'import { plotRedundancy, svgText } from "asymbayes/plot";';
const PRINT = `process.stdout.write(svgText(${DRAW}))`;

let browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

test("import, require and a page's bundle without linkedom draw the same picture", async () => {
  const expected = inNode("--input-type=module", "-e", IMPORT + PRINT);
  expect(inNode("-e", `const { plotRedundancy, svgText } = require("asymbayes/plot"); ${PRINT}`)).toBe(expected);

  const stdin = { contents: `${IMPORT} globalThis.drawn = svgText(${DRAW});`, resolveDir: process.cwd() };
  const { outputFiles, metafile } = await build({ stdin, bundle: true, write: false, metafile: true, format: "esm" });
  expect(Object.keys(metafile.inputs).filter((path) => path.includes("linkedom"))).toEqual([]);
  const tab = await browser.newPage();
  await tab.addScriptTag({ content: outputFiles[0].text, type: "module" });
  const drawn = await (await tab.waitForFunction(() => globalThis.drawn)).jsonValue();
  // Plot moves lines by half a pixel where it finds a screen of low density.
  const shapeOf = (svg) => svg.replace(/ transform="[^"]*"/g, "");
  expect(shapeOf(drawn)).toBe(shapeOf(expected));
});

test.each(readdirSync(PICTURES))("%s opens by itself in light and dark, with all its text inside", async (name) => {
  const tab = await browser.newPage();
  await tab.goto(`data:image/svg+xml;base64,${readFileSync(new URL(name, PICTURES), "base64")}`);
  const look = () => {
    const svg = document.documentElement;
    const { width, height } = svg.getBoundingClientRect();
    const outside = Array.from(svg.querySelectorAll("text")).filter((text) => {
      const { left, top, right, bottom } = text.getBoundingClientRect();
      return left < 0 || top < 0 || right > width || bottom > height;
    });
    const color = getComputedStyle(svg.querySelector("text")).fill;
    return { broken: document.querySelector("parsererror"), outside: outside.map((text) => text.textContent), color };
  };
  expect(await tab.evaluate(look)).toEqual({ broken: null, outside: [], color: "rgb(27, 31, 36)" });
  await tab.emulateMedia({ colorScheme: "dark" });
  expect((await tab.evaluate(look)).color).toBe("rgb(230, 237, 243)");
});
