import { describe, expect, test } from "vitest";
import { model, posterior, sample } from "../../src/index.js";
import { failsWith, near } from "../expectations.js";

const given = (text, data, options) => posterior(model(text), data, options);

/** Mean and sd are within their stated errors of the truth, and those errors are small. */
function expectMoments(result, name, mean, sd, share = 1e-4) {
  near(result.mean[name], mean, result.errors.mean[name] + 1e-15 * Math.abs(mean));
  near(result.sd[name], sd, result.errors.sd[name]);
  expect(result.errors.sd[name]).toBeLessThan(share * sd);
}

describe("moments", () => {
  test.each([
    [0.5, 0.5, 0, 3],
    [2, 3, 7, 1],
    [0.01, 1, 0, 40],
    [1, 1, 3e11, 7e11],
    [1, 1, 1e15, 2],
  ])("of beta(%d, %d) after %d successes and %d failures are those of a beta", (a, b, ones, zeros) => {
    const result = given(`x ~ bernoulli(p); p ~ beta(${a}, ${b})`, [1, 0], { counts: [ones, zeros] });
    const [s, f] = [a + ones, b + zeros];
    expectMoments(result, "p", s / (s + f), Math.sqrt((s * f) / (s + f + 1)) / (s + f));
  });

  test("are found under a prior that spans hundreds of powers of ten", () => {
    const result = given("x ~ poisson(r); r ~ gamma(0.001, 0.001)", [0, 0, 0]);
    expectMoments(result, "r", 0.001 / 3.001, Math.sqrt(0.001) / 3.001);
  });

  test("keep their digits at an offset of 1e9", () => {
    const data = [0.25, 0.5, 1.5].map((x) => 1e9 + x / 64);
    const result = given("x ~ normal(mu, 0.01); mu ~ normal(0, 1e12)", data);
    expectMoments(result, "mu", 1e9 + 0.75 / 64, 0.01 / Math.sqrt(3));
  });

  test("are sharp at n = 1e12, where each integral is not", () => {
    const result = given("x ~ normal(mu, s); mu ~ normal(0, 9); s ~ lognormal(0, 1)", [-2, 4], {
      counts: [5e11, 5e11],
    });
    near(result.mean.mu, 1, 3e-10);
    near(result.sd.mu, 3e-6, 3e-10);
    near(result.sd.s, 3e-6 / Math.SQRT2, 3e-10);
  });

  test("exist only as far as the tails allow", () => {
    failsWith("CONDITION", () => given("x ~ normal(mu, 1); mu ~ cauchy(0, 1)", []).mean.mu);
    const result = given("x ~ normal(0, sqrt(v)); v ~ inv_gamma(1, 2)", [2]);
    near(result.mean.v, 4 / 0.5, 1e-4);
    failsWith("CONDITION", () => result.sd.v);
  });

  test("do not exist where a heavy tail lies far below the peak", () => {
    const result = given("x ~ student_t(nu, 0, 1); nu ~ half_cauchy(5)", sample("student_t(3, 0, 1)", { n: 500 }));
    failsWith("CONDITION", () => result.mean.nu);
    near(result.quantile("nu", 0.5), 3, 1);
  });

  test("do not exist where the tail is heavy only as the other parameters spread with it", () => {
    // v ~ inv_gamma(2, 9/8), though with the others held its density falls 1.5 powers faster.
    const terms = ["a", "b", "c"].map((name) => `${name} ~ normal(0, sqrt(v))`).join("; ");
    const sampled = given(`y ~ normal(a + b + c, sqrt(v)); v ~ inv_gamma(1.5, 1); ${terms}`, [1], { tolerance: 0.01 });
    near(sampled.mean.v, 9 / 8, sampled.errors.mean.v);
    expect(sampled.errors.mean.v).toBeLessThan(0.1);
    failsWith("CONDITION", () => sampled.sd.v);

    const data = sample("student_t(3, 0, 1)", { n: 500 });
    const low = given("x ~ student_t(nu, 0, 1); nu ~ gamma(2, 1 / s); s ~ half_cauchy(5)", data);
    for (const name of ["nu", "s"]) failsWith("CONDITION", () => low.mean[name]);
  });

  test("exist where two heavy priors can only cancel each other", () => {
    // Along c = −g the density falls as the fourth power.
    const priors = "a ~ normal(0, 1); b ~ normal(0, 1); c ~ cauchy(0, 1); g ~ cauchy(0, 1)";
    const { sd, errors } = given(`x ~ normal(a + b + c + g, 1); ${priors}`, [0], { tolerance: 0.01 });
    near(sd.c, 1.36328, errors.sd.c);
  });

  test("give the mean where the variance only just exists, and is out of reach", () => {
    const result = given("x ~ normal(m, sqrt(v)); v ~ inv_gamma(0.02, 0.02); m ~ normal(-3, sqrt(0.1 * v))", [1, 1]);
    near(result.mean.m, -28 / 12, result.errors.mean.m);
    expect(result.errors.mean.m).toBeLessThan(1e-4);
  });

  test("of a prior with a spike count the spike", () => {
    const result = given("x ~ normal(mu, 1); mu ~ mix(0.5, discrete([0], [1]), normal(0, 1))", [2]);
    const odds = Math.E / Math.SQRT2;
    const slab = odds / (1 + odds);
    expectMoments(result, "mu", slab, Math.sqrt(1.5 * slab - slab * slab));
    near(result.logDensity("mu", 0), Math.log(1 - slab), 1e-6);
    near(result.logDensity("mu", 1), Math.log(slab / Math.sqrt(Math.PI)), 1e-6);
    expect(result.quantile("mu", 0.2)).toBe(0);
    near(result.quantile("mu", 1 - slab / 2), 1, 1e-5);
    near(result.mode.mu, 1, 1e-9);
  });
});

