import { expect, it } from "vitest";
import { model, redundancy } from "../../src/index.ts";

const distance = (a, b) => Math.abs(a.excess - b.excess) - a.error - b.error;

it.each([
  ["x ~ laplace(mu, b); mu ~ normal(0, 10); b ~ lognormal(0, 1)", { mu: 1, b: 2 }, 50],
  ["x ~ laplace(mu, 1); mu ~ normal(0, 10)", "student_t(8, 1, 2)", 100],
  ["x ~ density(-max(0.2 * (t - x), 0.8 * (x - t)), -inf, inf); t ~ normal(0, 3)", { t: 1 }, 60],
  ["x ~ uniform(a, b); a ~ normal(0, 1); b ~ normal(3, 1)", { a: 0, b: 3 }, 50],
  ["x ~ uniform(a - 1, a + 1); a ~ normal(0, 1)", { a: 0.3 }, 30],
  ["x ~ mix(0.5, uniform(0, t), uniform(0, 10)); t ~ uniform(1, 9)", { t: 3 }, 30],
])("panels give what the observations give for %s", async (text, truth, n) => {
  const options = { truth, n, tolerance: 0.02, workers: 1 };
  const [onPanels, drawn] = [
    await redundancy(model(text), options),
    await redundancy(model(text), { ...options, sampling: "observations" }),
  ];
  expect(onPanels.sampling).toBe("panels");
  expect(distance(onPanels, drawn)).toBeLessThan(3.5 * Math.hypot(onPanels.standardError, drawn.standardError));
});

it.each([1e3, 1e9])("two ends that one parameter moves leave it a range with a beta law, at n = %d", async (n) => {
  // The evidence is the prior's mass of a range 2B, where B ~ beta(2, n − 1) and E log B = 1 − Hₙ.
  const harmonic = Math.log(n) + 0.5772156649015329 + 1 / (2 * n);
  const found = await redundancy(model("x ~ uniform(a - 1, a + 1); a ~ uniform(-5, 5)"), { truth: { a: 0.3 }, n });
  expect(found.error).toBeLessThan(1e-3);
  expect(Math.abs(found.value - (Math.log(5) + harmonic - 1))).toBeLessThan(found.error + 4 * found.standardError);
});

it.each([
  ["x ~ normal(mu, 1); mu ~ normal(0, 1)", 100, /kink or a jump/],
  ["x ~ laplace(mu, 1); mu ~ normal(0, 1)", 5, /so few observations/],
])("forced panels are refused for %s at n = %d", async (text, n, message) => {
  await expect(redundancy(model(text), { truth: { mu: 0 }, n, sampling: "panels" })).rejects.toMatchObject({
    code: "CONDITION",
    message: expect.stringMatching(message),
  });
});
