import { describe, expect, it } from "vitest";
import { expansion, model } from "../../src/index.ts";

const { log, PI, E, sqrt } = Math;
const logNormal = (x, mu, sigma) => -0.5 * ((x - mu) / sigma) ** 2 - log(sigma * sqrt(2 * PI));
const formula = (n, d, determinant, logPrior) => 0.5 * d * log(n / (2 * PI * E)) + 0.5 * log(determinant) - logPrior;
const refusal = (pattern) => expect.objectContaining({ code: "CONDITION", message: expect.stringMatching(pattern) });

describe("for a well-specified model", () => {
  it.each([
    ["x ~ bernoulli(t); t ~ uniform(0, 1)", 0.2, 1 / 0.16, 0],
    ["x ~ binomial(7, t); t ~ uniform(0, 1)", 1e-6, 7 / (1e-6 * (1 - 1e-6)), 0],
    ["x ~ geometric(t); t ~ uniform(0, 1)", 1e-5, 1 / (1e-10 * (1 - 1e-5)), 0],
    ["x ~ poisson(t); t ~ uniform(0, 1e10)", 3e9, 1 / 3e9, -log(1e10)],
    ["x ~ cauchy(t, 3); t ~ normal(0, 2)", 1, 1 / 18, logNormal(1, 0, 2)],
    ["x ~ logistic(t, 1e-9); t ~ normal(0, 2)", 0, 1e18 / 3, logNormal(0, 0, 2)],
    ["x ~ normal(t, 1); t ~ normal(0, 1e-3)", 1, 1, logNormal(1, 0, 1e-3)],
    ["x ~ half_cauchy(t); t ~ exponential(1)", 2, 1 / 8, -2],
    ["x ~ weibull(3, t); t ~ exponential(1)", 2, 9 / 4, -2],
    ["x ~ laplace(t, 2); t ~ normal(0, 2)", 1, 1 / 4, logNormal(1, 0, 2)],
    ["x ~ density(-t * x^4, -inf, inf); t ~ exponential(1)", 2, 1 / 16, -2],
  ])("%s gives (1.4), with I = J", (text, t, information, logPrior) => {
    const result = expansion(model(text), { truth: { t }, n: 500 });
    expect(result.value).toBeCloseTo(formula(500, 1, information, logPrior), 8);
    expect(result.I[0][0] / information).toBeCloseTo(1, 8);
    expect(result.J).toEqual(result.I);
    expect(result.divergence).toBe(0);
  });

  it("has terms that add up to its value, and matrices in the order of the priors", () => {
    const m = model("x ~ normal(mu, sigma); sigma ~ exponential(1); mu ~ normal(0, 1)");
    const { value, terms, I } = expansion(m, { truth: { mu: 0, sigma: 2 }, n: 50 });
    expect(Object.values(terms).reduce((a, b) => a + b)).toBeCloseTo(value, 12);
    expect([I[0][0], I[0][1], I[1][1]]).toEqual([0.5, 0, 0.25].map((entry) => expect.closeTo(entry, 10)));
  });

  it("takes a steep prior for continuous", () => {
    const { terms } = expansion(model("x ~ normal(t, 1); t ~ normal(0, 10)"), { truth: { t: 1e9 }, n: 10 });
    expect(terms.prior / 5e15).toBeCloseTo(1, 12);
  });

  it("does not depend on the parametrisation", () => {
    const scale = expansion(model("x ~ gumbel(0, b); b ~ lognormal(1, 2)"), { truth: { b: 3 }, n: 99 });
    const logScale = expansion(model("x ~ gumbel(0, exp(t)); t ~ normal(1, 2)"), { truth: { t: log(3) }, n: 99 });
    expect(scale.value).toBeCloseTo(logScale.value, 10);
  });

  it("sums over mirror images, and says which they are", () => {
    const m = model("x ~ mix(w, normal(a, 1), normal(b, 1)); w ~ beta(2, 2); a ~ normal(0, 5); b ~ normal(0, 5)");
    const { terms, equivalents, value, upperBounds } = expansion(m, { truth: { w: 0.3, a: -1, b: 2 }, n: 1e4 });
    expect(terms.equivalents).toBeCloseTo(-log(2), 7);
    expect(equivalents).toEqual([{ w: expect.closeTo(0.7, 7), a: expect.closeTo(2, 7), b: expect.closeTo(-1, 7) }]);
    expect(upperBounds.differentiable - value).toBeCloseTo(log(2), 7);
  });

  it("finds all six labellings of three components", () => {
    const m = model(`x ~ mix(1/3, normal(a, 1), mix(0.5, normal(b, 1), normal(c, 1)))
      a ~ normal(0, 5); b ~ normal(0, 5); c ~ normal(0, 5)`);
    expect(expansion(m, { truth: { a: -3, b: 0, c: 4 }, n: 1e4 }).terms.equivalents).toBeCloseTo(-log(6), 7);
  });

  it("weights each image of a periodic family by its prior", () => {
    const m = model("x ~ normal(sin(t), 1); t ~ normal(0, 6)");
    const images = Array.from({ length: 21 }, (_, i) => [0.5 + 2 * PI * (i - 10), PI - 0.5 + 2 * PI * (i - 10)]).flat();
    const share = images.reduce((sum, t) => sum + Math.exp(logNormal(t, 0, 6) - logNormal(0.5, 0, 6)), 0);
    expect(expansion(m, { truth: { t: 0.5 }, n: 100 }).terms.equivalents).toBeCloseTo(-log(share), 6);
  });
});

