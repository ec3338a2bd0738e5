import { describe, expect, test } from "vitest";
import { evidence, model } from "../../src/index.js";
import { categorical, KINDS, regression, smooth } from "./known-evidence.js";

function expectRight({ text, data, exact }, options, method = "importance") {
  const result = evidence(model(text), data, options);
  expect(result.method).toBe(method);
  expect(result.error).toBeLessThanOrEqual(options.tolerance ?? 1e-3);
  expect(Math.abs(result.logEvidence - exact)).toBeLessThanOrEqual(result.error);
}

describe("importance sampling", () => {
  test.each(Object.keys(KINDS))("is right to within its error: %s", (kind) => {
    expectRight(KINDS[kind](1), { method: "importance", tolerance: 3e-3 });
  });

  test("is chosen for many parameters, and reaches 1e-3 by default", () => {
    expectRight(smooth(2, 6), {});
  });

  test("serves 32 parameters", () => {
    expectRight(categorical(1, 33), { method: "importance", tolerance: 0.02 });
  });

  test("reaches 1e-6 where it is forced on one parameter", () => {
    const problem = { text: "x ~ poisson(r); r ~ gamma(1, 1)", data: [2], exact: Math.log(1 / 8) };
    expectRight(problem, { method: "importance", tolerance: 1e-6 });
  });

  test("has an error that holds from one data set to the next, and is not needlessly large", () => {
    const m = model(regression(1, 4).text);
    const ratios = Array.from({ length: 100 }, (_, seed) => {
      const { data, exact } = regression(seed, 4);
      const { logEvidence, error } = evidence(m, data, { method: "importance", tolerance: 0.03 });
      return Math.abs(logEvidence - exact) / error;
    });
    expect(ratios.filter((ratio) => ratio > 1).length).toBeLessThanOrEqual(1);
    expect(Math.max(...ratios)).toBeGreaterThan(0.3);
  });

  test("is summed over a discrete parameter", () => {
    const { text, data, exact } = regression(3, 4);
    // A shift by 1e6 makes the data impossible, which leaves the other value's share of the prior.
    const shifted = `${text.replace("normal(b0", "normal(k + b0")}; k ~ discrete([0, 1e6], [0.25, 0.75])`;
    expectRight({ text: shifted, data, exact: exact + Math.log(0.25) }, { method: "importance", tolerance: 0.01 });
  });

  test("finds that tied observations under a free scale have an infinite evidence", () => {
    const m = model(`x ~ mix(w, normal(a, s), normal(b, t)); w ~ beta(1, 1)
      a ~ normal(0, 5); b ~ normal(0, 5); s ~ half_normal(2); t ~ half_normal(2)`);
    const data = [1, 1, 1, 1, 2.2, 3.1, -0.4, 0.3, 5, 4.2];
    expect(() => evidence(m, data)).toThrow(expect.objectContaining({ code: "CONDITION" }));
  });

  test("gives the same bits each time", () => {
    const { text, data } = regression(4, 4);
    const once = () => evidence(model(text), data, { method: "importance", tolerance: 0.01 });
    expect(once()).toEqual(once());
  });

  test("refuses a tolerance beyond its reach, with its best estimate", () => {
    const { text, data, exact } = regression(5, 8);
    const refusal = expect.objectContaining({ code: "CONVERGENCE", estimate: expect.closeTo(exact, 2) });
    expect(() => evidence(model(text), data, { method: "importance", tolerance: 1e-9 })).toThrow(refusal);
  });
});

describe("quadrature in four dimensions", () => {
  test("can be forced", () => {
    expectRight(regression(1, 3), { method: "adaptive" }, "adaptive");
  });

  test("takes over at a tolerance that sampling cannot reach", () => {
    expectRight(smooth(1, 4), { tolerance: 2e-5 }, "adaptive");
  });
});
