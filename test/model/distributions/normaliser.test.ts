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