describe("for a misspecified model", () => {
  const m = model("x ~ normal(mu, 1); mu ~ normal(0, 3)");

  it("gives the closest θ, the divergence, I ≠ J and the decomposition (2.9)", () => {
    const result = expansion(m, { truth: "normal(0.5, 2)", n: 1e4 });
    const divergence = 1.5 - log(2);
    expect(result.theta.mu).toBeCloseTo(0.5, 10);
    expect(result.divergence).toBeCloseTo(divergence, 12);
    expect([result.I[0][0], result.J[0][0]]).toEqual([expect.closeTo(4, 9), expect.closeTo(1, 9)]);
    expect(result.value).toBeCloseTo(1e4 * divergence + 0.5 * log(1e4 / (2 * PI)) - logNormal(0.5, 0, 3) - 2, 7);
  });

  it("has the bounds (2.10) and (2.12), half the trace apart", () => {
    const { value, upperBounds } = expansion(m, { truth: "normal(0.5, 2)", n: 100 });
    expect(upperBounds).toEqual({ smooth: expect.closeTo(value + 2, 9), differentiable: expect.closeTo(value, 9) });
  });

  it("finds no divergence in a member of the family that is given as text", () => {
    const asText = expansion(m, { truth: "normal(0.5, 1)", n: 1e12 });
    expect(asText.value).toBeCloseTo(expansion(m, { truth: { mu: 0.5 }, n: 1e12 }).value, 8);
  });

  it("takes J from the divergence where the log-density has a kink", () => {
    const { theta, J } = expansion(model("x ~ laplace(mu, 1); mu ~ normal(0, 3)"), { truth: "exponential(2)", n: 10 });
    expect(theta.mu).toBeCloseTo(log(2) / 2, 8);
    expect(J[0][0]).toBeCloseTo(2, 6);
  });

  it("finds the lower of two minima", () => {
    const cauchy = model("x ~ cauchy(mu, 1); mu ~ normal(0, 100)");
    const { theta } = expansion(cauchy, { truth: "mix(0.45, normal(0, 1), normal(60, 1))", n: 10 });
    expect(theta.mu).toBeCloseTo(60, 1);
  });
});

