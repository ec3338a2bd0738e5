import { expect, test } from "vitest";
import { bayesPortfolio, growthOptimal, model, sample } from "../../../src/index.js";
import { near } from "../../expectations.js";

const R = sample("normal(0.02, 0.2)", { n: 30 });
const DRIFT = model("r ~ normal(mu, 0.2); mu ~ normal(0, 0.05)");
const QUICK = { workers: 1, replicates: 64 };

/** The trapezoid rule for a standard normal variable. */
const SCORES = Array.from({ length: 25 }, (_, k) => 0.5 * (k - 12));
const MASSES = SCORES.map((z) => Math.exp(-0.5 * z * z)).map((mass, _, all) => mass / all.reduce((a, b) => a + b));

/** Kelly's weights for cash and two assets with independent normal log returns. */
function kelly([m1, s1], [m2, s2]) {
  const rows = SCORES.flatMap((x) => SCORES.map((y) => [1, Math.exp(m1 + s1 * x), Math.exp(m2 + s2 * y)]));
  return growthOptimal(rows, { probabilities: MASSES.flatMap((p) => MASSES.map((q) => p * q)) });
}

test.each([
  ["a list of payoffs", DRIFT.text, ["1", "exp(r)"], 1e-5],
  ["a drift in two parts", "r ~ normal(a + b, 0.2); a ~ normal(0, 0.03); b ~ normal(0, 0.04)", "exp(r)", 0.1],
  ["a hyperparameter", "r ~ normal(mu, 0.2); mu ~ normal(m, 0.03); m ~ normal(0, 0.04)", "exp(r)", 0.1],
  [
    "a discrete parameter",
    "r ~ normal(k * mu, 0.2); mu ~ normal(0, 0.05); k ~ discrete([-1, 1], [0.3, 0.7])",
    "exp(r)",
    0.1,
  ],
])("the same market with %s has the same wealth", async (_, text, payoff, most) => {
  const plain = await bayesPortfolio(DRIFT, { payoff: "exp(r)", history: R });
  const found = await bayesPortfolio(model(text), { ...QUICK, payoff, history: R, truth: "normal(0.02, 0.2)" });
  for (const [t, value] of plain.logPath.entries()) near(found.logPath[t], value, found.error + plain.error);
  expect(found.error).toBeLessThan(most);
});

test("two assets and cash are held by Kelly's rule for the predictive law", async () => {
  const m = model("a ~ normal(m1, 0.2); observe b ~ normal(m2, 0.3); m1 ~ normal(0, 0.05); m2 ~ normal(-0.02, 0.05)");
  const history = { a: R, b: sample("normal(-0.03, 0.3)", { n: 30, seed: 2 }) };
  const predictive = (values, mean, sd) => {
    const precision = 400 + values.length / sd ** 2;
    return [values.reduce((sum, y) => sum + y / sd ** 2, 400 * mean) / precision, Math.sqrt(sd ** 2 + 1 / precision)];
  };
  let logWealth = 0;
  for (let t = 0; t < 30; t++) {
    const { weights } = kelly(predictive(history.a.slice(0, t), 0, 0.2), predictive(history.b.slice(0, t), -0.02, 0.3));
    logWealth += Math.log(weights[0] + weights[1] * Math.exp(history.a[t]) + weights[2] * Math.exp(history.b[t]));
  }
  const options = { ...QUICK, payoff: ["exp(a)", "exp(b)"], cash: 1, truth: { m1: -0.005, m2: -0.02 } };
  const found = await bayesPortfolio(m, { ...options, history });
  near(found.logWealth, logWealth, found.error);
  expect(found.error).toBeLessThan(0.03);
  const best = kelly([-0.005, 0.2], [-0.02, 0.3]);
  near(found.optimal.growthRate, best.growthRate, found.optimal.error + 1e-8);
  for (const [i, weight] of best.weights.entries()) near(found.optimal.weights[i], weight, 1e-5);

  const pricesOf = (logs) => [0, ...logs].map((_, t) => 50 * Math.exp(logs.slice(0, t).reduce((a, b) => a + b, 0)));
  const prices = { a: pricesOf(history.a), b: pricesOf(history.b) };
  near((await bayesPortfolio(m, { ...options, history: prices, prices: true })).logWealth, found.logWealth, 1e-3);
});

const RACE = model("x ~ categorical(p); p ~ dirichlet([1, 1, 1])");
const ODDS = [0, 1, 2].map((horse) => `3 * (x == ${horse})`);

test("a horse race has the wealth of its mixture, to a tolerance that is given", async () => {
  const found = await bayesPortfolio(RACE, { payoff: ODDS, history: [0, 1, 1, 2, 0, 0, 0, 1, 0, 0], tolerance: 0.001 });
  // 3¹⁰ · 2! 6! 3! 1!/12!
  near(found.logWealth, Math.log((59049 * 8640) / 479001600), found.error);
  expect(found.error).toBeLessThanOrEqual(0.004);
});

test("in a simulated horse race the mean loss is D_n", async () => {
  const options = { payoff: ODDS, n: 12, truth: { p: [0.5, 0.3, 0.2] }, tolerance: 0.03, workers: 1 };
  const { loss, standardError, error, redundancy } = await bayesPortfolio(RACE, options);
  near(loss, redundancy.value, 4 * standardError + error);
  expect(error).toBeLessThan(0.1);
});

test("two simulated assets lose no more than D_n", async () => {
  const m = model(
    "[a, b] ~ multi_normal([m1, m2], [[0.04, 0.01], [0.01, 0.04]]); m1 ~ normal(0, 0.1); m2 ~ normal(0, 0.1)",
  );
  const found = await bayesPortfolio(m, { ...QUICK, payoff: ["exp(a)", "exp(b)"], n: 10, truth: { m1: 0, m2: 0 } });
  for (const weight of found.optimal.weights) near(weight, 0.5, 1e-6);
  expect(found.loss).toBeLessThan(found.redundancy.value);
  expect(found.loss).toBeGreaterThan(-4 * found.standardError);
});
