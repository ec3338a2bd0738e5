import { expect, test } from "vitest";
import { model } from "../../src/index.js";
import { parseSizes } from "../../src/text/numbers.js";
import { parseTheta } from "../../src/text/theta.js";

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

test.each(["", "10,", "ten", "0..10", "100..10", "1..", "1..10..100", "1..1e999"])("%j is no list of sizes", (text) => {
  expect(() => parseSizes(text, "--n")).toThrow(refusal);
});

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
