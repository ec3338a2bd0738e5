// --set, with one value and with a range, and the rest of compare's flags.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { parseRange } from "../../src/text/numbers.js";
import { folder, json, run } from "./run.js";

const SHIFT = ["--model", "y ~ normal(mu, s); mu ~ normal(0, r); r = 1; s = 1"];
const NULL = ["--model", "y ~ normal(mu, 1); mu ~ normal(0, 1e-9)"];
const ROW = "y\n2\n";
/** Of that row, which is normal with the variance r² + s². */
const logEvidence = (r, s = 1) => -Math.log(2 * Math.PI * (r * r + s * s)) / 2 - 2 / (r * r + s * s);
const rowsOf = (args, input = ROW) =>
  Papa.parse<Record<string, string>>(run([...args, "--csv"], input).stdout.trim(), { header: true }).data;
const picture = () => readFileSync(join(folder, "range.svg"), "utf8");

test.each([[["--set", "r=3,s=2"]], [["--set", "r = 3", "--set", "s=2"]]])("%j replaces definitions", (flags) => {
  expect(json(["evidence", ...SHIFT, ...flags], ROW).logEvidence).toBeCloseTo(logEvidence(3, 2), 9);
});

test("a checkpoint's job has the value in its model's text", () => {
  const model = "x ~ cauchy(mu, 1); mu ~ normal(0, r); r = 1";
  const job = ["redundancy", "--model", model, "--truth", "0", "--n", "5", "--replicates", "64", "--workers", "1"];
  expect(run([...job, "--set", "r=2", "--checkpoint", "job"]).status).toBe(0);
  expect(run(["checkpoint", "job"]).stdout).toMatch(/r = 2' --truth/);
  expect(run([...job, "--set", "r=3", "--checkpoint", "job"]).stderr).toMatch(/differs in --model\./);
});

test("a range of a scale has equal ratios, and any other equal steps", () => {
  expect(parseRange("0.01..100", "r").filter((_, k) => k % 6 === 0)).toEqual([0.01, 0.1, 1, 10, 100]);
  expect(parseRange("-1..1", "r").filter((_, k) => k % 6 === 0)).toEqual([-1, -0.5, 0, 0.5, 1]);
});

test("evidence over a range has a row for each value, and a picture", () => {
  const rows = rowsOf(["evidence", ...SHIFT, "--set", "r=0.05..2,s=3", "--plot", "range.svg"]);
  expect([rows.length, rows[0].r, rows[24].r]).toEqual([25, "0.05", "2"]);
  for (const row of rows) expect(+row["log evidence"]).toBeCloseTo(logEvidence(+row.r, 3), 9);
  expect(picture()).toContain("The log evidence, over r");
});

test("Bayes factors over a range are against the model that stays, though the best one changes", () => {
  const rows = rowsOf(["compare", ...SHIFT, ...NULL, "--set", "r=0.1..100", "--plot", "range.svg"]);
  for (const row of rows) expect(+row["Bayes factor"]).toBeCloseTo(Math.exp(logEvidence(+row.r) - logEvidence(0)), 6);
  expect(new Set(rows.map((row) => Math.sign(+row["log Bayes factor"])))).toEqual(new Set([1, -1]));
  expect(rows[0].model).toBe("1 against 2");
  expect(picture()).toContain("log Bayes factor against model 2");
});

test("a posterior over a range has a row for each value, and a picture of its intervals", () => {
  const rows = rowsOf(["posterior", ...SHIFT, "--set", "r=0.5..3", "--plot", "range.svg"]);
  expect(rows).toHaveLength(25);
  for (const { r, mean } of rows) expect(+mean).toBeCloseTo((2 * r ** 2) / (r ** 2 + 1), 6);
  expect(picture()).toMatch(/The posterior, over r.*>mu</);
});

test("a comparison at one value has a picture that names the models", () => {
  run(["compare", ...SHIFT, ...NULL, "--plot", "range.svg"], ROW);
  expect(picture()).toMatch(/Bayes factors and probabilities.*y ~ normal\(mu, s\).*y ~ normal\(mu, 1\)/);
});

test("a value that fails does not discard the others", () => {
  const { status, stdout, stderr } = run(["evidence", ...SHIFT, "--set", "r=0..2", "--json"], ROW);
  const [first, ...rest] = JSON.parse(stdout);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: r = 0: /)]);
  expect(first).toMatchObject({ set: { r: 0 }, failure: { code: "MODEL" } });
  expect(rest[23]).toMatchObject({ set: { r: 2 }, logEvidence: expect.closeTo(logEvidence(2), 9) });
});

test("prior probabilities change the probabilities, and not the Bayes factor", () => {
  const [, second] = rowsOf(["compare", ...SHIFT, ...NULL, "--priors", "0.1,0.9"]);
  const factor = Math.exp(logEvidence(0) - logEvidence(1));
  expect(+second["Bayes factor"]).toBeCloseTo(factor, 6);
  expect(+second.probability).toBeCloseTo((9 * factor) / (1 + 9 * factor), 6);
});

test("a Bayes factor below the least double keeps its exponent", () => {
  // √2 exp(−2500)
  expect(rowsOf(["compare", ...SHIFT, ...NULL], "y\n100\n")[1]["Bayes factor"]).toBe("2.60e-1086");
});

test.each([
  [["evidence", ...SHIFT, "--set", "q=1"], /definition of q.* r, s/],
  [["evidence", ...SHIFT, "--set", "r"], /a name and its value/],
  [["evidence", ...SHIFT, "--set", "r=0,5"], /--set r must be a number/],
  [["evidence", ...SHIFT, "--set", "r=1,r=2"], /r twice/],
  [["evidence", ...SHIFT, "--set", "r=2..1"], /rising range/],
  [["evidence", ...SHIFT, "--set", "r=1..2,s=1..2"], /one range/],
  [["evidence", ...SHIFT, "--plot", "range.svg"], /needs a range/],
  [["wbic", ...SHIFT, "--set", "r=1..2"], /evidence, compare and posterior take a range/],
  [["posterior", ...SHIFT, "--set", "r=1..2", "--draws", "5"], /takes no range/],
  [["code-length", "--set", "r=1"], /with --model/],
  [["compare", ...SHIFT, ...NULL, "--priors", "1"], /2 numbers/],
])("bad settings are refused: %#", (args, message) => {
  expect(run(args, ROW)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});
