import { describe, expect, test } from "vitest";
import { bayesPortfolio, evidence, growthOptimal, model, sample } from "../../../src/index.js";
import { near } from "../../expectations.js";
import { race, sum } from "./markets.js";

const BET = { cash: [1, 1], bet: [2, 0] };
const DRIFT = model("r ~ normal(mu, 0.3); mu ~ normal(0, 0.05)");
const rejects = (code, market, options) => expect(bayesPortfolio(market, options)).rejects.toMatchObject({ code });

describe("in a horse race", () => {
  test("the wealth is the mixture's probability times the odds", async () => {
    const [odds, history] = [
      [2, 3, 7],
      [0, 2, 2, 1, 0, 0, 2],
    ];
    const { logWealth, error } = await bayesPortfolio(race(odds), { history, concentration: [1, 2, 0.5] });
    const { logEvidence } = evidence(model("x ~ categorical(p); p ~ dirichlet([1, 2, 0.5])"), history);
    near(logWealth, logEvidence + sum(history.map((horse) => Math.log(odds[horse]))), error);
  });

  test("a horse that the prior all but rules out still pays its share", async () => {
    const { logWealth, error } = await bayesPortfolio(race([2, 2]), { history: [0, 0, 0, 1], concentration: 1e-14 });
    near(logWealth, Math.log((16 * 0.5 * 1e-14) / 3), error);
  });

  test.each([
    [[0.3, 0.7], 60],
    [[0.2, 0.5, 0.3], 20],
    [[0.998, 0.002], 20],
  ])("with the chances %j the mean of log S*/S is D_n", async (truth, n) => {
    const { loss, standardError, error, redundancy } = await bayesPortfolio(race(truth.map(() => 2)), {
      truth,
      n,
      tolerance: 0.01,
    });
    expect(standardError).toBeLessThanOrEqual(0.01);
    near(loss, redundancy.value, 3.5 * Math.hypot(standardError, redundancy.standardError) + error + redundancy.error);
  });

  test("the default tolerance is met through a few periods, and a long run says that it settled for less", async () => {
    const [short, long] = await Promise.all(
      [2, 1000].map((n) => bayesPortfolio(race([2, 2]), { truth: [0.3, 0.7], n })),
    );
    expect([short.onTarget, long.onTarget]).toEqual([true, false]);
    expect(short.standardError).toBeLessThanOrEqual(0.001);
    expect(long.standardError).toBeLessThanOrEqual(0.01);
  });

  test("the bound is broken as often as the binomial law says", async () => {
    const [n, p] = [200, 0.3];
    const options = { truth: [p, 1 - p], n, concentration: 1, alpha: 0.4, tau: 0.01, replicates: 2000 };
    const { bound, redundancy } = await bayesPortfolio(race([2, 2]), options);
    // The lower 40% point of χ²₁ is the square of the normal 70% point.
    near(bound.loss, redundancy.value - (0.5244005127080407 ** 2 - 1) / 2 + 0.01, 1e-8);
    let [probability, expected] = [(1 - p) ** n, 0];
    for (let k = 0; k <= n; probability *= ((n - k) * p) / (++k * (1 - p))) {
      if (Math.log((n + 1) * probability) > bound.loss) expected += probability;
    }
    expect(expected).toBeGreaterThan(0.25);
    near(bound.frequency, expected, 3.5 * bound.standardError);
  });
});

describe("a period's weights use earlier periods only", () => {
  test("among outcomes", async () => {
    const past = [0, 0, 1, 0];
    const { weights } = await bayesPortfolio(BET, { history: past });
    near(weights[1], 2 * (3.5 / 5) - 1, 1e-12);
    for (const future of [0, 1]) {
      const { holdings } = await bayesPortfolio(BET, { history: [...past, future, future] });
      expect(holdings[1][past.length]).toBe(weights[1]);
    }
  });

  test("for a risky asset, whose predictive law is normal", async () => {
    const past = [0.2, -0.3, 0.25];
    const precision = 1 / 0.05 ** 2 + past.length / 0.3 ** 2;
    const [mean, sd] = [sum(past) / 0.3 ** 2 / precision, Math.sqrt(0.3 ** 2 + 1 / precision)];
    const zs = Array.from({ length: 81 }, (_, j) => (j - 40) / 4);
    const { weights } = growthOptimal(
      zs.map((z) => [1.01, Math.exp(mean + sd * z)]),
      { probabilities: zs.map((z) => Math.exp((-z * z) / 2) / (4 * Math.sqrt(2 * Math.PI))) },
    );
    for (const future of [-2, 2]) {
      const { holdings } = await bayesPortfolio(DRIFT, { history: [...past, future], payoff: "exp(r)", cash: 1.01 });
      near(holdings[1][past.length], weights[1], 1e-7);
    }
  });
});

