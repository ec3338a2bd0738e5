import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { model, redundancyCurve, redundancyProfile, testDesign } from "../../src/index.js";
import { plotRedundancy, svgText, withAsymptotes } from "../../src/plot/node.js";
import { CLI, folder, json, run, save, start } from "./run.js";

const COIN = "x ~ bernoulli(p); p ~ beta(1, 1)";
const CURVE = ["redundancy", "--model", COIN, "--truth", "0.3", "--n", "10,100"];
const read = (name) => readFileSync(join(folder, name), "utf8");

test("--plot replaces a file with the library's picture, and leaves the table as it is", async () => {
  const { stdout } = run([...CURVE, "--plot", save("curve.svg", "old"), "--plot-width", "400"]);
  const curve = await redundancyCurve(model(COIN), { truth: { p: 0.3 }, sizes: [10, 100] });
  expect(read("curve.svg")).toBe(
    svgText(plotRedundancy(withAsymptotes(model(COIN), curve, { truth: { p: 0.3 } }), { width: 400 })),
  );
  expect(stdout).toBe(run(CURVE).stdout);
});

test.each([
  ["concentration --truth 0.3 --parameter p --epsilon 0.2 --n 100,200 --replicates 50", "Fu–Kass slope"],
  ["posterior-normality --truth 0.3 --n 1e3,1e4 --replicates 50", "slope of 1/√n"],
  ["bayes-test --null 0.1 --alpha 0.1", "rejects at n = 2"],
  ["bayes-test --null 0.1 --alpha 0.1 --path 4", "rejects by n = 4 (no look since 0)"],
  ["bayes-factor-design --null 0.5 --design 0.7 --threshold 3 --n 10,100", "for the null"],
  ["bayes-factor-design --null 0.5 --design 0.7 --threshold 3 --n 40 --from 5", "a factor of 3"],
  ["code-length", "empirical entropy"],
  ["bayes-portfolio --payoff 2*x", "optimal portfolio"],
])("%s has its picture", (line, words) => {
  const called = run([...line.split(" "), "--model", COIN, "--plot", "each.svg"], "x\n1\n1\n0\n1\n");
  expect(called).toMatchObject({ status: 0, stderr: "" });
  expect(read("each.svg")).toContain(words);
});

test.each([
  [["expansion", ...CURVE.slice(1, -1), "9", "--plot", "a.svg"], /expansion has no picture.* posterior, .*test-design/],
  [[...CURVE, "--plot", "data.csv"], /ends in \.svg/],
  [[...CURVE, "--plot", "missing/a.svg"], /Cannot write/],
  [[...CURVE, "--plot", "a.svg", "--plot-width", "5"], /--plot-width must be/],
  [[...CURVE, "--plot-height", "500"], /needs --plot/],
])("a picture that cannot be made is refused before any work: %#", (args, message) => {
  expect(run(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("a picture that fails leaves the table, and no file", () => {
  const args = ["code-length", "--model", COIN, "--counts", "k", "--plot", "none.svg"];
  const { status, stdout, stderr } = run(args, "x,k\n1,5\n0,7\n");
  expect([status, existsSync(join(folder, "none.svg"))]).toEqual([2, false]);
  expect(stdout).toContain("code length");
  expect(stderr).toMatch(/^error: --plot: Rows with counts/);
});

test("a closed pipe does not cost the picture", async () => {
  const child = start([...CURVE, "--plot", "piped.svg"]);
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(read("piped.svg")).toContain("</svg>");
});

test("the command line loads Plot only when it draws", () => {
  const seen = new Map();
  (function follow(path) {
    seen.set(path, readFileSync(path, "utf8"));
    for (const [, name] of seen.get(path).matchAll(/(?:from|import)\s*"(\.[^"]+)"/g)) {
      if (!seen.has(join(path, "..", name))) follow(join(path, "..", name));
    }
  })(CLI);
  expect(seen.size).toBeGreaterThan(1);
  expect([...seen.values()].join()).not.toMatch(/@observablehq|linkedom/);
});

test("several sizes of test-design, and several priors over a range of truths, are arrays of results", async () => {
  const designs = await Promise.all([10, 100].map((n) => testDesign(model(COIN), { null: { p: 0.5 }, n })));
  expect(json(["test-design", "--model", COIN, "--null", "0.5", "--n", "10..100"])).toEqual(designs);

  const texts = [COIN, "x ~ bernoulli(p); p ~ beta(2, 3)"];
  const truths = Array.from({ length: 25 }, (_, k) => ({ p: (2 + 4 * k) / 100 }));
  const profiles = await Promise.all(texts.map((text) => redundancyProfile(model(text), { truths, n: 10 })));
  const flags = [...texts.flatMap((text) => ["--model", text]), "--truths", "p=0.02..0.98", "--n", "10"];
  expect(json(["redundancy-profile", ...flags])).toEqual(profiles);
});
