import { describe, expect, test } from "vitest";
import { bayesFactor, model, posteriorTail } from "../../src/index.js";
import { logNormalCdf } from "../../src/kernel/math.js";
import { failsWith, near } from "../expectations.js";

const MEAN = model("x ~ normal(mu, 1); mu ~ normal(0, 1)");
const COIN = model("x ~ bernoulli(p); p ~ uniform(0, 1)");

describe("a tail", () => {
  test.each([1e-9, 0.1, 3, 1e3, 1e5])("of a normal posterior is right at ε = %d", (epsilon) => {
    const { center, logUpper, logLower, logOutside, error } = posteriorTail(MEAN, [1, 2, 5], {
      parameter: "mu",
      epsilon,
    });
    const expected = logNormalCdf(-2 * epsilon);
    near(center, 2, 1e-14);
    near(logUpper, expected, error);
    near(logLower, expected, error);
    near(logOutside, expected + Math.LN2, error);
    expect(error).toBeLessThan(1e-6 - 1e-14 * expected);
  });

  test("that holds nearly all the mass keeps the digits of what is missing", () => {
    const { logUpper } = posteriorTail(COIN, [1], { counts: [99], parameter: "p", center: 0.25, epsilon: 0.25 });
    near(logUpper / -(0.5 ** 100), 1, 1e-6);
  });

  test("of a coin keeps its digits at n = 2⁴⁴", () => {
    const options = { counts: [2 ** 43, 2 ** 43], parameter: "p", center: 0.5, epsilon: 2 ** -21 };
    const { logUpper, logLower, error } = posteriorTail(COIN, [0, 1], options);
    expect(error).toBeLessThan(1e-6);
    for (const logTail of [logUpper, logLower]) near(logTail, logNormalCdf(-4), error);
  });

  test("is right at an offset of 1e9", () => {
    const far = model("x ~ normal(mu, 1 / 1024); mu ~ normal(0, 1e15)");
    const { logLower } = posteriorTail(far, [1e9], { parameter: "mu", epsilon: 1 / 64 });
    near(logLower, logNormalCdf(-16), 1e-6);
  });

  test("integrates a nuisance parameter out", () => {
    // Student's t on 2 degrees of freedom.
    const student = model("x ~ normal(mu, sqrt(v)); mu ~ normal(0, sqrt(v)); v ~ inv_gamma(1, 1)");
    const { logUpper } = posteriorTail(student, [], { parameter: "mu", epsilon: 1e4 });
    const root = Math.sqrt(2 + 1e8);
    near(logUpper, -Math.log(root * (root + 1e4)), 1e-6);
  });

  test("finds a second mode, and approximates it there", () => {
    const mirrored = model("x ~ normal(t^2, 1); t ~ normal(0, 3)");
    const options = { counts: [1e4], parameter: "t", center: 2, epsilon: 1 };
    const { logLower, approximation } = posteriorTail(mirrored, [4], options);
    near(logLower, -Math.LN2, 1e-6);
    expect(approximation.lower.normal).toBeNull();
  });

  test("is empty past the end of the range, even if rounding falls short of it", () => {
    const short = model("x ~ bernoulli(p); p ~ uniform(0, 0.8)");
    const { logUpper, approximation } = posteriorTail(short, [1], { parameter: "p", center: 0.7, epsilon: 0.1 });
    expect(logUpper).toBe(-Infinity);
    expect(approximation.upper).toEqual({ fuKass: null, laplace: null, normal: null });
    expect(posteriorTail(COIN, [1], { parameter: "p", epsilon: 2 }).logOutside).toBe(-Infinity);
  });

  test("is empty where the data rules it out", () => {
    const moving = model("x ~ uniform(0, r); r ~ uniform(0, 8)");
    const { center, logUpper, logLower } = posteriorTail(moving, [2], { parameter: "r", epsilon: 2 });
    expect([center, logLower]).toEqual([2, -Infinity]);
    near(logUpper, -Math.LN2, 1e-6);
  });

  test("of a discrete parameter leaves out the value on the cut", () => {
    const counted = model("x ~ normal(0, 1); k ~ geometric(0.5)");
    const tail = posteriorTail(counted, [0], { parameter: "k", center: 3, epsilon: 2 });
    near(tail.logUpper, -6 * Math.LN2, 1e-6);
    near(tail.logLower, -Math.LN2, 1e-6);
    const listed = model("x ~ normal(mu, 1); mu ~ normal(0, 1); k ~ discrete([1, 2, 3], [0.5, 0.3, 0.2])");
    const { logUpper, logLower } = posteriorTail(listed, [0], { parameter: "k", epsilon: 1 });
    near(logUpper, Math.log(0.2), 1e-6);
    expect(logLower).toBe(-Infinity);
  });

  test("of one of many symbols' probabilities is that of a beta, around the joint mode", () => {
    const symbols = model("x ~ categorical(p); p ~ dirichlet(1000, 1)");
    const options = { counts: [3, 1], parameter: "p[999]", epsilon: 0.5 };
    const { center, logUpper, logLower } = posteriorTail(symbols, [0, 1], options);
    expect([center, logLower]).toEqual([0, -Infinity]);
    near(logUpper, -1003 * Math.LN2, 1e-6);
    expect(posteriorTail(symbols, [0, 1], { ...options, parameter: "p[0]" }).center).toBe(0.75);
    failsWith("OPTION", () => posteriorTail(symbols, [0, 1], { ...options, parameter: "p[1000]" }));
    failsWith("CONDITION", () => posteriorTail(model("x ~ categorical(p); p ~ dirichlet(1000, 0.5)"), [0, 1], options));
  });

  test("needs a center where the density is unbounded", () => {
    const arcsine = model("x ~ bernoulli(p); p ~ beta(0.5, 0.5)");
    failsWith("CONDITION", () => posteriorTail(arcsine, [], { parameter: "p", epsilon: 0.25 }));
    near(posteriorTail(arcsine, [], { parameter: "p", epsilon: 0.25, center: 0.5 }).logUpper, -Math.log(3), 1e-6);
  });
});

