import { expect, test } from "vitest";
import { model, posterior, posteriorTail } from "../../src/index.js";

const TIMES = [1, 2, 0.5, 1.4, 3, 0.8];
const weibull = (definition) =>
  model(`x ~ weibull(k, s); k ~ lognormal(0, 1); s ~ lognormal(0, 1); t = 0; S = ${definition}`);

test.each([
  ["exp(-(t/s)^k)", 1],
  ["1 - exp(-(t/s)^k)", 0],
  ["2 + 1 / (1 + (t/s)^k)", 3],
  ["k / s * (t/s)^(k + 1)", 0],
  ["exp(-t / s)", 1],
  ["inv_logit(k + t) / inv_logit(k)", 1],
])("the constant %s has all its probability at %d", (definition, value) => {
  const found = posterior(weibull(definition), TIMES, { tolerance: 1e-3 });
  expect(found.summary().at(-1)).toEqual({ name: "S", mean: value, sd: 0, lower: value, median: value, upper: value });
  expect(found.mode.S).toBe(value);
  expect([...found.draws(2).S]).toEqual([value, value]);

  const options = { parameter: "S", center: value - 2, epsilon: 1, tolerance: 1e-3 };
  expect(posteriorTail(weibull(definition), TIMES, options)).toMatchObject({ logUpper: 0, logLower: -Infinity });
});

test("a constant is derived only if it names parameters and no data", () => {
  const text = "y ~ normal(a + w, 1); a ~ normal(0, 1); t = 0; u = t + 1; v = t * a; w = t * a * x; z = v + u";
  expect(model(text).derived).toEqual(["v", "z"]);
});