test.each([1e-4, 1e-6])("at a volatility of %d the weight is Merton's ½ + mean/variance", async (s) => {
  const history = [0.3 * s, -0.5 * s, 0.6 * s, s];
  const quiet = model(`r ~ normal(mu, ${s}); mu ~ normal(0, ${s ** 1.5})`);
  const { holdings, logWealth, error } = await bayesPortfolio(quiet, { history, payoff: "exp(r)" });
  const weights = history.map((_, t) => 0.5 + sum(history.slice(0, t)) / (1 / s + t + 1) / s ** 2);
  for (const [t, weight] of weights.entries()) near(holdings[1][t], weight, 1e-6);
  near(logWealth, sum(history.map((r, t) => Math.log1p(weights[t] * Math.expm1(r)))), error);
});

test("under the mixture, the mean of S*/S is at most 1", async () => {
  const mixture = model("x ~ bernoulli(p); p ~ beta(0.5, 0.5)");
  let mean = 0;
  for (let bits = 0; bits < 16; bits++) {
    const history = [1, 2, 4, 8].map((bit) => Number((bits & bit) > 0));
    const { loss } = await bayesPortfolio(BET, { history, truth: [0.7, 0.3] });
    mean += Math.exp(evidence(mixture, history).logEvidence + loss);
  }
  expect(mean).toBeLessThanOrEqual(1);
  expect(mean).toBeGreaterThan(0.5);
});

test("a model of a bet invests as its list of outcomes does", async () => {
  const history = sample("bernoulli(0.4)", { n: 500 });
  const listed = await bayesPortfolio(BET, { history, truth: [0.6, 0.4] });
  const coin = model("lost ~ bernoulli(q); q ~ beta(0.5, 0.5)");
  const modelled = await bayesPortfolio(coin, { history, truth: { q: 0.4 }, payoff: "2 - 2 * lost" });
  expect([listed.n, modelled.n]).toEqual([500, 500]);
  near(modelled.logWealth, listed.logWealth, modelled.error + listed.error);
  near(modelled.logOptimalWealth, listed.logOptimalWealth, 1e-9);
  expect(modelled.error).toBeLessThan(1e-5);
});

test("a prior on two regimes gives the posterior odds' bet", async () => {
  const regimes = model("w ~ bernoulli(p); p ~ discrete([0.4, 0.8], [0.5, 0.5])");
  const { weights } = await bayesPortfolio(regimes, { history: [1, 1], payoff: "2 * w" });
  near(weights[1], 2 * (0.2 * 0.4 + 0.8 * 0.8) - 1, 1e-9);
});

test("a risky asset loses less than D_n, and the same seed gives the same bits", async () => {
  const options = { truth: { mu: 0.01 }, n: 40, payoff: "exp(r)", replicates: 256 };
  const result = await bayesPortfolio(DRIFT, options);
  expect(result.loss).toBeGreaterThan(0);
  expect(result.loss).toBeLessThan(result.redundancy.value + 3 * result.standardError);
  expect(result.bound.frequency).toBeLessThan(result.bound.probability);
  expect(await bayesPortfolio(DRIFT, options)).toEqual(result);
});

test("a simulation reports its progress and stops at a signal", async () => {
  const controller = new AbortController();
  const onProgress = ({ replicates }) => controller.abort(replicates);
  const options = { truth: [0.6, 0.4], n: 10, replicates: 1e9, signal: controller.signal, onProgress };
  await expect(bayesPortfolio(BET, options)).rejects.toBe(64);
});

test("what is no market, history or truth is refused", async () => {
  await rejects("OPTION", BET, {});
  await rejects("OPTION", BET, { n: 5 });
  await rejects("OPTION", BET, { n: 5, history: [0] });
  await rejects("OPTION", BET, { history: [0], payoff: "x" });
  await rejects("OPTION", BET, { history: [0], concentration: [1] });
  await rejects("DATA", BET, { history: [2] });
  await rejects("LIMIT", BET, { n: 1e7, truth: [0.5, 0.5] });
  await rejects("DATA", DRIFT, { history: [-0.1] });
  await rejects("CONDITION", DRIFT, { history: [0.1] });
  await rejects("CONDITION", model("r ~ cauchy(m, 0.01); m ~ normal(0, 1)"), { history: [0], payoff: "exp(r)" });
  await rejects("MODEL", DRIFT, { history: [0.1], payoff: "exp(mu)" });
  await rejects("CONDITION", model("x ~ lognormal(m * t, 1); m ~ normal(0, 1)"), { history: { x: [1], t: [1] } });
  await rejects("CONDITION", model("x ~ lognormal(m * lag(x), 1); m ~ normal(0, 1)"), { history: [1, 2] });
  await rejects("OPTION", DRIFT, { history: [0.1], payoff: [] });
});
