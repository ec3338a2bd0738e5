import { expect, test } from "vitest";
import { expansionOnset, model, redundancyCurve } from "../../src/index.js";

/** For a unit normal about `truth` and the prior normal(0, τ): the model, and D_n less the expansion. */
function normalMean(tau, truth) {
  const difference = (n) => {
    const r = n * tau * tau;
    return 0.5 * (Math.log1p(1 / r) + (1 - (truth / tau) ** 2) / (1 + r));
  };
  const onset = (gap) =>
    Array.from({ length: 1e5 }, (_, n) => n > 0 && Math.abs(difference(n)) > gap).lastIndexOf(true) + 1;
  return { model: model(`x ~ normal(mu, 1); mu ~ normal(0, ${tau})`), difference, onset };
}

test("a difference that crosses zero on the way is not taken for agreement", async () => {
  // It is 0 near n = 14, falls to −0.24 near n = 70, and only then dies away.
  const { model, difference, onset } = normalMean(0.1, 0.186);
  expect(Math.abs(difference(13))).toBeLessThan(0.05);
  const { n, atLeast } = await expansionOnset(model, {
    truth: { mu: 0.186 },
    gap: 0.05,
    upTo: 1e6,
    method: "simulation",
  });
  expect(atLeast).toBeLessThanOrEqual(onset(0.05));
  expect(n).toBeGreaterThanOrEqual(onset(0.05));
  expect(n / atLeast).toBeLessThan(1.6);
});

test.each([0.05, 1e-3])("with an exact D_n it is the very n, for a gap of %d", async (gap) => {
  const { model, onset } = normalMean(1, 0.186);
  const { n, atLeast } = await expansionOnset(model, { truth: { mu: 0.186 }, gap });
  expect([atLeast, n]).toEqual([onset(gap), onset(gap)]);
});

test("a hump that tops the gap only between two halvings is found", async () => {
  const { model, difference, onset } = normalMean(0.1, 0.186);
  const gap = 0.995 * Math.max(...Array.from({ length: 200 }, (_, n) => -difference(n + 1)));
  expect([96, 48].every((n) => Math.abs(difference(n)) < gap)).toBe(true);
  expect((await expansionOnset(model, { truth: { mu: 0.186 }, gap, upTo: 96 * 1024 })).n).toBe(onset(gap));
});

test("a categorical model may have any number of symbols", async () => {
  const die = model("x ~ categorical(p); p ~ dirichlet(100, 1)");
  const truth = { p: Array(100).fill(0.01) };
  const { n } = await expansionOnset(die, { truth, gap: 0.1, upTo: 1e6 });
  const [before, at] = await redundancyCurve(die, { truth, sizes: [n - 1, n] });
  expect([before, at].map(({ value, expansion }) => Math.abs(value - expansion) <= 0.1)).toEqual([false, true]);
});

test("where every size is within the gap, the answer is 1", async () => {
  const result = await expansionOnset(normalMean(10, 0).model, { truth: { mu: 0 }, gap: 0.1, upTo: 100 });
  expect(result).toMatchObject({ n: 1, atLeast: 1, upTo: 100 });
});

test("it refuses a gap that is not met at upTo, and a model with no expansion", async () => {
  const narrow = normalMean(0.01, 0).model;
  await expect(expansionOnset(narrow, { truth: { mu: 0 }, gap: 0.1, upTo: 100 })).rejects.toMatchObject({
    code: "CONVERGENCE",
    message: expect.stringContaining("Raise upTo"),
  });
  const edge = model("x ~ uniform(0, t); t ~ exponential(1)");
  await expect(expansionOnset(edge, { truth: { t: 1 }, gap: 0.1 })).rejects.toMatchObject({ code: "CONDITION" });
});
