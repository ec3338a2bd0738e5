// The figures that are read from a posterior's one set of nodes, against closed forms and separate integrals.
import { expect, test } from "vitest";
import { evidence, logLikelihood, model, posterior, posteriorTail, sample } from "../../src/index.ts";
import { failsWith, near } from "../expectations.js";

const { exp, log, sqrt } = Math;
const sum = (values) => values.reduce((a, b) => a + b, 0);
const normals = (n, seed) => sample("normal(0, 1)", { n, seed });
const Z = 1.959963984540054;

function logistic(n, size) {
  const names = Array.from({ length: size }, (_, j) => `b${j}`);
  const columns = Object.fromEntries(names.map((_, j) => [`x${j}`, normals(n, 10 + j)]));
  const y = sample("logistic(0, 1)", { n, seed: 3 }).map((noise, i) => Number(noise < columns.x0[i] - columns.x1[i]));
  const predictor = names.map((name, j) => `${name} * x${j}`).join(" + ");
  const priors = names.map((name) => `${name} ~ normal(0, 2)`).join("; ");
  return [model(`y ~ bernoulli(inv_logit(${predictor})); ${priors}`), { y, ...columns }];
}

test("a sample's quantiles in six dimensions leave the right tails", () => {
  const [m, data] = logistic(300, 6);
  const { lower, upper, mean, sd } = posterior(m, data).summary()[0];
  const interval = { parameter: "b0", center: (lower + upper) / 2, epsilon: (upper - lower) / 2 };
  const { logLower, logUpper } = posteriorTail(m, data, interval);
  // A hundredth of a standard deviation moves such a tail by 2.4%.
  near(logLower, log(0.025), 0.026);
  near(logUpper, log(0.025), 0.026);
  expect(upper - mean).toBeGreaterThan(Z * sd);
});

test("two narrow modes far apart have their quantiles within them", () => {
  const m = model("x ~ normal(a^2, 0.1); a ~ normal(0.5, 2)");
  const lower = posterior(m, [3.2]).quantile("a", 0.025);
  near(posteriorTail(m, [3.2], { parameter: "a", center: 0, epsilon: -lower }).logLower, log(0.025), 1e-3);
});

test("a contrast and its exponential follow from coefficients that were integrated out", () => {
  const text = "y ~ normal(if(g == 1, a, b), s); a ~ flat(); b ~ flat(); s ~ log_flat(); gap = a - b; ratio = exp(a)";
  const [y, g] = [normals(32, 1), Array.from({ length: 32 }, (_, i) => i % 2)];
  const means = [1, 0].map((k) => sum(y.filter((_, i) => g[i] === k)) / 16);
  const scale = sqrt(sum(y.map((each, i) => (each - means[1 - g[i]]) ** 2)) / 30 / 8);
  const found = posterior(model(text), { y, g });
  near(found.mean.gap, means[0] - means[1], found.errors.mean.gap);
  near(found.sd.gap, scale * sqrt(30 / 28), found.errors.sd.gap);
  // Student's 97.5% quantile for 30 degrees of freedom.
  near(found.quantile("gap", 0.975), means[0] - means[1] + 2.0422724563012373 * scale, 1e-5 * scale);
  near(log(found.quantile("ratio", 0.5)), means[0], 1e-5 * scale);
  failsWith("CONDITION", () => found.mean.ratio);
});

test("normal levels shrink as the closed form says, with the uncertainty of their mean", () => {
  const text = "y ~ normal(u[g], 1); u[g] ~ normal(mu, 2); mu ~ flat()";
  const found = posterior(model(text), { y: [1, 4, -2, 5], g: ["a", "b", "c", "d"] }, { tolerance: 1e-6 });
  const [mean, sd] = [0.8 * 4 + 0.2 * 2, sqrt(0.8 + (0.04 * 5) / 4)];
  near(found.mean["u[b]"], mean, found.errors.mean["u[b]"]);
  near(found.sd["u[b]"], sd, found.errors.sd["u[b]"]);
  near(found.quantile("u[b]", 0.025), mean - Z * sd, 1e-5 * sd);
});

test("levels of counts agree with the same levels written one by one", () => {
  const data = { y: [0, 3, 9, 7], g: [1, 1, 2, 2] };
  const rest = "a ~ normal(1, 1)";
  const indexed = posterior(model(`y ~ poisson(exp(u[g])); u[g] ~ normal(a, 0.7); ${rest}`), data, { tolerance: 1e-5 });
  const written = `y ~ poisson(exp(if(g == 1, u1, u2))); u1 ~ normal(a, 0.7); u2 ~ normal(a, 0.7); ${rest}`;
  const plain = posterior(model(written), data);
  near(indexed.mean["u[1]"], plain.mean.u1, indexed.errors.mean["u[1]"] + plain.errors.mean.u1);
  near(indexed.sd["u[2]"], plain.sd.u2, indexed.errors.sd["u[2]"] + plain.errors.sd.u2);
  near(indexed.quantile("u[1]", 0.025), plain.quantile("u1", 0.025), 1e-4 * plain.sd.u1);
  near(indexed.predictive({ y: 2, g: 1 }), plain.predictive({ y: 2, g: 1 }), 1e-5);
});

