import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { folder, run } from "./run.js";

const JOB = ["redundancy", "--model", "x ~ bernoulli(p); p ~ beta(1, 1)", "--truth", "0.3", "--n", "10"];
const ADDRESS = "redis://user:open@sesame@127.0.0.1:1";

test.each([
  [[...JOB, "--redis", ADDRESS, "--redis", ADDRESS], /--redis is given twice/],
  [["worker", "--redis", ADDRESS, "--redis", ":sesame@127.0.0.1"], /--redis is given twice/],
  [[...JOB, `--reddis=${ADDRESS}`], /unknown option/],
  [[...JOB, "--method", ADDRESS], /Allowed choices/],
  [[...JOB, "--checkpoint", ADDRESS], /Cannot open/],
  [[...JOB, "--workers", `redis://:${"sesame".repeat(20)}@127.0.0.1`], /must be a number/],
  [[ADDRESS], /unknown command/],
])("the message on %j shows no password", (words, message) => {
  const { status, stderr } = run(words);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toContain("sesame");
});

test.each([
  [[...JOB, "--checkpoint", "--json"]],
  [[...JOB, "--checkpoint", "--seed=2"]],
  [[...JOB, "--checkpoint", "-h"]],
  [["compress", "-o", "--force"]],
])("%j takes no flag for the name of a file", (words) => {
  expect(run(words)).toMatchObject({ status: 2, stderr: expect.stringMatching(/needs a value, but is followed by -/) });
  expect(readdirSync(folder)).toEqual([]);
});

test("a value may start with dashes behind an equals sign", () => {
  expect(run(["compress", "--output=--odd"], "text").status).toBe(0);
  expect(readdirSync(folder)).toEqual(["--odd"]);
});
