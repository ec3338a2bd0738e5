import { describe, expect, test } from "vitest";
import { evidence, model, posterior, predictiveRisk, redundancy } from "../../../src/index.js";
import { expectAgreement, normalExcess } from "../../asymptotics/agreement.js";
import { near } from "../../expectations.js";

/** E D(P ‖ predictive) for a coin, from the predictive probability after every sample. */
function coinRisk(m, p, n) {
  let risk = 0;
  for (let k = 0, ways = 1; k <= n; k++, ways *= (n - k + 1) / k) {
    const q = posterior(m, [1, 0], { counts: [k, n - k], tolerance: 1e-9 }).predictive(1);
    risk += ways * p ** k * (1 - p) ** (n - k) * (p * Math.log(p / q) + (1 - p) * Math.log((1 - p) / (1 - q)));
  }
  return risk;
}

const FEW = { replicates: 8 };

describe("the exact risk", () => {
  test.each(["beta(1, 1)", "truncate(normal(0.5, 0.2), 0, 1)"])(
    "obeys the chain rule (3.2) under %s",
    async (prior) => {
      const m = model(`x ~ bernoulli(p); p ~ ${prior}`);
      let sum = 0;
      for (let n = 0; n <= 5; n++) {
        const { value, cumulative, method } = await predictiveRisk(m, { truth: { p: 0.3 }, n, ...FEW });
        expect(method).toBe("exact");
        near(cumulative, sum, 1e-7);
        const direct = coinRisk(m, 0.3, n);
        near(value, direct, 1e-8);
        sum += direct;
      }
    },
  );

  test.each([1e4, 1e9, 2 ** 53])("keeps its digits at n = %d", async (n) => {
    const m = model("x ~ normal(mu, 2); mu ~ normal(0, 3)");
    const { value, error, asymptotic } = await predictiveRisk(m, { truth: { mu: 1 }, n, ...FEW });
    // The predictive is normal with the variance 4 + v, around a mean whose mean square error is `missed`.
    const v = 1 / (n / 4 + 1 / 9);
    const missed = v * v * (n / 4 + 1 / 81);
    const risk = 0.5 * (Math.log1p(v / 4) + (missed - v) / (4 + v));
    near(value, risk, error + 1e-12 * risk);
    expect(error).toBeLessThan(1e-6 * risk);
    near(value / asymptotic, 1, 1e-3);
  });

  test("of a thousand symbols is d/2n, and its plug-in is itself", async () => {
    const m = model("x ~ categorical(p); p ~ dirichlet(1000, 0.5)");
    const { value, plugIn } = await predictiveRisk(m, { truth: { p: Array(1000).fill(0.001) }, n: 1e8 });
    near(value / (999 / 2e8), 1, 1e-4);
    expect(plugIn.value).toBe(value);
  });
});

