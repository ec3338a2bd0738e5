import { describe, expect, it } from "vitest";
import { model, redundancy } from "../../src/index.ts";
import { planOf } from "../../src/simulation/plan.ts";
import { rowsOf } from "../../src/simulation/replicates.ts";
import { readAbstractTruth } from "../../src/truth/truth.ts";

it.each([{ mu: 0.3 }, "normal(1, 2)"])(
  "the controls at a kink keep D_n and shorten the run, under %j",
  async (truth) => {
    const built = model("x ~ laplace(mu, 1); mu ~ normal(0, 10)");
    const options = { truth, n: 200, tolerance: 0.008, workers: 1 };
    const controlled = await redundancy(built, options);
    const plain = await redundancy(built, { ...options, controlVariates: 1 });
    expect(controlled.replicates).toBeLessThan(plain.replicates / 2);
    expect(Math.abs(controlled.value - plain.value)).toBeLessThan(
      3 * Math.hypot(controlled.standardError, plain.standardError),
    );
  },
);

describe("a median regression", () => {
  const line = model("y ~ laplace(a + b * x, 1); a ~ normal(0, 2); b ~ normal(0, 2)");
  const law = { truth: { a: 0, b: 1 }, covariates: "x ~ normal(1, 1)" };

  it("has on a grid the integrals that lines give", async () => {
    const [truth, settings] = [readAbstractTruth(line, law.truth, law), { seed: 1, workers: 1 }];
    const logRatios = async (isForMean) => {
      const plan = await planOf(truth, { n: 200, tolerance: 1e-3, isForMean }, settings);
      expect(plan.measurements[0].grid !== undefined).toBe(isForMean);
      return (await rowsOf(plan.experiment, 0, 16, settings)).map(plan.logRatio);
    };
    const byLines = await logRatios(false);
    for (const [i, value] of (await logRatios(true)).entries()) expect(Math.abs(value - byLines[i])).toBeLessThan(0.02);
  });

  it("is simulated with more kinks than lines could follow", async () => {
    const { value, standardError, expansion } = await redundancy(line, { ...law, n: 3e4, replicates: 128, workers: 1 });
    expect(standardError).toBeLessThan(0.05);
    expect(Math.abs(value - expansion)).toBeLessThan(4 * standardError + 0.01);
  });
});