it.each([
  ["x ~ normal(t, 1); t ~ uniform(0, 1)", { t: 1 }, /boundary/],
  ["x ~ normal(t, 1); t ~ uniform(0, 1)", "normal(3, 1)", /boundary/],
  ["x ~ normal(t, 1); t ~ uniform(0, 1)", { t: 2 }, /zero/],
  ["x ~ normal(t, 1); t ~ mix(0.5, uniform(0, 1), normal(0, 1))", { t: 1 }, /jumps/],
  ["x ~ normal(t, 1); t ~ mix(0.5, discrete([0], [1]), normal(0, 1))", { t: 0 }, /atom/],
  ["x ~ normal(t, 1); t ~ poisson(3)", { t: 2 }, /discrete/],
  ["x ~ normal(t^2, 1); t ~ normal(0, 1)", { t: 0 }, /singular/],
  ["x ~ normal(t^2, 1); t ~ uniform(-1, 3)", { t: 1 }, /same law lies on the boundary/],
  ["x ~ normal(a * b, 1); a ~ normal(0, 1); b ~ normal(0, 1)", { a: 1, b: 2 }, /moving a by -?0.5 and b by -?1/],
  ["x ~ mix(w, normal(0, 1), normal(t, 1)); w ~ beta(2, 2); t ~ normal(0, 3)", { w: 0.4, t: 0 }, /moving w/],
  ["x ~ truncate(normal(0, 1), t, inf); t ~ normal(0, 1)", { t: 0 }, /support/],
  ["x ~ normal(t, 1); t ~ normal(0, 1)", "cauchy(0, 1)", /infinite at every θ/],
  ["x ~ exponential(t); t ~ exponential(1)", "normal(5, 1)", /infinite at every θ/],
  ["x ~ poisson(t); t ~ exponential(1)", "gamma(5, 1)", /continuous/],
  ["x ~ uniform(0, t); t ~ exponential(1)", "exponential(1)", /infinite at every θ/],
  ["x ~ cauchy(t, 1); t ~ normal(0, 50)", "mix(0.5, normal(-9, 1), normal(9, 1))", /equally close/],
])("refuses %s at %j, and says why", (text, truth, reason) => {
  expect(() => expansion(model(text), { truth, n: 100 })).toThrow(refusal(reason));
});

it.each([
  [{ n: 10 }, /truth/],
  [{ truth: { mu: 0 }, n: 10 }, /truth.sigma/],
  [{ truth: { mu: 0, sigm: 1 }, n: 10 }, /Did you mean sigma/],
  [{ truth: { mu: 0, sigma: -1 }, n: 10 }, /out of its range/],
  [{ truth: { mu: 0, sigma: 0 }, n: 10 }, /out of its range/],
  [{ truth: { mu: 0, sigma: 1 }, n: 0.5 }, /whole number/],
])("refuses the options %j", (options, reason) => {
  const m = model("x ~ normal(mu, sigma); mu ~ normal(0, 1); sigma ~ exponential(1)");
  expect(() => expansion(m, options)).toThrow(
    expect.objectContaining({ code: "OPTION", message: expect.stringMatching(reason) }),
  );
});

it("names the covariates that have no law", () => {
  const m = model("y ~ normal(b * dose, 1); b ~ normal(0, 1)");
  expect(() => expansion(m, { truth: { b: 1 }, n: 10 })).toThrow(/dose/);
});

it("finds J where the truth has its kink at the model's", () => {
  const { J } = expansion(model("x ~ laplace(mu, 1); mu ~ normal(0, 3)"), { truth: "laplace(1, 2)", n: 100 });
  expect(J[0][0]).toBeCloseTo(0.5, 8);
});

it.each([
  ["x ~ mix(w, normal(0, 1), normal(b, 1)); w ~ beta(2, 2); b ~ normal(0, 3)", "normal(0, 0.8)"],
  ["x ~ normal(t^2, 1); t ~ normal(0, 2)", "normal(0, 1)"],
])("takes no rounding for information in %s under %s", (text, truth) => {
  expect(() => expansion(model(text), { truth, n: 200 })).toThrow("J is singular");
});
