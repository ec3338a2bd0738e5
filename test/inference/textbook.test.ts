// Models from the examples of BUGS, Stan, brms and lme4. The data of pumps, seeds, surgical, salm and dyes is that of the
// BUGS examples (Spiegelhalter, Thomas, Best and Gilks 1996, volume 1), and the rest is simulated. Each reference is from
// randomised quasi-Monte Carlo in SciPy, with the levels integrated by trapezoid sums or in closed form.
import { test } from "vitest";
import { evidence, model, posterior, posteriorTail, sample } from "../../src/index.js";
import { failsWith, near } from "../expectations.js";
import CASES from "./textbook-cases.json";

const named = (word) => CASES.find(({ name }) => name.includes(word));

test.each(CASES)("the evidence of $name", ({ text, data, logEvidence, standardError }) => {
  const found = evidence(model(text), data);
  near(found.logEvidence, logEvidence, found.error + 4 * standardError);
});

test.each(CASES.filter(({ parameter }) => parameter))(
  "a mean in $name",
  ({ text, data, parameter, mean, meanError }) => {
    const found = posterior(model(text), data);
    near(found.mean[parameter], mean, found.errors.mean[parameter] + 4 * meanError);
  },
);

const withScalesKnown = {
  text: "y ~ student_t(4, a + u[g], 0.7); u[g] ~ normal(0, 1.5); a ~ normal(0, 5)",
  data: named("Student").data,
};

test.each([
  ["a level that is normal given the rest", named("radon"), "a[3]"],
  ["a level that is not log-concave", withScalesKnown, "u[0]"],
  ["a coefficient among kinks", named("stacks"), "b"],
  ["a precision that the nodes only come near", named("salm"), "tau"],
])("the interval of %s leaves the tails that integrals give", (_, { text, data }, parameter) => {
  const m = model(text);
  const found = posterior(m, data);
  const [lower, upper] = [0.025, 0.975].map((p) => found.quantile(parameter, p));
  const interval = { parameter, center: (lower + upper) / 2, epsilon: (upper - lower) / 2, tolerance: 4e-3 };
  const { logLower, logUpper } = posteriorTail(m, data, interval);
  // A hundredth of a standard deviation moves such a tail by 2.4%.
  near(logLower, Math.log(0.025), 0.03);
  near(logUpper, Math.log(0.025), 0.03);
});

test("a level with two far peaks keeps both", () => {
  const m = model("y ~ student_t(4, u[g], s); u[g] ~ normal(0, 30); s ~ uniform(0.01, 0.02)");
  const y = [-10, -10.01, -9.99, -10.005, 10, 10.01, 9.99, 10.005];
  const found = posterior(m, { y, g: y.map(() => 0) });
  near(found.quantile("u[0]", 0.25), -10, 0.01);
  near(found.quantile("u[0]", 0.75), 10, 0.01);
});

test("the concentration of beta levels under a Pareto prior has no standard deviation", () => {
  const { text, data } = named("binary trials");
  failsWith("CONDITION", () => posterior(model(text), data).sd.k);
});

test("a tobit whose line can pass through both uncensored rows has a finite evidence", () => {
  const m = model("y ~ censor(normal(a + b * x, s), 0, inf); a ~ normal(0, 2); b ~ normal(0, 2); s ~ half_normal(1)");
  // From SciPy.
  near(evidence(m, { y: [0, 0, 1, 2.5], x: [0, 1, 2, 3] }).logEvidence, -4.866, 1e-3);
});

test("a survival probability that comes extremely near 0 has the quantiles of its cumulative hazard", () => {
  const m =
    model(`t ~ survival(weibull(k, exp(a + b * x)), seen); k ~ lognormal(0, 0.5); a ~ normal(2, 2); b ~ normal(0, 1)
    alive = exp(-(60 / exp(a))^k); log_hazard = k * (log(60) - a)`);
  const found = posterior(m, {
    x: [1, 1, 1, 1, 1, 0, 0, 0, 0, 0],
    t: [9, 14, 21, 30, 30, 2, 5, 7, 12, 16],
    seen: [1, 0, 1, 0, 0, 1, 1, 1, 1, 0],
  });
  for (const p of [0.025, 0.5, 0.975])
    near(Math.log(-Math.log(found.quantile("alive", p))), found.quantile("log_hazard", 1 - p), 1e-4);
});

test("a hinge whose coefficients have no closed form keeps the plateau beyond its rows", () => {
  const m = model(`y ~ normal(log(b0) * (t - q + abs(t - q)) / 2 + log(b1) + log(b2) * t, 1); b0 ~ lognormal(0, 4.74)
    b1 ~ lognormal(0, 6.21); b2 ~ lognormal(0, 30.8); q ~ normal(2.30309, 4.54582)`);
  const y = [-0.92775548, -2.7596915, -1.140949, -1.9173816, -2.5869281, -3.4014584, -0.83896951, -2.0165239];
  const t = [0.03018, 0.2433, 0.461, 0.7224, 0.907, 4.2, 4.468, 4.576];
  const { logEvidence, error } = evidence(m, { y, t }, { tolerance: 0.01 });
  // From the calibration's oracle.
  near(logEvidence, -18.6045447, error);
});

test("an extreme value law whose density has a pole at its end for some shapes has an evidence", () => {
  const x = sample("gev(0, 1, 0.1)", { n: 30, seed: 2 });
  const text = "x ~ gev(mu, s, xi); mu ~ normal(0, 10); s ~ lognormal(0, 1)";
  // Shapes below −0.99 have the poles, and 4.834e-4 of the prior.
  const without = evidence(model(`${text}; xi ~ truncate(normal(0, 0.3), -0.99, inf)`), x, { tolerance: 1e-3 });
  const found = evidence(model(`${text}; xi ~ normal(0, 0.3)`), x, { tolerance: 1e-3 });
  near(found.logEvidence, without.logEvidence + Math.log1p(-4.834e-4), found.error + without.error + 2e-4);
});

test("a hinge with a free noise keeps its plateaus too", () => {
  const m = model(`y ~ normal(log(b0) * (t - q + abs(t - q)) / 2 + log(b1) + log(b2) * t, s); b0 ~ lognormal(0, 1.39)
    b1 ~ lognormal(0, 20.6); b2 ~ lognormal(0, 29.6); q ~ uniform(-144.3, 331.5); s ~ gamma(0.001, 0.001)`);
  const y = [
    7.0228382, 6.3108253, 7.5638115, 6.4851764, 3.9866328, 6.6515932, 10.80257, 11.67907, 12.618105, 15.795992,
    17.296241, 17.855854,
  ];
  const t = [14.3, 27.16, 31.65, 34.89, 43.54, 54.17, 94.04, 105.7, 128, 143.5, 163.2, 172.9];
  const { logEvidence, error } = evidence(m, { y, t }, { tolerance: 0.01 });
  // From the calibration's oracle.
  near(logEvidence, -40.4890584, error);
});
