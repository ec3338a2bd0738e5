// Degenerate models, and those at the ends of what doubles hold.
import { expect, test } from "vitest";
import { checkConditions, model, posterior, posteriorNormality, predictiveRisk, redundancy } from "../../src/index.ts";
import { failsWith, near } from "../expectations.js";

test("moments that are all rounding are refused", () => {
  const fit = posterior(model("x ~ density(-x^2 * a, 0, inf); a ~ poisson(1e9)"), [2, 1, 1e9]);
  failsWith("CONVERGENCE", () => fit.mean.a);
});

test("a simulated value whose square overflows is refused", async () => {
  const m = model("x ~ cauchy(a, a); a ~ beta(1, 1e300)");
  const run = posteriorNormality(m, { truth: { a: 0.5 }, n: 9, replicates: 4 });
  await expect(run).rejects.toMatchObject({ code: "CONVERGENCE" });
});

test("a model with no parameter pays the divergence of an outside truth for each observation", async () => {
  const [m, options] = [model("x ~ normal(0, 1)"), { truth: "normal(1, 1)", n: 10 }];
  near((await redundancy(m, options)).value, 5, 1e-9);
  near((await predictiveRisk(m, options)).value, 0.5, 1e-9);
});

test("a prior whose arguments θ₀ puts out of range has no density there", () => {
  const m = model("x ~ normal(a, 1 + b); a ~ normal(0, b); b ~ half_normal(1)");
  const { clarkeBarron } = checkConditions(m, { truth: { a: 0.5, b: 0 } });
  expect(clarkeBarron.condition2.figures.logPrior).toBe(-Infinity);
});

test("a value that the truth gives a hyperparameter does not enter the prior's density", () => {
  const m = model("x ~ normal(a, 1); a ~ normal(0, b); b ~ half_normal(1)");
  const { clarkeBarron } = checkConditions(m, { truth: { a: 0.5, b: 0 } });
  // A product of two standard normals has the density K₀(|a|)/π.
  near(clarkeBarron.condition2.figures.logPrior, Math.log(0.9244190712276656 / Math.PI), 1e-8);
});