describe("the mode", () => {
  test.each([
    ["x ~ poisson(r); r ~ gamma(3, 1)", [4, 6], 4],
    ["x ~ poisson(r); r ~ exponential(1)", [0, 0], 0],
    ["x ~ normal(r, 1); r ~ half_normal(1)", [0], 0],
    ["x ~ normal(r, 1); r ~ half_normal(1)", [0.002], 0.001],
    ["x ~ normal(r, 1); r ~ uniform(-1, 2)", [7], 2],
    ["x ~ uniform(0, r); r ~ exponential(1)", [1, 2.5], 2.5],
    ["x ~ laplace(r, 1); r ~ normal(0, 10)", [0.3, 5, 1.7], 1.7],
    ["x ~ normal(r, 1); r ~ laplace(0, 1)", [0.5], 0],
    ["x ~ normal(0, 1); r ~ lognormal(0, 3)", [1], Math.exp(-9)],
    ["x ~ normal(0, 1); r ~ mix(0.5, normal(-0.5, 1), normal(0.5, 1))", [1], 0],
    ["x ~ normal(r, 1); r ~ mix(0.5, uniform(0, 2), uniform(1, 3))", [0.5], 1],
    ["x ~ normal(0, 1); r ~ mix(0.99, normal(0, 1), normal(5, 0.001))", [1], 5],
    ["x ~ binomial(r, 0.5); r ~ poisson(2e6 + 1)", [10], 1e6 + 10],
    ["x ~ normal(r, 1); r ~ discrete([-1, 0.5, 4], [0.2, 0.3, 0.5])", [1], 0.5],
  ])("of %s is that of the density as written", (text, data, mode) => {
    near(given(text, data).mode.r, mode, 1e-10);
  });

  test("picks a discrete value by the joint density, not by its mass", () => {
    const { mode } = given("x ~ normal(0, 1); k ~ discrete([1, 10], [0.3, 0.7]); r ~ gamma(2, 1 / k)", [0]);
    expect(mode.k).toBe(1);
    near(mode.r, 1, 1e-9);
  });

  test("follows a kink across the axes", () => {
    const t = [1, 2, 3, 4, 5, 6, 7];
    const y = [1.2, 1.9, 3.4, 3.7, 5.6, 5.9, 9];
    const loss = (a, b) => t.reduce((sum, ti, i) => sum + Math.abs(y[i] - a - b * ti), 0);
    const lines = t.flatMap((_, i) =>
      t
        .slice(0, i)
        .map((_, j) => (y[i] - y[j]) / (i - j))
        .map((b) => loss(y[i] - b * t[i], b)),
    );
    const { mode } = given(
      "y ~ laplace(a + b * t, 1); a ~ normal(0, 1e4); b ~ normal(0, 1e4)",
      { y, t },
      { tolerance: 1e-3 },
    );
    near(loss(mode.a, mode.b), Math.min(...lines), 1e-7);
  });

  test.each([
    ["x ~ bernoulli(r); r ~ beta(0.5, 0.5)", [1, 1]],
    ["x ~ normal(r, 0.05); r ~ beta(0.5, 0.5)", [0.5]],
    ["x ~ normal(mu, 1); mu ~ normal(1, r); r ~ half_normal(5)", [9, 8]],
    ["x ~ normal(mu, r); mu ~ normal(0, 5); r ~ half_normal(5)", [2]],
    ["x ~ mix(0.5, normal(0, 1), normal(mu, r)); mu ~ normal(0, 5); r ~ half_normal(2)", [0.1, 4, 5, 6, -1]],
  ])("of %s does not exist, as the density is unbounded", (text, data) => {
    failsWith("CONDITION", () => given(text, data).mode.r);
  });
});

