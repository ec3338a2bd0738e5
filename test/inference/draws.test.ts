import { describe, expect, test } from "vitest";
import { model, posterior, sample } from "../../src/index.js";
import { continuousScore, discreteScore, fitScore, grid, logGammaCdf, normalCdf } from "../kernel/goodness-of-fit.js";

const N = 20000;
const FITS = 4;
const mean = (values) => values.reduce((sum, x) => sum + x, 0) / values.length;
const normalScore = (values) => continuousScore(values, grid(-4, 4, 60), normalCdf);
const gammaScore = (values, shape) => continuousScore(values.map(Math.log), grid(-12, 4), logGammaCdf(shape));

describe("posterior draws", () => {
  test("of one parameter follow a skewed posterior", () => {
    const { r } = posterior(model("x ~ poisson(r); r ~ gamma(0.5, 1)"), [0, 0, 0]).draws(N);
    expect(r).toBeInstanceOf(Float64Array);
    expect(r).toHaveLength(N);
    expect(
      gammaScore(
        r.map((x) => 4 * x),
        0.5,
      ),
    ).toBeLessThan(FITS);
  });

  test("of two parameters have the joint law, and are independent of each other", () => {
    const m = model("x ~ normal(mu, 1/sqrt(tau)); mu ~ normal(0, 1/sqrt(tau)); tau ~ gamma(1, 1)");
    // tau ~ gamma(2.5, 3.5), and mu given tau is normal with mean 1.5 and precision 4 tau.
    const { mu, tau } = posterior(m, [1, 2, 3]).draws(N, { seed: 3 });
    const z = mu.map((x, i) => (x - 1.5) * Math.sqrt(4 * tau[i]));
    expect(
      gammaScore(
        tau.map((x) => 3.5 * x),
        2.5,
      ),
    ).toBeLessThan(FITS);
    expect(normalScore(z)).toBeLessThan(FITS);
    expect(
      normalScore(
        z
          .slice(1)
          .map((x, i) => (x + z[i]) / Math.SQRT2)
          .filter((_, i) => i % 2),
      ),
    ).toBeLessThan(FITS);
    expect(new Set(mu).size).toBe(N);
  });

  test("reach the neck of a funnel", () => {
    const children = ["a", "b", "c", "d"].map((name) => `${name} ~ normal(0, exp(s))`).join("; ");
    const m = model(`x ~ normal(a + b + c + d, 1e9); ${children}; s ~ normal(0, 2)`);
    const { s, c } = posterior(m, [0]).draws(N);
    expect(normalScore(s.map((x) => x / 2))).toBeLessThan(FITS);
    expect(normalScore(c.map((x, i) => x / Math.exp(s[i])))).toBeLessThan(FITS);
  });

  test("visit mirror modes equally often", () => {
    const m = model("x ~ mix(w, normal(a, 1), normal(b, 1)); w ~ beta(2, 2); a ~ normal(0, 5); b ~ normal(0, 5)");
    const { a, b } = posterior(m, [-3.5, -2.5, 2.4, 3.6], { counts: [7, 8, 5, 5] }).draws(N);
    expect(Math.abs(mean(a.map((x, i) => x > b[i])) - 0.5)).toBeLessThan((FITS * 0.5) / Math.sqrt(N));
  });

  test("of a count and a continuous parameter have the joint law, in no order", () => {
    // The 2 successes leave k − 2 ~ poisson(6(1 − p)), and p ~ gamma(3, 6) cut off at 1.
    const m = model("x ~ binomial(k, p); k ~ poisson(6); p ~ uniform(0, 1)");
    const { k, p } = posterior(m, [2]).draws(N);
    const cdf = (x) => logGammaCdf(3)(Math.log(6 * x)) / logGammaCdf(3)(Math.log(6));
    expect(continuousScore(p, grid(0.01, 0.99, 50), cdf)).toBeLessThan(FITS);
    const ratio = (j) => ((6 / (j + 1)) * (j + 1)) / (j + 2);
    expect(discreteScore(k, 2, 40, ratio)).toBeLessThan(FITS);
    expect(discreteScore(k.slice(0, 1000), 2, 40, ratio)).toBeLessThan(FITS);
    expect(Math.abs(mean(k.map((x, i) => (x - 2 - 6 * (1 - p[i])) * p[i])))).toBeLessThan((FITS * 0.9) / Math.sqrt(N));
  });

  test("of a count with a wide posterior take every whole number", () => {
    const { k } = posterior(model("x ~ binomial(k, 0.5); k ~ poisson(2e10)"), [1e10]).draws(N);
    expect(k.every(Number.isInteger)).toBe(true);
    expect(new Set(k).size).toBeGreaterThan(0.95 * N);
    expect(normalScore(k.map((x) => (x - 2e10) / 1e5))).toBeLessThan(FITS);
  });

  test("fall to the branches of a mixed prior by their posterior weights", () => {
    const m = model("x ~ normal(mu, 1); mu ~ mix(0.5, discrete([0], [1]), normal(0, 1))");
    const { mu } = posterior(m, [1]).draws(N);
    const slab = mu.filter((x) => x !== 0);
    const share = 1 / (1 + Math.SQRT2 * Math.exp(-0.25));
    expect(fitScore([slab.length, N - slab.length], [share, 1 - share])).toBeLessThan(FITS);
    expect(normalScore(slab.map((x) => (x - 0.5) * Math.SQRT2))).toBeLessThan(FITS);
  });

  test("of a categorical model are Dirichlet, with a list for each symbol", () => {
    const { p } = posterior(model("x ~ categorical(p); p ~ dirichlet([1, 1, 1])"), [1, 1, 2]).draws(N);
    expect(p).toHaveLength(3);
    expect(continuousScore(p[0], grid(0.01, 0.9, 50), (x) => 1 - (1 - x) ** 5)).toBeLessThan(FITS);
    expect(mean(p[1])).toBeCloseTo(0.5, 2);
    expect(p[0][7] + p[1][7] + p[2][7]).toBeCloseTo(1, 14);
  });

  test("depend on the seed alone", () => {
    const fit = posterior(model("x ~ cauchy(mu, s); mu ~ normal(0, 5); s ~ lognormal(0, 1)"), [1, 2, 9]);
    expect(fit.draws(50, { seed: 2 })).toEqual(fit.draws(50, { seed: 2 }));
    expect(fit.draws(50, { seed: 2 }).mu).not.toEqual(fit.draws(50).mu);
    expect(fit.draws(0).mu).toHaveLength(0);
  });

  test("refuse a bad or excessive number", () => {
    const fit = posterior(model("x ~ normal(mu, s); mu ~ normal(0, 5); s ~ lognormal(0, 1)"), [1, 2]);
    expect(() => fit.draws(2.5)).toThrow(expect.objectContaining({ code: "OPTION" }));
    expect(() => fit.draws(5, { sed: 1 })).toThrow(expect.objectContaining({ code: "OPTION" }));
    expect(() => fit.draws(1e8)).toThrow(expect.objectContaining({ code: "LIMIT" }));
  });
});

test.each([
  ["gumbel(mu, s)", "gumbel(1, 2)"],
  ["mix(0.3, normal(-1, 1), normal(mu, s))", "mix(0.3, normal(-1, 1), normal(2, 0.7))"],
])("of %s on summarised data keep to where the summary holds", (likelihood, law) => {
  const m = model(`x ~ ${likelihood}; mu ~ normal(0, 5); s ~ gamma(3, 2)`);
  const fit = posterior(m, sample(law, { n: 3000 }));
  const draws = fit.draws(4000);
  for (const name of m.parameters) {
    const z = Array.from(draws[name], (value) => (value - fit.mean[name]) / fit.sd[name]);
    expect(Math.abs(z.reduce((a, b) => a + b)) / Math.sqrt(4000)).toBeLessThan(4);
    expect(z.reduce((a, b) => a + b * b, 0) / 4000).toBeCloseTo(1, 0.7);
  }
});
