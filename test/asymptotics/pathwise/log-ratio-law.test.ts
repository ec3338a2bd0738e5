import { expect, test } from "vitest";
import { logRatioLaw, model } from "../../../src/index.js";
import { near } from "../../expectations.js";
import { COIN, meanOver, outcomes } from "./coin.js";

const CAUCHY = model("x ~ cauchy(mu, s); mu ~ normal(0, 10); s ~ lognormal(0, 1)");
const NORMAL = model("x ~ normal(mu, s); mu ~ normal(0, 10); s ~ lognormal(0, 1)");
const truth = { mu: 0, s: 1 };

const agrees = ({ value, standardError, limit }, expected = limit) => near(value, expected, 4 * standardError + 1e-3);

test("at a small n, the remainder and both terms of (1.5) are the coin's exact sums", async () => {
  const [n, p] = [12, 0.3];
  const list = outcomes(n, p);
  const law = await logRatioLaw(COIN, { truth: { p }, n, replicates: 3000 });
  const remainder = ({ heads, logRatio }) =>
    logRatio() + (heads - n * p) ** 2 / (2 * n * p * (1 - p)) - 0.5 * Math.log(n / (2 * Math.PI * p * (1 - p)));
  const regret = meanOver(list, ({ heads, logRatio }) => logRatio(heads / n));
  const exact = meanOver(list, ({ logRatio }) => logRatio());
  agrees(
    law.remainderNorm,
    meanOver(list, (outcome) => Math.abs(remainder(outcome))),
  );
  agrees(law.split.regret, regret);
  agrees(law.split.wilks, exact - regret);
  for (let i = 0; i < 50; i++) {
    const outcome = list.find((each) => Math.abs(remainder(each) - law.remainders[i]) < 1e-3);
    near(law.values[i], exact - outcome.logRatio(), 0.01);
  }
  expect(law.fit.pValue).toBeLessThan(1e-6);
});

test("the remainder falls as 1/√n in L¹", async () => {
  const norms = [];
  for (const n of [1e4, 1e8, 1e12]) {
    norms.push((await logRatioLaw(CAUCHY, { truth, n, replicates: 400 })).remainderNorm.value * Math.sqrt(n));
  }
  for (const norm of norms) near(norm, norms[0], 0.25 * norms[0]);
  expect(norms[0]).toBeLessThan(2);
});

test("(1.7) tends to ½(χ² − d), the Wilks term to −d/2, and the score has mean 0 and mean square d", async () => {
  const law = await logRatioLaw(CAUCHY, { truth, n: 1e6, probabilities: [0.5, 0.95] });
  expect(law.values).toHaveLength(law.replicates);
  expect(law.fit.pValue).toBeGreaterThan(0.001);
  expect(law.fit.distance).toBeLessThan(0.03);
  // With d = 2 the limit is an exponential variable less 1.
  for (const { probability, limit } of law.quantiles) near(limit, -Math.log1p(-probability) - 1, 1e-9);
  expect([law.split.wilks.limit, law.score.meanSquare.limit]).toEqual([-1, 2]);
  for (const figure of [...law.quantiles, law.split.wilks, law.split.regret, ...law.score.mean, law.score.meanSquare]) {
    agrees(figure);
    expect(figure.standardError).toBeLessThan(0.2);
  }
});

test("for a misspecified model the limit is weighted by the eigenvalues of J⁻¹I", async () => {
  // The scale's weight is half of the kurtosis less 1.
  const law = await logRatioLaw(NORMAL, { truth: "laplace(1, 2)", n: 1e7, replicates: 2000 });
  for (const [k, weight] of [2.5, 1].entries()) near(law.weights[k], weight, 1e-8);
  expect(law.fit.pValue).toBeGreaterThan(0.001);
  expect(law.remainderNorm.value).toBeLessThan(0.005);
  agrees(law.split.wilks, -1.75);
  agrees(law.score.meanSquare, 3.5);
});

test("with two θ for one law, the remainder still vanishes", async () => {
  const signSymmetric = model("x ~ normal(t^2, 1); t ~ normal(0, 2)");
  const law = await logRatioLaw(signSymmetric, { truth: { t: 1 }, n: 1e6, replicates: 200 });
  expect(law.remainderNorm.value).toBeLessThan(0.002);
});

test("the two-sided exponential has a Wilks term, at its median", async () => {
  const law = await logRatioLaw(model("x ~ laplace(mu, 1); mu ~ normal(0, 10)"), {
    truth: { mu: 0 },
    n: 1,
    replicates: 400,
  });
  // One observation is its own median, and gains |x|.
  agrees(law.split.wilks, -1);
  near(law.score.meanSquare.value, 1, 1e-9);
});

test("there is no split where the likelihood is unbounded", async () => {
  expect((await logRatioLaw(NORMAL, { truth, n: 1, replicates: 8 })).split).toBeNull();
});

test("outcomes too rare to be seen are counted in the error", async () => {
  const law = await logRatioLaw(COIN, { truth: { p: 1e-9 }, n: 100, replicates: 200 });
  expect(law.error).toBeGreaterThan(Math.abs(law.score.meanSquare.value - 1));
});

test.each([
  ["CONDITION", { truth: { p: 0 }, n: 10 }],
  ["OPTION", { truth: { p: 0.3 }, n: 0 }],
  ["OPTION", { truth: { p: 0.3 }, n: 10, probabilities: [1] }],
  ["CONVERGENCE", { truth: { p: 0.3 }, n: 10, maxReplicates: 100 }],
])("it ends in %s for %j", (code, options) => expect(logRatioLaw(COIN, options)).rejects.toMatchObject({ code }));