describe("the simulated risk", () => {
  const NORMAL = model("x ~ normal(mu, 2); mu ~ normal(0, 3)");

  test.each([1, 4, 30, 1e6])("is D_{n+1} − D_n at n = %d, for a misspecified model", async (n) => {
    const risk = await predictiveRisk(NORMAL, { truth: "normal(1, 3)", n, tolerance: n < 10 ? 0.01 : undefined });
    const divergence = Math.log(2 / 3) + 9 / 8 - 0.5;
    const step = normalExcess(n + 1, 1, 2, 3, 3) - normalExcess(n, 1, 2, 3, 3);
    expectAgreement(risk, divergence + step, n < 10 ? 0.02 : 0.002);
    near(
      risk.cumulative,
      n * divergence + normalExcess(n, 1, 2, 3, 3),
      4 * risk.cumulativeStandardError + risk.cumulativeError + 1e-7,
    );
  });

  test("nears d/2n for two parameters, to 1%, as does Čencov's plug-in", async () => {
    const m = model("x ~ cauchy(mu, s); mu ~ normal(0, 10); s ~ lognormal(0, 1)");
    const risk = await predictiveRisk(m, { truth: { mu: 0, s: 1 }, n: 1e5 });
    expect(risk).toMatchObject({ method: "simulation", asymptotic: 1e-5 });
    expect(risk.standardError + risk.error).toBeLessThan(1e-7);
    near(risk.value, 1e-5, 1e-8);
    near(risk.plugIn.value, 1e-5, 1e-8);
  });

  test("adds up to the simulated redundancy", async () => {
    const [m, truth] = [model("x ~ logistic(mu, 1); mu ~ normal(0, 2)"), { mu: 1 }];
    const options = { truth, replicates: 512 };
    const risks = [];
    for (let n = 0; n < 6; n++) risks.push(await predictiveRisk(m, { ...options, n, seed: n + 2 }));
    const total = (name) => risks.reduce((sum, risk) => sum + risk[name], 0);
    const whole = await redundancy(m, { ...options, n: 6 });
    const standardError = Math.hypot(whole.standardError, ...risks.map((risk) => risk.standardError));
    expectAgreement({ value: total("value"), standardError, error: total("error") }, whole.value, 0.1);
  });
});

test("averaged over the prior, the predictive density beats the plug-in (3.3)", async () => {
  // Both risks are linear in μ², so their averages are their values at μ = τ.
  const risk = await predictiveRisk(model("x ~ normal(mu, 1); mu ~ normal(0, 2)"), { truth: { mu: 2 }, n: 2 });
  const v = 1 / (2 + 1 / 4);
  near(risk.value, 0.5 * Math.log1p(v), 1e-12);
  expectAgreement(risk.plugIn, v / 2, 1e-3);
  expect(risk.plugIn.value).toBeGreaterThan(risk.value + 0.03);
});

test("a model that is not regular has a risk, but no d/2n and no plug-in", async () => {
  const m = model("x ~ uniform(0, b); b ~ density(-2 * log(b), 0.01, inf)");
  const risk = await predictiveRisk(m, { truth: { b: 1 }, n: 20, replicates: 1024 });
  expect(risk).toMatchObject({ asymptotic: null, cumulativeAsymptotic: null, plugIn: null });
  // The evidence is 0.01/((n + 1)·max^(n+1)), and E log max = −1/n.
  near(evidence(m, [1]).logEvidence, Math.log(0.005), 1e-6);
  const redundancyAt = (n) => Math.log(n + 1) - (n + 1) / n;
  expectAgreement(risk, redundancyAt(21) - redundancyAt(20), 0.01);
});

test("an infinite risk is refused", async () => {
  const risk = predictiveRisk(model("x ~ bernoulli(p); p ~ discrete([0], [1])"), { truth: { p: 0.3 }, n: 3 });
  await expect(risk).rejects.toMatchObject({ code: "CONDITION" });
});

test("averaged over the prior, no estimate of θ does as well as the predictive density", async () => {
  const m = model("x ~ normal(mu, 1); mu ~ normal(0, 2)");
  const { value, error, plugIn } = await predictiveRisk(m, { truth: "prior", n: 1, workers: 1 });
  // The posterior variance is 4/5.
  near(value, 0.5 * Math.log(1.8), error + 1e-9);
  near(plugIn.value, 0.4, 4 * plugIn.standardError);
  expect(plugIn.value - 4 * plugIn.standardError).toBeGreaterThan(value);
});

test("the new row's covariate is drawn too", async () => {
  const m = model("y ~ normal(a + b * x, 1.5); a ~ normal(0, 2); b ~ normal(0, 2)");
  const options = { truth: { a: 0.5, b: 1 }, covariates: "x ~ normal(1, 1)", n: 10, tolerance: 0.005, workers: 1 };
  const { value, standardError, error } = await predictiveRisk(m, options);
  near(value, 0.0871789541392, 4 * standardError + error);
});