test("a faint mode far away counts in the variance", () => {
  const found = posterior(model("x ~ cauchy(mu, 1); mu ~ normal(0, 1e6)"), [-0.5, 0.5, 1e5]);
  // The outlier's mode has 2.5·10⁻¹⁰ of the mass, times the prior's fall. The other has a variance of 1.25.
  near(found.sd.mu, sqrt(1.25 + 2.5 * exp(-0.005)), 1e-3);
});

test.each([2, 5])("leave-one-out with %i coefficients is the ratio of two evidences", (size) => {
  const [m, data] = logistic(80, size);
  const { pointwise, elpd, error } = posterior(m, data).loo();
  const all = evidence(m, data);
  const worst = pointwise.indexOf(Math.min(...pointwise));
  const rest = evidence(m, data, { counts: data.y.map((_, row) => Number(row !== worst)) });
  near(pointwise[worst], all.logEvidence - rest.logEvidence, size > 3 ? 4e-3 : 4e-6);
  near(elpd, sum(pointwise), 1e-9);
  expect(error).toBeLessThan(size > 3 ? 0.16 : 1.6e-4);
});

test("leave-one-out of symbols is exact, for any number of them", () => {
  const { pointwise } = posterior(model("x ~ categorical(p); p ~ dirichlet(100, 0.5)"), [3, 3, 7]).loo();
  near(exp(pointwise[0]), 1.5 / 52, 1e-12);
  near(exp(pointwise[2]), 0.5 / 52, 1e-12);
});

test("draws go into logLikelihood as they come", () => {
  const m = model("x ~ normal(mu, s); mu ~ normal(0, 3); s ~ lognormal(0, 1); cv = s / mu");
  const draws = posterior(m, [1, 2, 4]).draws(7);
  const at = { mu: draws.mu[5], s: draws.s[5] };
  near(logLikelihood(m, [1, 2, 4], { at: draws })[5], logLikelihood(m, [1, 2, 4], { at }), 1e-11);
});

function expectTails(m, data, found, parameter) {
  const [lower, upper] = [0.025, 0.975].map((p) => found.quantile(parameter, p));
  const interval = { parameter, center: (lower + upper) / 2, epsilon: (upper - lower) / 2, tolerance: 6e-3 };
  const { logLower, logUpper } = posteriorTail(m, data, interval);
  near(logLower, log(0.025), 0.03);
  near(logUpper, log(0.025), 0.03);
}

test("the intervals of a mixture whose labels can be swapped leave the right tails", () => {
  const m = model(`x ~ mix(w, normal(m1, s1), normal(m2, s2)); w ~ beta(2, 2)
    m1 ~ normal(0, 5); m2 ~ normal(0, 5); s1 ~ lognormal(0, 1); s2 ~ lognormal(0, 1)`);
  const x = normals(300, 4).map((z, i) => (i % 3 === 0 ? 0.7 * z - 3 : z + 2));
  const found = posterior(m, x);
  for (const parameter of ["w", "m1"]) expectTails(m, x, found, parameter);
});

test("the intervals of a small mixed model, which are read from layers, leave the right tails", () => {
  const m = model(`y ~ bernoulli(inv_logit(a + b * x + c * w + u[g])); u[g] ~ normal(0, tau)
    a ~ normal(0, 2); b ~ normal(0, 2); c ~ normal(0, 2); tau ~ half_normal(1)`);
  const [x, w, effects] = [normals(120, 1), normals(120, 2), normals(8, 3)];
  const g = x.map((_, i) => i % 8);
  const y = sample("logistic(0, 1)", { n: 120, seed: 5 }).map((noise, i) => Number(noise < x[i] + effects[g[i]]));
  const data = { y, x, w, g };
  const found = posterior(m, data);
  for (const parameter of ["tau", "a", "u[2]"]) expectTails(m, data, found, parameter);
});

test("a mixture's table is the same on a summary of its rows, and a median may lie between its labels", () => {
  const y = sample("mix(0.35, normal(-2, 0.7), normal(2.5, 1))", { n: 3000, seed: 1 });
  const priors = "w ~ beta(2, 2); a ~ normal(0, 5); b ~ normal(0, 5); s ~ lognormal(0, 1)";
  const summarised = posterior(model(`y ~ mix(w, normal(a, s), normal(b, s)); ${priors}`), y);
  // A covariate keeps the rows from being summarised.
  const whole = posterior(model(`y ~ mix(w, normal(a, s * one), normal(b, s)); ${priors}`), { y, one: y.map(() => 1) });
  const table = summarised.summary();
  for (const [k, row] of whole.summary().entries()) {
    for (const moment of ["mean", "sd"]) near(table[k][moment], row[moment], 0.02 * row.sd);
    // A quantile is held to the width of its own peak.
    for (const end of ["lower", "upper"]) near(table[k][end], row[end], 0.02 * Math.min(row.sd, 0.03));
  }
  expect(Math.abs(summarised.quantile("a", 0.5) - 0.25)).toBeLessThan(2);
});
