// The normalising constant of a `density` comes from a table where it has one argument.
import { expect, it } from "vitest";
import { logLikelihood, model } from "../../../src/index.ts";
import { logGamma } from "../../../src/kernel/math.ts";

const grid = (count, lower, upper) =>
  Array.from({ length: count }, (_, k) => lower + ((upper - lower) * k) / (count - 1));

it.each([
  [
    "an argument of either sign",
    "a * x * y",
    "0, 1",
    grid(401, -30, 30),
    (t) => (t === 0 ? 0 : Math.log(Math.expm1(t) / t)),
  ],
  ["one on many scales", "-y^exp(a * x)", "0, inf", grid(400, -1, 3), (t) => logGamma(1 + Math.exp(-t))],
  [
    "a kink in the argument",
    "-abs(y - a * x)",
    "0.3, inf",
    grid(400, -1, 3),
    (t) => (t < 0.3 ? t - 0.3 : Math.log(2 - Math.exp(0.3 - t))),
  ],
])("it is right in every row for %s", (_, shape, range, x, logMass) => {
  const own = model(`y ~ density(${shape}, ${range}); a ~ normal(0, 1)`);
  const unnormalised = model(`y ~ loglik(${shape}); a ~ normal(0, 1)`);
  const data = { x, y: x.map(() => 0.5) };
  const [whole, part] = [own, unnormalised].map((each) => logLikelihood(each, data, { at: { a: 1 } }));
  expect(part - whole).toBeCloseTo(
    x.reduce((sum, t) => sum + logMass(t), 0),
    9,
  );
});

it.each([
  ["-0.5 * ((y - m) / s)^2 + log(Phi(a * (y - m) / s))", "-inf, inf", Math.log(3 * Math.sqrt(Math.PI / 2))],
  ["-(y - m)^2 / (2 * s) + 0 * a", "-inf, inf", 0.5 * Math.log(6 * Math.PI)],
  ["-s * (y - m)^2 / 2 - a", "-inf, inf", 0.5 * Math.log((2 * Math.PI) / 3) - 1.5],
  ["a * log(y - m) - s * (y - m)", "m, inf", logGamma(2.5) - 2.5 * Math.log(3)],
  ["-abs(y - m)^a / s^a", "-inf, inf", Math.log(6) + logGamma(1 + 1 / 1.5)],
  // Here s is no scale.
  ["-abs(y - m)^a / s", "-inf, inf", Math.log(2) + Math.log(3) / 1.5 + logGamma(1 + 1 / 1.5)],
  ["s * log(y - m) - s * (y - m) + 0 * a", "m, inf", logGamma(4) - 4 * Math.log(3)],
])("a scale is taken out of %s, or left in", (shape, range, logMass) => {
  const priors = "m ~ normal(0, 1); s ~ lognormal(0, 1); a ~ lognormal(0, 1)";
  const [whole, part] = [`density(${shape}, ${range})`, `loglik(${shape})`].map((law) =>
    logLikelihood(model(`y ~ ${law}; ${priors}`), [2], { at: { m: 0.7, s: 3, a: 1.5 } }),
  );
  expect(part - whole).toBeCloseTo(logMass, 10);
});
