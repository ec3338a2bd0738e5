import { expect, test } from "vitest";
import { evidence, model, sample } from "../../src/index.ts";
import { failsWith, near } from "../expectations.js";

const meanOf = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const LINE = model("y ~ normal(b * x, 0.5); b ~ normal(0, 1)");

test("a data set has the law of its covariates, and of its observed columns given those", () => {
  const options = { truth: { b: 2 }, covariates: "x ~ normal(3 * z, 1); z ~ bernoulli(0.25)", n: 1e5 };
  const { x, y, z } = sample(LINE, options);
  near(meanOf(z), 0.25, 0.006);
  near(meanOf(x.map((value, row) => (value - 3 * z[row]) ** 2)), 1, 0.02);
  near(meanOf(y.map((value, row) => (value - 2 * x[row]) ** 2)), 0.25, 0.005);
  expect(sample(LINE, { ...options, n: 9 })).toEqual(sample(LINE, { ...options, n: 9, seed: 1 }));
  expect(sample(LINE, { ...options, n: 9, seed: 2 }).y).not.toEqual(sample(LINE, { ...options, n: 9 }).y);
});

test("the rows of a design are drawn whole, text and all", () => {
  const m = model('y ~ normal(b * x + (g == "low"), 1); b ~ normal(0, 1)');
  const data = sample(m, { truth: { b: 1 }, covariates: { x: [1, 2, 2], g: ["low", "high", "high"] }, n: 30000 });
  expect(data.g.every((label, row) => (label === "low") === (data.x[row] === 1))).toBe(true);
  near(meanOf(data.x), 5 / 3, 0.012);
  expect(evidence(m, data).n).toBe(30000);
});

test("a series has n rows beside those that are conditioned on, and starts from its stationary law", () => {
  const m = model("y ~ normal(r * lag(y, 2) + lag(x), 1e-6); r ~ normal(0, 1)");
  const data = sample(m, { truth: { r: 0.5 }, covariates: "x ~ normal(0, 1)", n: 20 });
  expect(data.y.length).toBe(22);
  for (let row = 2; row < 22; row++) near(data.y[row], 0.5 * data.y[row - 2] + data.x[row - 1], 1e-5);
  const firsts = Array.from(
    { length: 400 },
    (_, seed) => sample(LINE, { truth: "normal(0.9 * lag(y), 1)", covariates: { x: [1] }, n: 1, seed }).y[0],
  );
  near(meanOf(firsts.map((value) => value * value)), 1 / 0.19, 1.5);
});

test("a censored value lies on its end, and a model of one number needs no covariates", () => {
  const { t } = sample(model("t ~ censor(exponential(r), 0, 1); r ~ log_flat()"), { truth: { r: 1 }, n: 1e5 });
  near(meanOf(t.map((value) => Number(value === 1))), Math.exp(-1), 0.006);
  expect(sample(model("x ~ categorical(p); p ~ dirichlet(3, 1)"), { truth: { p: [0, 0, 1] }, n: 2 }).x).toEqual(
    Float64Array.of(2, 2),
  );
});

test("what has no law is refused", () => {
  failsWith("OPTION", () => sample(LINE, { truth: { b: 1 }, n: 5 }));
  failsWith("OPTION", () => sample(LINE, { covariates: { x: [1] }, n: 5 }));
  failsWith("OPTION", () => sample(LINE, { truth: "y ~ normal(0, x)", covariates: { x: [-1] }, n: 5 }));
  failsWith("LIMIT", () => sample(LINE, { truth: { b: 1 }, covariates: { x: [1] }, n: 1e8 }));
  failsWith("CONDITION", () => sample(model("y ~ loglik(-(y - m)^2); m ~ normal(0, 1)"), { truth: { m: 0 }, n: 5 }));
});
