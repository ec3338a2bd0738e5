import { expect, test } from "vitest";
import { model, posterior, predictiveLoss } from "../../../src/index.js";
import { near } from "../../expectations.js";

test.each([
  ["x ~ poisson(r); r ~ gamma(2, 1)", [3, 0, 3, 7, 2]],
  ["x ~ cauchy(mu, 1); mu ~ normal(0, 5)", [0.2, -3, 1.1, 40, 0.7]],
])("each loss is minus the log of the predictive density: %s", (text, data) => {
  const m = model(text);
  const { path, logLoss } = predictiveLoss(m, data, { path: "all" });
  expect(path).toHaveLength(5);
  path.forEach(
    ({ meanLoss }, k) => void near(meanLoss, -Math.log(posterior(m, data.slice(0, k)).predictive(data[k])), 1e-5),
  );
  near(
    path.reduce((sum, { meanLoss }) => sum + meanLoss, 0),
    logLoss,
    1e-5,
  );
});

test("the Krichevsky–Trofimov regret nears ½ log(πn/2)", () => {
  const m = model("x ~ bernoulli(p); p ~ beta(0.5, 0.5)");
  const { regret, asymptoticRegret } = predictiveLoss(m, [0, 1], { counts: [7e5, 3e5] });
  near(regret, 0.5 * Math.log(5e5 * Math.PI), 1e-5);
  near(asymptoticRegret, regret, 1e-5);
});

test("any other estimate loses its divergence from the predictive density, on average over the posterior", () => {
  const fit = posterior(model("x ~ bernoulli(p); p ~ discrete([0.2, 0.7], [0.4, 0.6])"), [1, 0, 0]);
  const divergence = (p, q) => p * Math.log(p / q) + (1 - p) * Math.log((1 - p) / (1 - q));
  const riskOf = (q) => [0.2, 0.7].reduce((sum, p) => sum + Math.exp(fit.logDensity("p", p)) * divergence(p, q), 0);
  const best = fit.predictive(1);
  for (const q of [0.1, 0.5, 0.9]) near(riskOf(q), riskOf(best) + divergence(best, q), 1e-12);
});
