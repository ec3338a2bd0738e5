import { existsSync } from "node:fs";
import { posix } from "node:path";
import { expect, it } from "vitest";
import * as library from "../src/index.js";
import { PAGES, ROOT, read, runExamples } from "./manual.js";

it("the README's examples give the figures that they show", () => runExamples("README.md"));

const proseOf = (page) => read(page).replace(/^```.*?^```/gms, "");

/** As GitHub names them: a heading that recurs gets a number. */
function anchorsOf(page) {
  const anchors = new Set();
  for (const [, title] of proseOf(page).matchAll(/^#+ (.*)$/gm)) {
    const slug = title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let k = 1; anchors.has(anchor); k++) anchor = `${slug}-${k}`;
    anchors.add(anchor);
  }
  return [...anchors, ...Array.from(read(page).matchAll(/<a id="(.*?)">/g), ([, id]) => id)];
}

it.each(PAGES)("each link in %s leads to a place that the package holds", (page) => {
  const shipped = ["README.md", "LICENSE", ...JSON.parse(read("package.json")).files];
  const anchors = Object.fromEntries(PAGES.map((other) => [other, anchorsOf(other)]));
  const links = Array.from(proseOf(page).matchAll(/\]\((?!https?:)(.*?)\)/g), ([, link]) => link);
  const dead = links.filter((link) => {
    const [path, anchor] = decodeURI(link).split("#");
    const target = path ? posix.join(posix.dirname(page), path) : page;
    const isShipped = shipped.includes(target.split("/")[0]) && existsSync(new URL(target, ROOT));
    return !isShipped || (anchor && !anchors[target].includes(anchor));
  });
  expect(dead).toEqual([]);
});

it("the reference has every name that the library exports; `npm run docs` writes it", () => {
  const reference = read("docs/reference/api/asymbayes.md");
  expect(Object.keys(library).filter((name) => !new RegExp(`^### ${name}\\b`, "m").test(reference))).toEqual([]);
});
