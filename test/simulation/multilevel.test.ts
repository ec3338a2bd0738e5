import { describe, expect, it } from "vitest";
import { model, mutualInformation, redundancy } from "../../src/index.ts";
import { localExecutor } from "../../src/simulation/local.ts";
import { fixedPoints, noPoints, pointsAboutMode } from "../../src/simulation/multilevel/points.ts";
import { planOf } from "../../src/simulation/plan.ts";
import { rowsOf } from "../../src/simulation/replicates.ts";
import { tallyOf, varianceOf } from "../../src/simulation/tally.ts";
import { readAbstractTruth } from "../../src/truth/truth.ts";

const CAUCHY = model("x ~ cauchy(mu, s); mu ~ normal(0, 10); s ~ lognormal(0, 1)");
const settings = { seed: 1, workers: 1 };

describe("the mean of a multilevel estimator is that of the integrals", async () => {
  const truth = readAbstractTruth(CAUCHY, { mu: 1, s: 2 });
  const plan = await planOf(truth, { n: 8, tolerance: 1e-3 }, settings);
  const [measurement] = plan.measurements;
  const aboutMode = pointsAboutMode(measurement.problem, truth.theta, 512);
  const fixed = fixedPoints(measurement.problem, plan.cover(), truth.theta, 512);

  /** The mean by which the multilevel estimates exceed the integrals of the same samples, and its standard error. */
  async function excessOf(points, chances, usualChange) {
    const levels = chances.map((chance) => ({ chance, usualVariance: 0.02, usualChange }));
    const rough = plan.measuring([{ ...measurement, multilevel: { ...points, least: -4, levels, lowest: 0 } }]);
    const [estimates, integrals] = await Promise.all(
      [rough, plan.experiment].map((each) => rowsOf(each, 0, 4000, settings)),
    );
    const tally = tallyOf(estimates.map((row, i) => plan.logRatio(integrals[i]) - plan.logRatio(row)));
    return { mean: tally.mean, standardError: Math.sqrt(varianceOf(tally) / tally.count) };
  }

  it.each([
    ["about each mode", aboutMode],
    ["at fixed points", fixed],
    ["at points that are far too close", { ...aboutMode, points: aboutMode.points.map((z) => 0.3 * z) }],
    ["with weights that are wrong", { ...fixed, logWeights: fixed.logWeights.map((each, i) => each + (i % 3)) }],
  ])("%s", async (_, points) => {
    const { mean, standardError } = await excessOf(points, [1, 0.5, 0.3, 0.2], 0.1);
    expect(standardError).toBeLessThan(0.05);
    expect(Math.abs(mean)).toBeLessThan(3.5 * standardError);
  });

  it("with Laplace's approximation for its only level", async () => {
    const laplace = noPoints(measurement.problem, truth.theta);
    const [corrected, alone] = [await excessOf(laplace, [1, 0.3], 0), await excessOf(laplace, [1, 0], 0)];
    expect(Math.abs(corrected.mean)).toBeLessThan(3.5 * corrected.standardError);
    expect(Math.abs(alone.mean)).toBeGreaterThan(10 * corrected.standardError);
  });

  it("though that of its lowest level is not", async () => {
    const { mean, standardError } = await excessOf(fixed, [1, 0, 0, 0], 0);
    expect(mean).toBeLessThan(-5 * standardError);
    expect(mean).toBeGreaterThan(-0.1);
  });
});

describe("a run to a tolerance", () => {
  const options = { truth: { mu: 1, s: 2 }, n: 5, ...settings };

  it("agrees with one that integrates every sample", async () => {
    const [rough, plain] = [
      await redundancy(CAUCHY, { ...options, tolerance: 0.004 }),
      await redundancy(CAUCHY, { ...options, replicates: 3000, seed: 2 }),
    ];
    expect(rough.onTarget).toBe(true);
    expect(Math.abs(rough.value - plain.value)).toBeLessThan(
      3.5 * Math.hypot(rough.standardError, plain.standardError),
    );
  });

  it("does so for the mutual information too", async () => {
    const rough = await mutualInformation(CAUCHY, { n: 10, tolerance: 0.01, ...settings });
    const plain = await mutualInformation(CAUCHY, { n: 10, replicates: 3000, seed: 2, workers: 1 });
    expect(Math.abs(rough.value - plain.value)).toBeLessThan(
      3.5 * Math.hypot(rough.standardError, plain.standardError),
    );
  });

  it("has the same bits however its replicates are split", async () => {
    const own = model("x ~ density(k * cos(x), -pi, pi); k ~ lognormal(0, 1)");
    const local = localExecutor(1);
    const singly = {
      async *open(run) {
        for (let first = run.span.first; ; first++) {
          const batches = local.open({ ...run, span: { first, wanted: () => 1 } });
          yield (await batches.next()).value;
          await batches.return();
        }
      },
    };
    const asked = { truth: { k: 2 }, n: 4, tolerance: 0.008, ...settings };
    expect(await redundancy(own, { ...asked, executor: singly })).toEqual(await redundancy(own, asked));
  });
});
