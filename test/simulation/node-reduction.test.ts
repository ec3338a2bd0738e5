import { expect, it } from "vitest";
import { model, redundancy } from "../../src/index.ts";
import { recombine } from "../../src/inference/recombine.ts";
import { withFewerNodes } from "../../src/simulation/node-reduction.ts";
import { rulesOf } from "../../src/simulation/sampling.ts";
import { meanOf } from "../../src/truth/table.ts";
import { readTruth } from "../../src/truth/truth.ts";

const PRIORS = "mu ~ normal(0, 10); sigma ~ lognormal(0, 1)";
const truth = { mu: 0, sigma: 1 };

it("keeps the means of r functions on r nodes of positive weight", () => {
  const x = Array.from({ length: 60 }, (_, j) => j / 10 - 3);
  const weights = Float64Array.from(x, (at) => Math.exp(-at * at));
  const powers = () => [0, 1, 2, 3, 4, 5].map((k) => x.map((at) => 1e9 * at ** k));
  const kept = recombine(weights, [...powers(), ...powers()]);
  expect(kept.filter((weight) => weight !== 0)).toHaveLength(6);
  expect(Math.min(...kept)).toBe(0);
  for (const power of powers()) {
    expect(meanOf({ weights: kept }, power) / 1e9).toBeCloseTo(meanOf({ weights }, power) / 1e9, 10);
  }
});

it("spends no node on a function that is too small to matter", () => {
  const weights = new Float64Array(20).fill(0.05);
  const [mass, slight] = [Array.from(weights, () => 1e9), Array.from(weights, (_, j) => 1e-3 * j)];
  const kept = recombine(weights, [mass, slight]).filter((weight) => weight !== 0);
  expect(kept).toEqual([expect.closeTo(1, 14)]);
});

it.each([
  [0.05, 1],
  [-0.08, 1.06],
  [0, 0.93],
])("keeps the mean and variance of a sample's log-likelihood ratio at mu = %d, sigma = %d", (mu, sigma) => {
  const n = 1000;
  const cauchy = readTruth(model(`x ~ cauchy(mu, sigma); ${PRIORS}`), truth);
  const { coarse, whitening } = rulesOf(cauchy);
  const { table } = withFewerNodes(cauchy, coarse, whitening, n, 1e-4);
  expect(table.columns[0].every((node) => coarse.columns[0].includes(node))).toBe(true);
  expect(table.weights.reduce((a, b) => a + b)).toBeCloseTo(1, 12);

  const ratios = table.columns[0].map((x) => Math.log((sigma * (1 + x * x)) / (sigma * sigma + (x - mu) ** 2)));
  const squares = ratios.map((ratio) => ratio * ratio);
  // Between two Cauchy laws the divergence has a closed form, and the variance is 2·Li₂(1 − e^−divergence).
  const divergence = Math.log(((1 + sigma) ** 2 + mu * mu) / (4 * sigma));
  const z = -Math.expm1(-divergence);
  const variance = 2 * (z + z ** 2 / 4 + z ** 3 / 9 + z ** 4 / 16);
  expect(n * meanOf(table, ratios)).toBeCloseTo(-n * divergence, 4);
  expect(n * (meanOf(table, squares) - divergence ** 2)).toBeCloseTo(n * variance, 4);
});

it("cuts the Cauchy's rule to a few nodes that keep its information, and sees when too few are left", () => {
  const cauchy = readTruth(model(`x ~ cauchy(mu, sigma); ${PRIORS}`), truth);
  const { coarse, whitening } = rulesOf(cauchy);
  const { table, bias } = withFewerNodes(cauchy, coarse, whitening, 1000, 1e-4);
  expect(table.columns[0].length).toBeLessThan(20);
  expect(bias).toBeLessThan(1e-4);
  for (const score of table.score) {
    expect(meanOf(table, score)).toBeCloseTo(0, 12);
    expect(
      meanOf(
        table,
        score.map((entry) => entry * entry),
      ),
    ).toBeCloseTo(0.5, 4);
  }
  expect(withFewerNodes(cauchy, coarse, whitening, 1000, 100).bias).toBeGreaterThan(1e-2);
});

it.each(["cauchy", "logistic"])("gives the D_n that observations give, for the %s at n = 100", async (family) => {
  const built = model(`x ~ ${family}(mu, sigma); ${PRIORS}`);
  const options = { truth, n: 100, replicates: 4096, tolerance: 0.003, workers: 1 };
  const reduced = await redundancy(built, options);
  const literal = await redundancy(built, { ...options, sampling: "observations" });
  expect(reduced.sampling).toBe("counts");
  expect(Math.abs(reduced.value - literal.value)).toBeLessThan(
    3 * Math.hypot(reduced.standardError, literal.standardError),
  );
});
