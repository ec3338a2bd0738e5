import { describe, expect, test } from "vitest";
import { evidence, model, sample, uniformTest, uniformTestErrors } from "../../src/index.js";

const COIN = model("x ~ bernoulli(p); p ~ beta(1, 1)");
const CAUCHY = model("x ~ cauchy(mu, 1); mu ~ normal(0, 10)");

/** The binomial probabilities of 0 to n. */
function binomial(n, p) {
  const masses = [(1 - p) ** n];
  for (let k = 1; k <= n; k++) masses.push((masses[k - 1] * (n - k + 1) * p) / (k * (1 - p)));
  return masses;
}

const cauchyBelow = (x, mu = 0) => 0.5 + Math.atan(x - mu) / Math.PI;
const distanceOn = (cuts, below) =>
  cuts.reduce((sum, cut, i) => sum + Math.abs(below(cut) - cauchyBelow(cut)) / 2 ** (i + 1), 0);

describe("the decision", () => {
  test("rests on the weighted gaps between the empirical law and the null", () => {
    const data = sample("cauchy(1, 1)", { n: 500 });
    const { distance, cuts, reject, pValue } = uniformTest(CAUCHY, data, { null: { mu: 0 } });
    expect(cuts.slice(0, 3).map((cut) => cauchyBelow(cut))).toEqual([0.5, 0.25, 0.75].map((p) => expect.closeTo(p, 1)));
    expect(distance).toBeCloseTo(
      distanceOn(cuts, (cut) => data.filter((x) => x <= cut).length / 500),
      10,
    );
    expect([reject, pValue < 0.05]).toEqual([true, true]);
    expect(uniformTest(CAUCHY, data, { null: { mu: 1 } }).reject).toBe(false);
  });

  test("for a coin is by the gap in frequency, and its bound takes k with a logarithm to base 2", () => {
    const result = uniformTest(COIN, [1, 0], { null: { p: 0.7 }, counts: [1.43e5, 0.57e5], epsilon: 0.01 });
    expect(result.distance).toBeCloseTo(0.015, 9);
    expect(result.bound).toBeCloseTo(2 * 9 * Math.exp(-10), 12);
  });

  test.each([30, 1e3, 1e12])("at n = %d has the bound that alpha asks for", (n) => {
    const { bound } = uniformTest(COIN, [1], { null: { p: 0.5 }, counts: [n], alpha: 0.01 });
    expect(bound).toBeCloseTo(0.01, 12);
  });

  test("is refused where it could mean nothing", () => {
    expect(() => uniformTest(COIN, [], { null: { p: 0.5 } })).toThrow(/empty/);
    expect(() => uniformTest(COIN, [1, 0], { null: { p: 0.5 } })).toThrow(/could never reject/);
    expect(() => uniformTest(COIN, [1], { null: { p: 1 }, epsilon: 0.1 })).toThrow(/only one value/);
    expect(() => uniformTest(COIN, [1], { null: { p: 0.5 }, epsilon: 0.1, alpha: 0.1 })).toThrow(/not both/);
  });
});

describe("the simulated errors", () => {
  test("are a coin's binomial sums", async () => {
    const [n, epsilon] = [100, 0.075];
    const options = { null: { p: 0.3 }, alternatives: [{ p: 0.45 }], n, epsilon, tolerance: 0.004 };
    const { typeI, typeII } = await uniformTestErrors(COIN, options);
    const accepts = (p) =>
      binomial(n, p).reduce((sum, mass, k) => sum + (Math.abs(k / n - 0.3) > epsilon ? 0 : mass), 0);
    expect(Math.abs(typeI.value - (1 - accepts(0.3)))).toBeLessThan(4 * typeI.standardError);
    expect(Math.abs(typeII[0].value - accepts(0.45))).toBeLessThan(4 * typeII[0].standardError);
    expect(typeI.standardError).toBeLessThanOrEqual(0.004);
  });

  test("stay below the bound for alternatives in and out of the family, with ε halfway to the nearest", async () => {
    const options = { null: { mu: 0 }, alternatives: [{ mu: 0.5 }, "exponential(1)"], n: 4000, tolerance: 0.01 };
    const { typeI, typeII, epsilon, cuts, bound } = await uniformTestErrors(CAUCHY, options);
    const laws = [(x) => cauchyBelow(x, 0.5), (x) => Math.max(0, 1 - Math.exp(-x))];
    expect(typeII.map(({ distance }) => distance)).toEqual(
      laws.map((law) => expect.closeTo(distanceOn(cuts, law), 10)),
    );
    expect(epsilon).toBe(typeII[0].distance / 2);
    expect(bound).toBeLessThan(0.1);
    for (const error of [typeI, ...typeII]) {
      expect(error.value).toBeLessThanOrEqual(error.bound);
      expect(error.bound).toBeLessThanOrEqual(bound);
      expect(error.standardError).toBeGreaterThan(0);
    }
  });

  test("are by default within 1% of a small error, or say that they are not", async () => {
    const run = async (epsilon, more) =>
      (await uniformTestErrors(COIN, { null: { p: 0.5 }, n: 1e12, epsilon, ...more })).typeI;
    const common = await run(0.9e-6);
    expect(common.standardError).toBeLessThanOrEqual(0.01 * common.value);
    expect(common.onTarget).toBe(true);
    expect(await run(1.1e-6)).toMatchObject({ onTarget: false, replicates: 2e5 });
    expect(await run(1.1e-6, { maxReplicates: 1e6 })).toMatchObject({ onTarget: true });
  });

  test("follow the normal limit at n = 10¹²", async () => {
    const options = { null: { p: 0.5 }, n: 1e12, epsilon: 0.5e-6, replicates: 4000 };
    const { typeI } = await uniformTestErrors(COIN, options);
    expect(Math.abs(typeI.value - 0.31731)).toBeLessThan(4 * typeI.standardError);
  });
});

test("the mixture within 1/√n of θ₀ is within 1 nat of it (6.4), and seldom e^(nr/2) below it (6.5)", () => {
  const [n, p, rate] = [60, 0.3, 0.06];
  const radius = Math.sqrt((p * (1 - p)) / n);
  const near = model(`x ~ bernoulli(p); p ~ uniform(${p - radius}, ${p + radius})`);
  let [divergence, failure] = [0, 0];
  for (const [k, mass] of binomial(n, p).entries()) {
    const logRatio =
      k * Math.log(p) + (n - k) * Math.log(1 - p) - evidence(near, [1, 0], { counts: [k, n - k] }).logEvidence;
    divergence += mass * logRatio;
    failure += Math.abs(logRatio) > (n * rate) / 2 ? mass : 0;
  }
  expect(divergence).toBeGreaterThan(0);
  expect(divergence).toBeLessThan(1);
  expect(failure).toBeLessThan((2 / (n * rate)) * (divergence + 2 / Math.E));
});