describe("one parameter's distribution", () => {
  const exponential = given("x ~ poisson(r); r ~ exponential(1)", [0]);

  test.each([1e-100, 1e-9, 0.025, 0.5, 0.9, 1 - 1e-12])("has the quantile at %d of an exponential", (p) => {
    near(exponential.quantile("r", p) / (-Math.log1p(-p) / 2), 1, 1e-5);
  });

  test.each([1e-12, 0.01, 0.3, 0.75])("has the quantile at %d of a Cauchy", (p) => {
    near(given("x ~ normal(r, 1); r ~ cauchy(0, 1)", []).quantile("r", p) * -Math.tan(Math.PI * p), 1, 2e-5);
  });

  test("has quantiles on both sides of a gap", () => {
    const result = given("x ~ normal(r, 1); r ~ mix(0.5, uniform(0, 1), uniform(100, 101))", []);
    near(result.quantile("r", 0.49), 0.98, 1e-5);
    near(result.quantile("r", 0.51), 100.02, 1e-5);
  });

  test("integrates the other parameters out", () => {
    // Student's t on 2 degrees of freedom.
    const result = given("x ~ normal(mu, sqrt(v)); mu ~ normal(0, sqrt(v)); v ~ inv_gamma(1, 1)", []);
    near(result.logDensity("mu", 3), -1.5 * Math.log(11), 2e-6);
    near(result.quantile("mu", 0.9), 0.8 / Math.sqrt(0.18), 2e-5);
    near(result.logDensity("v", 2), -0.5 - 2 * Math.LN2, 2e-6);
    expect(result.logDensity("v", -1)).toBe(-Infinity);
  });

  test("of a count is on the whole numbers", () => {
    // 3 plus a Poisson of mean 2.
    const result = given("x ~ binomial(k, 0.5); k ~ poisson(4)", [3]);
    expectMoments(result, "k", 5, Math.SQRT2);
    expect([0.01, 0.135, 0.136, 0.5, 0.99].map((p) => result.quantile("k", p))).toEqual([3, 3, 4, 5, 9]);
    near(result.logDensity("k", 4), Math.LN2 - 2, 1e-6);
    expect([2, 4.5].map((k) => result.logDensity("k", k))).toEqual([-Infinity, -Infinity]);
  });

  test("of listed values takes the least one that reaches the probability", () => {
    const result = given("x ~ normal(mu, 1); mu ~ normal(0, 1); k ~ discrete([7, 0.5, 2], [0.25, 0.5, 0.25])", [1]);
    expect([0.1, 0.5, 0.6, 0.75, 0.8].map((p) => result.quantile("k", p))).toEqual([0.5, 0.5, 2, 2, 7]);
    expect(result.logDensity("k", 1)).toBe(-Infinity);
  });

  test("of a certain value has no spread", () => {
    const result = given("x ~ uniform(0, k); k ~ discrete([1, 3], [0.5, 0.5])", [2]);
    expect([result.mean.k, result.sd.k, result.mode.k]).toEqual([3, 0, 3]);
  });

  test("of each of a categorical model's probabilities is a beta", () => {
    const result = given("x ~ categorical(p); p ~ dirichlet(3, a); a ~ discrete([1], [1])", [0, 0, 0, 1]);
    for (const [k, a] of [4, 2, 1].entries()) near(result.mean.p[k], a / 7, 1e-5);
    for (const [k, p] of [0.75, 0.25, 0].entries()) near(result.mode.p[k], p, 1e-9);
    near(result.quantile("p[2]", 0.5), 1 - 0.5 ** (1 / 6), 1e-5);
    near(result.logDensity("p[2]", 0.5), Math.log(6 / 32), 1e-5);
  });
});

describe("the predictive density", () => {
  test("is a probability for counts, and 0 for what cannot occur", () => {
    const result = given("x ~ poisson(r); r ~ exponential(1)", [0]);
    near(result.predictive(2), 2 / 27, 1e-7);
    expect([-1, 0.5].map(result.predictive)).toEqual([0, 0]);
  });

  test("takes a row of covariates", () => {
    const result = given("y ~ normal(b * t, 1); b ~ normal(0, 1)", { y: [2], t: [1] });
    near(result.predictive({ y: 2, t: 2 }), 1 / Math.sqrt(6 * Math.PI), 1e-6);
    failsWith("DATA", () => result.predictive(2));
    failsWith("DATA", () => result.predictive({ y: 2 }));
  });

  test("follows a support that moves", () => {
    const result = given("x ~ uniform(0, r); r ~ uniform(0, 4)", [1]);
    near(result.predictive(2), 0.25 / Math.log(4), 1e-6);
    expect(result.predictive(5)).toBe(0);
  });
});

describe("the result", () => {
  test("does not change when the caller overwrites the data", () => {
    const data = Float64Array.of(1, 2, 3);
    const result = given("x ~ normal(mu, 1); mu ~ normal(0, 1)", data);
    data.fill(50);
    near(result.mean.mu, 1.5, 1e-5);
  });

  test("shows its entries to JSON, under any name", () => {
    const { mean } = JSON.parse(JSON.stringify(given("x ~ normal(__proto__, 1); __proto__ ~ normal(0, 1)", [2])));
    near(Object.entries(mean).find(([name]) => name === "__proto__")[1], 1, 1e-5);
  });

  test("refuses bad arguments and impossible data", () => {
    const result = given("x ~ normal(mu, 1); mu ~ normal(0, 1)", [1]);
    failsWith("OPTION", () => result.quantile("sigma", 0.5));
    failsWith("OPTION", () => result.quantile("mu", 1));
    failsWith("OPTION", () => result.logDensity("mu", NaN));
    failsWith("CONDITION", () => given("x ~ uniform(r, r + 1); r ~ normal(0, 1)", [0, 5]));
  });
});
