import { expect, test } from "vitest";
import {
  bayesFactorDesign,
  bayesTest,
  codeLength,
  model,
  predictiveLoss,
  predictiveRisk,
  sampleSize,
  testDesign,
} from "../../src/index.js";
import { json, onRows, run } from "./run.js";

const TEXT = "x ~ poisson(rate); rate ~ gamma(2, 1)";
const [m, MODEL] = [model(TEXT), ["--model", TEXT]];
const [DATA, CSV] = [[3, 0, 5, 4], "x\n3\n0\n5\n4\n"];
const NULL = { null: { rate: 1 } };

test("bayes-test is the library's result, and its path a table", () => {
  const args = ["bayes-test", ...MODEL, "--null", "rate=1", "--alpha", "0.1"];
  expect(json(args, CSV)).toEqual(onRows(4, bayesTest(m, DATA, { ...NULL, alpha: 0.1 })));
  const { path } = bayesTest(m, DATA, { ...NULL, path: [2, 4] });
  const rows = run([...args, "--path", "2,4", "--csv"], CSV)
    .stdout.trim()
    .split("\n");
  expect(rows.slice(1).map((row) => Number(row.split(",")[2]))).toEqual([...path.anytimePValue]);
});

test("test-design and sample-size are the library's results", async () => {
  const given = [...MODEL, "--null", "1"];
  expect(json(["test-design", ...given, "--n", "50"])).toEqual(await testDesign(m, { ...NULL, n: 50 }));
  expect(json(["sample-size", ...given, "--power", "0.8"])).toEqual(await sampleSize(m, { ...NULL, power: 0.8 }));
});

test("bayes-factor-design and sample-size take a design as values or as statements", async () => {
  const [given, options] = [[...MODEL, "--null", "1", "--threshold", "5"], { ...NULL, threshold: 5 }];
  const design = "rate ~ gamma(20, 10)";
  expect(json(["bayes-factor-design", ...given, "--design", design, "--n", "9"])).toEqual(
    await bayesFactorDesign(m, { ...options, design, n: 9 }),
  );
  const size = await sampleSize(m, { ...options, design: { rate: 2 }, power: 0.8 });
  for (const flag of ["--design", "--truth"])
    expect(json(["sample-size", ...given, flag, "rate=2", "--power", "0.8"])).toEqual(size);
  expect(run(["sample-size", ...MODEL, "--null", "1", "--truth", "2", "--power", "0.8"]).stdout).toContain("rejects");
  const looks = run([
    "bayes-factor-design",
    ...given,
    "--design",
    "2",
    "--n",
    "9",
    "--from",
    "7",
    "--show",
    "stopping",
    "--csv",
  ]);
  expect(looks.stdout.split("\n").map((row) => row.split(",")[0])).toEqual(["n", "7", "8", "9", ""]);
});

test("the tables of a test say which question they answer", () => {
  const coin = ["--model", "x ~ bernoulli(p); p ~ beta(1, 1)"];
  const lindley = run(["bayes-test", ...coin, "--null", "0.5", "--counts", "k"], "x,k\n0,4890\n1,5110\n").stdout;
  expect(lindley).toMatch(/Bayes factor for the null +7\.09/);
  expect(lindley).toMatch(/test of level 0.05 at this fixed n +rejects.*although the Bayes factor favours it/s);
  const heads = `x\n${"1\n".repeat(12)}`;
  const path = (looks) => run(["bayes-test", ...coin, "--null", "0.5", "--path", looks], heads).stdout;
  expect(path("all")).toMatch(/is at n = 8\.\n/);
  expect(path("4,12")).toMatch(/is at n = 12\. Some rows before it were skipped/);
  const tTest = ["--model", "x ~ normal(d * s, s); d ~ cauchy(0, 1); s ~ log_flat()", "--null", "d=0"];
  expect(run(["bayes-test", ...tTest, "--path", "all"], "x\n1\n1\n-2\n").stdout).toMatch(/infinite at n = 2.*ties/);
  const sides = run(["bayes-factor", ...coin, "--parameter", "p", "--lower", "0.5"], heads).stdout;
  expect(sides).toMatch(/for p ≥ 0.5 against p < 0.5 +8191.*bayes-test --null p=0.5/s);
});

test("predictive-risk and predictive-loss are the library's results", async () => {
  const risk = await predictiveRisk(m, { truth: { rate: 2 }, n: 5, replicates: 64 });
  expect(json(["predictive-risk", ...MODEL, "--truth", "2", "--n", "5", "--replicates", "64"])).toEqual(risk);
  expect(json(["predictive-loss", ...MODEL, "--path", "auto"], CSV)).toEqual(
    onRows(4, predictiveLoss(m, DATA, { path: true })),
  );
});

test("code-length takes a model, and refuses the flags of the other kind of input", () => {
  expect(json(["code-length", ...MODEL], CSV)).toEqual(onRows(4, codeLength(m, DATA)));
  expect(run(["code-length", ...MODEL, "--order", "1"], CSV).status).toBe(2);
  expect(run(["code-length", "--counts", "x"], CSV).status).toBe(2);
});
