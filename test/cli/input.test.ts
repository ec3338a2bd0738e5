import { expect, test } from "vitest";
import { model } from "../../src/index.js";
import { parseSizes } from "../../src/text/numbers.js";
import { parseTheta } from "../../src/text/theta.js";
import { run } from "./run.js";

const refusal = expect.objectContaining({ code: "OPTION" });

test.each([
  ["100", [100]],
  ["10, 1e3,5", [10, 1000, 5]],
  ["10..1e4", [10, 100, 1000, 10_000]],
  ["3..500,7", [3, 30, 300, 500, 7]],
  ["5..5", [5]],
])("the sizes %s are read", (text, sizes) => {
  expect(parseSizes(text, "--n")).toEqual(sizes);
});

test.each(["", "10,", "10,000", "ten", "0..10", "100..10", "1..", "1..10..100", "1..1e999"])(
  "%j is no list of sizes",
  (text) => {
    expect(() => parseSizes(text, "--n")).toThrow(refusal);
  },
);

const PAIR = model("x ~ normal(__proto__, s); __proto__ ~ normal(0, 1); s ~ gamma(1, 1)");
const DIE = model("x ~ categorical(p); p ~ dirichlet(3, 1)");
const entriesOf = (text, model) => Object.entries(parseTheta(text, "--truth", { model })).sort();

test.each(["__proto__=-1,s=2", " s = 2 , __proto__ = -1e0", "-1,2", "[-1, 2]"])("%j gives two values", (text) => {
  expect(entriesOf(text, PAIR)).toEqual([
    ["__proto__", -1],
    ["s", 2],
  ]);
});

test.each(["p=[0.2,0.3,0.5]", "p=0.2,0.3,0.5", "[0.2, 0.3, 0.5]", ".2,.3,.5"])("%j gives a list", (text) => {
  expect(entriesOf(text, DIE)).toEqual([["p", [0.2, 0.3, 0.5]]]);
});

test.each(["", "1", "1,2,3", "s=", "s=1,s=2", "s=1=2", "s=one", "s:1"])("%j gives no values", (text) => {
  expect(() => entriesOf(text, PAIR)).toThrow(refusal);
});

const COIN = ["--model", "x ~ bernoulli(p); p ~ beta(1, 1)"];

test.each([
  [["evidence", ...COIN, ...COIN], /given twice/],
  [["expansion", ...COIN, "--truth", "0.3", "--n", "10", "--n", "20"], /given twice/],
  [["bayes-portfolio", ...COIN, "--truth", "0.6", "--n", "5", "history.csv"], /either a file of history or --n/],
  [["posterior", ...COIN, "--quantiles", "0.5,95"], /--quantiles\[1\] must be a number between 0 and 1/],
])("no input is dropped or misnamed (%#)", (args, message) => {
  expect(run(args, "1\n0\n")).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});

test("the expansion of a model of thousands of symbols has its table", () => {
  const die = ["--model", "x ~ categorical(p); p ~ dirichlet(2000, 1)", "--csv"];
  const { stdout } = run(["expansion", ...die, "--truth", `${Array(2000).fill(0.0005)}`, "--n", "1e9"]);
  expect(stdout).toContain("theta.p[1999],0.0005");
});
