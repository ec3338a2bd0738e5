import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evidence, expansion, model, redundancy, sample } from "../../src/index.ts";
import { folder, json, run, save } from "./run.js";

const TEXT = 'y ~ normal(a + b * x * (g == "t"), 1); a ~ normal(0, 2); b ~ normal(0, 2)';
const DESIGN = { x: [1, 2, 4], g: ["t", "c", "t"], z: [0, 1, 1] };
const design = () => save("design.csv", "x,g,z,note\n1,t,0,\n2,c,1,late\n4,t,1,\n");

test("--covariates reads the columns that the model and the truth use from a file", () => {
  const truth = "y ~ normal(x + (z == 1), 1)";
  const found = json(["expansion", "--model", TEXT, "--truth", truth, "--covariates", design(), "--n", "100"]);
  expect(found).toMatchObject({ value: expansion(model(TEXT), { truth, covariates: DESIGN, n: 100 }).value });
});

test("sample writes a data set that another command reads", () => {
  const { stdout } = run(["sample", "--model", TEXT, "--truth", "a=0,b=1", "--covariates", design(), "--n", "30"]);
  const data = sample(model(TEXT), { truth: { a: 0, b: 1 }, covariates: DESIGN, n: 30 });
  expect(json(["evidence", "--model", TEXT], stdout).logEvidence).toBe(evidence(model(TEXT), data).logEvidence);
});

test("a series with a covariate has the same bits on threads and from a checkpoint, and a picture", async () => {
  const text = "y ~ normal(r * lag(y) + b * x, 1); r ~ normal(0, 1); b ~ normal(0, 1)";
  const options = { truth: { r: 0.5, b: 1 }, covariates: "x ~ normal(0, 1)", n: 200, replicates: 6000, workers: 1 };
  const job = ["redundancy", "--model", text, "--truth", "r=0.5,b=1", "--covariates", options.covariates, "--n", "200"];
  const flags = ["--checkpoint", "series", "--workers", "2"];
  json([...job, ...flags, "--replicates", "3000"]);
  const resumed = json([...job, ...flags, "--replicates", "6000", "--plot", "series.svg"]);
  expect(resumed).toEqual(await redundancy(model(text), options));
  expect(readFileSync(join(folder, "series.svg"), "utf8")).toContain("<svg");
});

test("a covariate with no law is bad input, and the message says what to add", () => {
  const { status, stderr } = run([
    "expansion",
    "--model",
    "y ~ normal(b * x, 1); b ~ normal(0, 1)",
    "--truth",
    "b=1",
    "--n",
    "9",
  ]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/no law for the covariate x.*covariates/)]);
});
