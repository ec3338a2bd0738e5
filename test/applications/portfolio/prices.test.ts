import { expect, test } from "vitest";
import { bayesPortfolio, growthOptimal, model, sample, universalPortfolio } from "../../../src/index.js";

const PRICES = { gold: [64, 80, 60, 75], oil: [32, 24, 30, 22.5] };
const RETURNS = { gold: [1.25, 0.75, 1.25], oil: [0.75, 1.25, 0.75] };
const prices = true;

const refusal = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });
const AS_PRICES = refusal("DATA", /look like prices.*option prices/);

test.each([growthOptimal, universalPortfolio])("%o takes prices as columns or rows, and counts the periods", (call) => {
  const rows = PRICES.gold.map((price, t) => [price, PRICES.oil[t]]);
  expect(call(PRICES, { prices })).toEqual({ ...call(RETURNS), n: 3 });
  expect(call(rows, { prices })).toEqual(call(RETURNS));
  expect(() => call(PRICES)).toThrow(AS_PRICES);
  expect(call(PRICES, { prices: false }).n).toBe(4);
});

test("the Bayes strategy takes prices for its outcomes, or for its history too", async () => {
  const history = [0, 1, 2];
  expect(await bayesPortfolio(PRICES, { prices, history })).toEqual(await bayesPortfolio(RETURNS, { history }));
  const distinct = { gold: [1.25, 0.75], oil: [0.75, 1.25] };
  expect(await bayesPortfolio(PRICES, { prices })).toEqual(await bayesPortfolio(distinct, { history: [0, 1, 0] }));
  await expect(bayesPortfolio(PRICES, { history })).rejects.toEqual(AS_PRICES);
});

test.each([
  ["r ~ lognormal(mu, 0.2)", "r", (relative) => relative],
  ["r ~ normal(mu, 0.2)", "exp(r)", Math.log],
  ["r ~ normal(100 * mu, 20)", "exp(r / 100)", (relative) => 100 * Math.log(relative)],
])("under %s, prices give the history whose payoff is %s", async (law, payoff, observe) => {
  const market = model(`${law}; mu ~ normal(0, 0.05)`);
  const options = { payoff, cash: 1.01 };
  const expected = await bayesPortfolio(market, { ...options, history: RETURNS.gold.map(observe) });
  const found = await bayesPortfolio(market, { ...options, prices, history: PRICES.gold });
  expect([found.n, found.wealth]).toEqual([3, expect.closeTo(expected.wealth, 9)]);
});

test("a model refuses undeclared prices, a payoff with no inverse, and prices with no history", async () => {
  const market = model("r ~ lognormal(mu, 0.2); mu ~ normal(0, 0.05)");
  const history = PRICES.gold;
  await expect(bayesPortfolio(market, { history })).rejects.toEqual(AS_PRICES);
  await expect(bayesPortfolio(market, { history, prices, payoff: "r + exp(r)" })).rejects.toEqual(
    refusal("OPTION", /solved/),
  );
  await expect(bayesPortfolio(market, { n: 5, truth: { mu: 0 }, prices })).rejects.toEqual(
    refusal("OPTION", /history/),
  );
});

test("prices are known however much they move", () => {
  expect(() => universalPortfolio({ stock: [10, 20, 10, 20] })).toThrow(AS_PRICES);
});

test("prices near 1 are known by their wandering, and their returns are not", () => {
  for (let seed = 1; seed <= 20; seed++) {
    const returns = sample("lognormal(0, 0.005)", { n: 100, seed });
    let rate = 1.08;
    const rates = returns.map((relative) => (rate *= relative));
    expect(growthOptimal({ cash: Array(100).fill(1), returns }).n).toBe(100);
    expect(() => growthOptimal({ cash: Array(100).fill(1), rates })).toThrow(AS_PRICES);
  }
});

test.each([[[5, 0, 5]], [[5, -1]], [[0]], [[5, Number.NaN]], [[5, "6"]]])("%j are no prices", (stock) => {
  expect(() => universalPortfolio({ stock }, { prices })).toThrow(refusal("DATA", /of stock.*a price is positive/));
});

test("a last price of 0 is a total loss", () => {
  expect(universalPortfolio({ cash: [1, 1], stock: [5, 0] }, { prices }).wealth).toBeCloseTo(0.5, 6);
});
