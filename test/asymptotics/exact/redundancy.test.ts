import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { exactRedundancy } from "../../../src/asymptotics/exact/redundancy.js";
import { summedRedundancy } from "../../../src/asymptotics/exact/summed.js";
import { model, structureOf } from "../../../src/model/model.js";

const REFERENCE = JSON.parse(readFileSync(new URL("reference.json", import.meta.url), "utf8"));
const COIN = model("x ~ bernoulli(p); p ~ beta(0.5, 0.5)");

/** Formula (1.4) of Clarke and Barron, from det I and the prior's density. */
const expansion = (n, d, determinant, density) =>
  (d / 2) * Math.log(n / (2 * Math.PI * Math.E)) + 0.5 * Math.log(determinant) - Math.log(density);

describe("exact D_n", () => {
  test.each(REFERENCE)("of %s is within its error of the sum in 40 digits", (text, theta, n, reference) => {
    const { value, error } = exactRedundancy(model(text), theta, n);
    expect(Math.abs(value - reference)).toBeLessThan(error);
    expect(error).toBeLessThan(1e-9);
  });

  test.each([
    ["x ~ bernoulli(p); p ~ beta(0.5, 2)", [0, 1e-9, 0.3, 1]],
    ["x ~ binomial(20, p); p ~ beta(0.001, 300)", [0.3]],
    ["x ~ geometric(p); p ~ beta(2, 0.01)", [0.3, 1]],
    ["x ~ poisson(2 * r); r ~ gamma(2, 0.1)", [0, 3]],
    ["x ~ exponential(1 / m); m ~ inv_gamma(2, 3)", [3, 1e9]],
    ["x ~ normal(m, 2); m ~ normal(1e9, 3)", [1e9 + 1]],
    ["x ~ normal(1, 2 * sqrt(v)); v ~ inv_gamma(2, 3)", [3]],
  ])("of %s is the same by the transform and by the sum", (text, truths) => {
    const m = model(text);
    for (const theta of truths) {
      for (const n of [1, 7, 1000, 1e9, 1e12]) {
        const [closed, summed] = [exactRedundancy(m, [theta], n), summedRedundancy(structureOf(m), [theta], n)];
        expect(Math.abs(closed.value - summed.value)).toBeLessThan(closed.error + summed.error);
        expect(closed.error).toBeLessThan(1e-11);
        expect(Math.abs(closed.value - summed.value)).toBeLessThan(1e-8);
      }
    }
  });

  test("is 0 for no data, and meets the expansion at n = 2^53", () => {
    expect(exactRedundancy(COIN, [0.3], 0)).toEqual({ value: 0, error: 0 });
    expect(exactRedundancy(COIN, [0.3], 2 ** 53).value).toBeCloseTo(expansion(2 ** 53, 1, 1, 1 / Math.PI), 12);
    const both = model("x ~ normal(m, sqrt(v)); m ~ normal(0, sqrt(v)); v ~ inv_gamma(1, 1)");
    const density = Math.exp(-1) / Math.sqrt(2 * Math.PI);
    expect(exactRedundancy(both, [0, 1], 2 ** 53).value).toBeCloseTo(expansion(2 ** 53, 2, 0.5, density), 11);
  });

  test("has differences that resolve the risk 1/(2n) at n = 1e9", () => {
    const risk = exactRedundancy(COIN, [0.3], 1e9 + 1).value - exactRedundancy(COIN, [0.3], 1e9).value;
    expect(risk * 2e9).toBeCloseTo(1, 3);
  });

  test("of one symbol out of thousands is the divergence from the prior mean", () => {
    const weights = Array.from({ length: 3000 }, (_, symbol) => 1 / (1 + (symbol >> 1)));
    const sum = weights.reduce((a, b) => a + b);
    const p = weights.map((weight) => weight / sum);
    const divergence = p.reduce((total, each) => total + each * Math.log(3000 * each), 0);
    const m = model("x ~ categorical(p); p ~ dirichlet(3000, 0.5)");
    expect(exactRedundancy(m, p, 1).value).toBeCloseTo(divergence, 10);
  });

  test("keeps a rare symbol whose complement rounds to 1", () => {
    const m = model("x ~ categorical(p); p ~ dirichlet(2, 0.5)");
    expect(exactRedundancy(m, [1, 1e-17], 1e15).value).toBeCloseTo(exactRedundancy(COIN, [1e-17], 1e15).value, 11);
  });

  test("does not depend on how the prior is spelt", () => {
    const closed = exactRedundancy(COIN, [0.3], 500).value;
    for (const text of [
      "x ~ bernoulli(p); p ~ jeffreys(0, 1)",
      "x ~ bernoulli(p); p ~ mix(0.3, beta(0.5, 0.5), beta(0.5, 0.5))",
    ]) {
      expect(exactRedundancy(model(text), [0.3], 500).value).toBeCloseTo(closed, 8);
    }
    const angle = model("x ~ bernoulli(sin(t)^2); t ~ uniform(0, pi / 2)");
    expect(exactRedundancy(angle, [Math.asin(Math.sqrt(0.3))], 500).value).toBeCloseTo(closed, 8);
  });

  test("tends to −log w(θ₀) at an atom, and is infinite where the prior rules out possible data", () => {
    const spike = model("x ~ poisson(r); r ~ discrete([1, 2], [0.25, 0.75])");
    expect(exactRedundancy(spike, [1], 1e12).value).toBeCloseTo(Math.log(4), 8);
    const certain = model("x ~ bernoulli(p); p ~ discrete([0, 1], [0.5, 0.5])");
    expect(exactRedundancy(certain, [0.5], 2).value).toBe(Infinity);
  });

  test.each([
    ["x ~ cauchy(m, 1); m ~ normal(0, 1)", [0]],
    ["x ~ poisson(t * r); r ~ gamma(2, 1)", [1]],
    ["x ~ bernoulli(p); p ~ beta(1, 1)", [1.5]],
    ["x ~ exponential(r); r ~ gamma(1, 1)", [0]],
    ["x ~ normal(0, sqrt(v)); v ~ inv_gamma(1, 1)", [-1]],
  ])("is undefined for %s at %j", (text, theta) => {
    expect(exactRedundancy(model(text), theta, 10)).toBeUndefined();
  });
});
