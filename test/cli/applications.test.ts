import { expect, test } from "vitest";
import {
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