describe("the approximations", () => {
  test("are off by √n, 1/n and a smaller 1/n", () => {
    const waiting = model("x ~ exponential(r); r ~ gamma(2, 1)");
    const gaps = [
      [10, 4.6, 0.052, 0.0023],
      [1e4, 104.6, 0.00011, 0.0000021],
    ];
    for (const [n, ...expected] of gaps) {
      const options = { counts: [n], parameter: "r", epsilon: 1, truth: { r: 1 }, tolerance: 1e-9 };
      const { fuKass, laplace, normal } = posteriorTail(waiting, [1 + 1 / Math.sqrt(n)], options).approximation.upper;
      for (const [k, { gap }] of [fuKass, laplace, normal].entries()) near(Math.abs(gap) / expected[k], 1, 0.05);
    }
  });

  test("include the 1 − Φ form, which is exact for a normal posterior", () => {
    near(posteriorTail(MEAN, [1, 2], { parameter: "mu", epsilon: 0.01 }).approximation.lower.normal.gap, 0, 1e-6);
  });

  test("gain a digit for each tenfold n with a nuisance parameter", () => {
    const both = model("x ~ normal(mu, s); mu ~ normal(0, 5); s ~ lognormal(0, 1)");
    const [few, many] = [500, 5000].map(
      (half) => posteriorTail(both, [-2, 2], { counts: [half, half], parameter: "mu", epsilon: 3 }).approximation.upper,
    );
    near(few.laplace.gap / many.laplace.gap, 10, 0.5);
    near(few.normal.gap / many.normal.gap, 10, 0.5);
    near(many.fuKass.value / 1e4, -0.5 * Math.log(13 / 4), 1e-3);
  });

  test("do not change when the caller overwrites the data", () => {
    const data = Float64Array.of(1, 2);
    const tail = posteriorTail(MEAN, data, { parameter: "mu", epsilon: 1 });
    data.fill(9);
    near(tail.approximation.upper.normal.gap, 0, 1e-6);
  });
});

describe("a Bayes factor", () => {
  test("for one side is the posterior odds where the prior is even", () => {
    const { logBayesFactor, error } = bayesFactor(MEAN, [30, 30, 20], { parameter: "mu", lower: 0 });
    near(logBayesFactor, -logNormalCdf(-40), error);
    expect(error).toBeLessThan(1e-6);
  });

  test.each([
    [0.2, 0.99],
    [0.1, 0.2],
    [0.5, 0.5 + 2 ** -30],
  ])("for the interval from %d to %d is the change in its odds", (lower, upper) => {
    const logOdds = (p) => Math.log(p / (1 - p));
    const expected = logOdds((upper - lower) * (upper + lower)) - logOdds(upper - lower);
    near(bayesFactor(COIN, [1], { parameter: "p", lower, upper }).logBayesFactor, expected, 1e-6);
  });

  test("for a spike in the prior is the ratio of two evidences", () => {
    const spiked = model("x ~ normal(mu, 1); mu ~ mix(0.3, discrete([0], [1]), normal(0, 1))");
    near(bayesFactor(spiked, [2], { parameter: "mu", lower: 0, upper: 0 }).logBayesFactor, 0.5 * Math.LN2 - 1, 1e-6);
  });

  test("is refused where the prior gives no odds", () => {
    failsWith("CONDITION", () => bayesFactor(COIN, [1], { parameter: "p", lower: 0 }));
    failsWith("CONDITION", () => bayesFactor(COIN, [1], { parameter: "p", lower: 0.5, upper: 0.5 }));
    failsWith("OPTION", () => bayesFactor(COIN, [1], { parameter: "p" }));
    failsWith("OPTION", () => bayesFactor(COIN, [1], { parameter: "p", lower: 0.6, upper: 0.5 }));
  });
});
