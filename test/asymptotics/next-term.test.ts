import { expect, test } from "vitest";
import { expansion, expansionOnset, model, redundancy } from "../../src/index.js";
import { near } from "../expectations.js";

const coefficientOf = (text, truth, covariates) => expansion(model(text), { truth, covariates, n: 1 }).nextTerm;

test.each([
  ["x ~ bernoulli(p); p ~ beta(2, 3)", { p: 0.3 }],
  ["x ~ bernoulli(inv_logit(t)); t ~ student_t(3, 1, 0.5)", { t: -0.4 }],
  ["x ~ poisson(rate); rate ~ lognormal(0, 1)", { rate: 2.5 }],
  ["x ~ exponential(rate); rate ~ mix(0.3, gamma(9, 3), gamma(2, 1))", { rate: 2 }],
  ["x ~ normal(mu, sqrt(v)); mu ~ normal(1, sqrt(v)); v ~ inv_gamma(3, 2)", { mu: 0.2, v: 1.7 }],
  ["x ~ categorical(p); p ~ dirichlet([0.5, 1, 2, 1.5])", { p: [0.1, 0.2, 0.3, 0.4] }],
  ["x ~ normal(m, 1); m ~ normal(0, t); t ~ gamma(3, 2)", { m: 0.8 }],
  // Its two mirror images have other priors.
  ["x ~ normal(t^2, 1); t ~ normal(0.5, 1)", { t: 1.3 }],
])("the next term of %s is what the exact D_n extrapolates to", async (text, truth) => {
  const m = model(text);
  const [coarse, fine] = await Promise.all([2000, 4000].map((n) => redundancy(m, { truth, n, method: "exact" })));
  const [first, second] = [coarse, fine].map(({ n, value, expansion }) => n * (value - expansion));
  near(100 * expansion(m, { truth, n: 100 }).nextTerm, 2 * second - first, 2e-4 * (1 + Math.abs(second)));
});

test("a Cauchy location has Efron's curvature of 5/2", () => {
  near(coefficientOf("x ~ cauchy(m, 1); m ~ normal(0, 2)", { m: 1 }), -5 / 8 - 2 * (-1 / 4 + 1 / 32), 1e-7);
});

test("the design's own spread enters the term of a regression", () => {
  const text = "y ~ normal(a + b * x, 1); a ~ normal(0, 2); b ~ normal(0, 2)";
  near(coefficientOf(text, { a: 0.5, b: 1 }, "x ~ normal(1, 1)"), -17 / 64, 1e-6);
});

test.each([
  ["x ~ laplace(m, 1); m ~ normal(0, 2)", { m: 0.3 }],
  ["x ~ normal(m, 1); m ~ laplace(0, 2)", { m: 0 }],
  ["x ~ normal(m, 1); m ~ normal(0, 2)", "student_t(8, 0.5, 1)"],
  ["x ~ normal(r * lag(x), 1); r ~ uniform(-1, 1)", { r: 0.5 }],
  ["y ~ normal(b * x, 1); b ~ normal(0, 1)", { b: 1 }, "x ~ student_t(3, 0, 1)"],
])("%s has none at %j", (text, truth, covariates) => {
  expect(coefficientOf(text, truth, covariates)).toBeNull();
});

test("the onset is found in long steps where the next term holds", async () => {
  const onset = await expansionOnset(model("x ~ bernoulli(p); p ~ beta(2, 3)"), { truth: { p: 0.3 }, gap: 0.001 });
  expect(onset.predicted).toBe(4040);
  near(onset.n, 4040, 10);
  expect(onset.sizes.filter(({ n }) => n > 1e4).length).toBeLessThan(8);
});
