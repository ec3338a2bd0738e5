import { expect, it } from "vitest";
import { model, redundancy } from "../../src/index.js";
import { near } from "../expectations.js";

it("takes no control variate from a score that is only rounding", async () => {
  const m = model("x ~ mix(w, normal(0, 1), normal(b, 1)); w ~ beta(2, 2); b ~ normal(0, 3)");
  const options = { truth: { w: 0.4, b: 0 }, n: 200, replicates: 128 };
  const controlled = await redundancy(m, options);
  const plain = await redundancy(m, { ...options, controlVariates: 0 });
  expect(Math.abs(controlled.value - plain.value)).toBeLessThan(4 * plain.standardError);
});

const normals = (names) => [...names].map((name) => `; ${name} ~ normal(0, 1)`).join("");
const cone = model(`x ~ normal(a * b + c * d, 1)${normals("abcd")}`);
const origin = { a: 0, b: 0, c: 0, d: 0 };

it.each([1e4, 1e10])("finds D_n on a thin cone at n = %d, where the mean has a Laplace prior", async (n) => {
  const exact = await redundancy(model("x ~ normal(m, 1); m ~ laplace(0, 1)"), { truth: { m: 0 }, n });
  const { value, standardError, error } = await redundancy(cone, { truth: origin, n, tolerance: 0.01 });
  near(value, exact.value, 3 * standardError + error);
  expect(standardError + error).toBeLessThan(0.02);
});

it("finds it for a regression on the same cone, whose design has a spread of its own", async () => {
  const options = { covariates: "x ~ normal(1, 1)", n: 1e6, tolerance: 0.02 };
  const twin = model("y ~ normal(m * x, 1); m ~ laplace(0, 1)");
  const plain = await redundancy(twin, { ...options, truth: { m: 0 } });
  const found = await redundancy(model(`y ~ normal((a * b + c * d) * x, 1)${normals("abcd")}`), {
    ...options,
    truth: origin,
  });
  near(found.value, plain.value, 3 * (found.standardError + plain.standardError) + found.error);
});

it.each([{ w: 0.5, a: 0, b: 0 }, { w: 0, a: 1, b: 0 }, "normal(0, 1)"])(
  "finds it for an over-fitted mixture at %j, and tells of its progress",
  async (truth) => {
    const m = model(`x ~ mix(w, normal(a, 1), normal(b, 1)); w ~ uniform(0, 1)${normals("ab")}`);
    const heard = [];
    const options = { truth, n: 1e6, tolerance: 0.02, onProgress: (each) => heard.push(each) };
    const { value, standardError, error } = await redundancy(m, options);
    // By importance sampling in w, a and the mixture's mean, in numpy, with a standard error of 0.018.
    near(value, 8.562, 3 * Math.hypot(standardError, 0.018) + error);
    expect(heard.at(-1)).toMatchObject({ value, fraction: 1 });
    await expect(redundancy(m, { ...options, maxReplicates: 500 })).rejects.toMatchObject({ code: "CONVERGENCE" });
  },
);

it("finds it for a truth in the family that is written as a distribution", async () => {
  const exact = await redundancy(model("x ~ normal(m, 1); m ~ laplace(0, 1)"), { truth: { m: 0 }, n: 1e6 });
  const { value, standardError, error } = await redundancy(cone, { truth: "normal(0, 1)", n: 1e6, tolerance: 0.02 });
  near(value, exact.value, 3 * standardError + error);
});
