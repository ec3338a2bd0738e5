import { expect, test } from "vitest";
import { model, uniformTest, uniformTestErrors } from "../../src/index.js";
import { json, onRows, run } from "./run.js";

const COIN = "x ~ bernoulli(p); p ~ beta(1, 1)";

test("check-conditions prints each verdict, and the witness of a failure", () => {
  const { stdout } = run(["check-conditions", "--model", "x ~ normal(t^2, 1); t ~ normal(0, 1)", "--truth", "t=1"]);
  expect(stdout).toMatch(/CB 2 +holds/);
  expect(stdout).toMatch(/CB soundness +fails/);
  expect(stdout).toContain("witness: t = 1 and t = -1");
});

test("uniform-test and uniform-test-errors give the library's results", async () => {
  const args = ["--model", COIN, "--null", "p=0.3", "--epsilon", "0.1"];
  const options = { null: { p: 0.3 }, epsilon: 0.1 };
  expect(json(["uniform-test", ...args], "x\n1\n0\n1\n")).toEqual(
    onRows(3, uniformTest(model(COIN), [1, 0, 1], options)),
  );
  const more = ["--alternatives", "p=0.5; bernoulli(0.1)", "--n", "50", "--replicates", "300"];
  const simulation = { alternatives: [{ p: 0.5 }, "bernoulli(0.1)"], n: 50, replicates: 300 };
  expect(json(["uniform-test-errors", ...args, ...more])).toEqual(
    await uniformTestErrors(model(COIN), { ...options, ...simulation }),
  );
});
