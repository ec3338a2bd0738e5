import { expect, it } from "vitest";
import { model, posteriorNormality } from "../../src/index.ts";
import { expectAgreement } from "../asymptotics/agreement.js";

const { exp, log, sqrt, PI, abs } = Math;
const cauchy = model("x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)");
const truth = { mu: 0, sigma: 1 };

it.each([0, 1.5])("meets the closed form of (2.14) for a normal mean at t = %d", async (t) => {
  const n = 20;
  // T is normal with variance n/(n + 1) about (S − √n·θ₀/n)·n/(n + 1), and its limit with variance 1 about S.
  const shrink = n / (n + 1);
  const gap = (s) => -0.5 * log(shrink) - (t - shrink * (s - 1 / sqrt(n))) ** 2 / (2 * shrink) + 0.5 * (t - s) ** 2;
  let exact = 0;
  for (let s = -8; s < 8; s += 1e-3) exact += (1e-3 * abs(gap(s)) * exp(-0.5 * s * s)) / sqrt(2 * PI);
  const m = model("x ~ normal(mu, 1); mu ~ normal(0, 1)");
  expectAgreement(await posteriorNormality(m, { truth: { mu: 1 }, n, t, tolerance: 0.003 }), exact, 0.004);
});

it("falls as 1/√n, up to n = 10¹²", async () => {
  const scaled = [];
  for (const n of [1e4, 1e12]) {
    const { value } = await posteriorNormality(cauchy, { truth, n, t: { mu: 1, sigma: -1 }, replicates: 1024 });
    scaled.push(value * sqrt(n));
  }
  expect(scaled[1] / scaled[0]).toBeGreaterThan(0.75);
  expect(scaled[1] / scaled[0]).toBeLessThan(1.33);
});

it("gives Fu and Kass's limit Φ(b) − Φ(a) for an interval", async () => {
  const run = (n) => posteriorNormality(cauchy, { truth, n, interval: [-1, 2], parameter: "sigma", replicates: 128 });
  const [small, large] = [(await run(400)).interval, (await run(1e8)).interval];
  expect(large.probability.limit).toBeCloseTo(0.8185946141, 9);
  expect(large.distance.value).toBeLessThan(2e-4);
  expect(small.distance.value).toBeGreaterThan(20 * large.distance.value);
});

it("stays at log 2 where a mirror mode holds half the posterior", async () => {
  const m = model("x ~ normal(t^2, 1); t ~ normal(0, 2)");
  expect((await posteriorNormality(m, { truth: { t: 1.5 }, n: 1e8 })).value).toBeCloseTo(log(2), 3);
});

it.each([
  [{ t: [1] }, "OPTION"],
  [{ t: { nu: 1 } }, "OPTION"],
  [{ interval: [1, 0] }, "OPTION"],
  [{ t: [0, -20] }, "CONDITION"],
])("refuses %j", async (options, code) => {
  await expect(posteriorNormality(cauchy, { truth, n: 100, ...options })).rejects.toMatchObject({ code });
});

it("finds a second mode within the interval", async () => {
  const m = model("x ~ normal(t^2, 1); t ~ normal(0, 1)");
  const { interval } = await posteriorNormality(m, { truth: { t: 1 }, n: 1e6, interval: [-1e4, 0] });
  expect(interval.probability.value).toBeCloseTo(0.75, 2);
});
