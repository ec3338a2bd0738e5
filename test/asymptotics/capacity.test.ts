import { describe, expect, test } from "vitest";
import { capacity, minimaxRedundancy, minimaxRegret, model, redundancyProfile } from "../../src/index.js";
import { near } from "../expectations.js";

const coin = model("x ~ bernoulli(p); p ~ uniform(0, 1)");
const range = (count, of = (k) => k) => Array.from({ length: count }, (_, k) => of(k));
const sum = (terms) => terms.reduce((a, b) => a + b, 0);
const logFactorials = range(6000).reduce((all, k) => all.concat(k ? all[k - 1] + Math.log(k) : 0), []);
const xLogY = (x, y) => (x === 0 ? 0 : x * Math.log(y));
const logChoose = (n, k) => logFactorials[n] - logFactorials[k] - logFactorials[n - k];

const binomial = (n) => (p) => range(n + 1, (k) => Math.exp(logChoose(n, k) + xLogY(k, p) + xLogY(n - k, 1 - p)));
const poisson = (n) => (rate) => range(900, (k) => Math.exp(xLogY(k, n * rate) - n * rate - logFactorials[k]));
const failures = (n) => (p) =>
  range(2500, (k) => Math.exp(logChoose(n + k - 1, k) + n * Math.log(p) + xLogY(k, 1 - p)));
/** The log of a sum of n exponential variables, on a fine grid. */
const waiting = (n) => (rate) =>
  range(3000, (k) => rate * Math.exp(k / 100 - 22)).map((y) => (y ** n * Math.exp(-y - logFactorials[n - 1])) / 100);

const LAWS = [
  ["x ~ bernoulli(p); p ~ uniform(0, 1)", 700, 0, 1, binomial(700)],
  ["x ~ binomial(4, inv_logit(t)); t ~ uniform(-1, 3)", 10, -1, 3, (t) => binomial(40)(1 / (1 + Math.exp(-t)))],
  ["x ~ poisson(t^2); t ~ uniform(-1, 2)", 100, -1, 2, (t) => poisson(100)(t * t)],
  ["x ~ geometric(p); p ~ uniform(0.02, 1)", 2, 0.02, 1, failures(2)],
  ["x ~ exponential(rate); rate ~ uniform(0.1, 9)", 2, 0.1, 9, waiting(2)],
  ["x ~ neg_binomial(m, 3); m ~ uniform(0, 20)", 2, 0, 20, (m) => failures(6)(3 / (3 + m))],
  ["x ~ categorical([1 - p, p]); p ~ uniform(0.1, 0.5)", 30, 0.1, 0.5, binomial(30)],
  ["x ~ beta(a, 1); a ~ uniform(0.1, 9)", 3, 0.1, 9, waiting(3)],
];

describe("the capacity", () => {
  test("of one toss is log 2, and that of two is log(17/8) on three points", () => {
    const [one, two] = [1, 2].map((n) => capacity(coin, { n, tolerance: 1e-9 }));
    near(one.value, Math.LN2, one.error);
    expect(one.expansion).toBeNull();
    near(two.value, Math.log(17 / 8), two.error);
    expect(two.prior.points.map((point) => point.toFixed(4))).toEqual(["0.0000", "0.5000", "1.0000"]);
    near(two.prior.weights[1], 2 / 17, 1e-6);
  });

  test("refuses a tolerance below rounding, with the best that it can reach", () => {
    const refusal = expect.objectContaining({ code: "CONVERGENCE", estimate: expect.closeTo(Math.log(17 / 8), 11) });
    expect(() => capacity(coin, { n: 2, tolerance: 1e-300 })).toThrow(refusal);
  });

  test.each(LAWS)("of %s at n = %d lies between the bounds that its prior gives", (text, n, from, to, lawAt) => {
    const { value, error, prior } = capacity(model(text), { n });
    const laws = prior.points.map(lawAt);
    const mixture = laws[0].map((_, z) => sum(laws.map((law, j) => prior.weights[j] * law[z])));
    const divergenceOf = (law) => sum(law.map((p, z) => (p > 1e-200 ? p * Math.log(p / mixture[z]) : 0)));
    expect(prior.points).toEqual(prior.points.toSorted((a, b) => a - b));
    near(sum(laws.map((law, j) => prior.weights[j] * divergenceOf(law))), value, error + 1e-10);
    const worst = Math.max(...range(301, (k) => divergenceOf(lawAt(from + ((to - from) * k) / 300))));
    expect(worst).toBeLessThanOrEqual(value + error);
    expect(error).toBeLessThanOrEqual(1e-6);
  });

  test("of a normal mean is on the two ends up to the amplitude 1.665, and on three points past it", () => {
    const pointsAt = (a) => capacity(model(`x ~ normal(m, 1); m ~ uniform(-${a}, ${a})`), { n: 1 }).prior.points;
    expect(pointsAt(1.65)).toEqual([-1.65, 1.65]);
    expect(pointsAt(1.75)).toHaveLength(3);
  });

  test("does not depend on the link, and its points may be infinite", () => {
    const { value, prior } = capacity(model("x ~ bernoulli(inv_logit(t)); t ~ normal(0, 1)"), { n: 10 });
    near(value, 1.2324566, 1e-6);
    expect([prior.points[0], prior.points.at(-1)]).toEqual([-Infinity, Infinity]);
  });

  test("is what a profile shows, and what a negative expansion points to", async () => {
    near((await redundancyProfile(coin, { n: 10, truths: [] })).capacity, 1.2324566, 1e-4);
    expect(() => minimaxRedundancy(coin, { n: 1 })).toThrow(/capacity/);
  });

  test("is refused past its limit", () => {
    expect(() => capacity(coin, { n: 1e9 })).toThrow(expect.objectContaining({ code: "LIMIT" }));
  });
});

describe("the minimax regret", () => {
  test.each([
    ["x ~ bernoulli(p); p ~ uniform(0.1, 0.6)", 55, binomial(55), (k) => Math.min(0.6, Math.max(0.1, k / 55))],
    ["x ~ bernoulli(p); p ~ uniform(0.31, 0.32)", 10, binomial(10), (k) => (k < 4 ? 0.31 : 0.32)],
    ["x ~ poisson(r); r ~ uniform(0, 5)", 10, poisson(10), (k) => Math.min(5, k / 10)],
    ["x ~ geometric(p); p ~ uniform(0.2, 0.9)", 3, failures(3), (k) => Math.min(0.9, Math.max(0.2, 3 / (3 + k)))],
  ])("of %s is Shtarkov's sum", (text, n, lawAt, bestAt) => {
    const { value, error } = minimaxRegret(model(text), { n });
    const terms = range(Math.min(400, lawAt(0.5).length), (k) => lawAt(bestAt(k))[k]);
    near(value, Math.log(sum(terms)), error);
  });

  test("of a mean and of a rate has a closed form", () => {
    const ofMean = minimaxRegret(model("x ~ normal(m, 2); m ~ uniform(-1, 3)"), { n: 25 });
    near(ofMean.value, Math.log(1 + 10 / Math.sqrt(2 * Math.PI)), ofMean.error);
    const ofRate = minimaxRegret(model("x ~ exponential(r); r ~ uniform(1, 7)"), { n: 3 });
    near(ofRate.value, Math.log(1 + (27 * Math.exp(-3) * Math.log(7)) / 2), ofRate.error);
  });

  test.each([1e5, 1e9, 2 ** 53])("of a coin at n = %d follows Szpankowski's series", (n) => {
    const { value, error, expansion } = minimaxRegret(coin, { n });
    const series = Math.sqrt((n * Math.PI) / 2) + 2 / 3 + Math.sqrt((2 * Math.PI) / n) / 24 - 4 / (135 * n);
    near(value, Math.log(series), error);
    near(expansion, 0.5 * Math.log((n * Math.PI) / 2), 1e-6);
  });

  test("of k symbols is log k for one of them, and log(k + k(k − 1)/4) for two", () => {
    const symbols = model("x ~ categorical(p); p ~ dirichlet(1000, 0.5)");
    near(minimaxRegret(symbols, { n: 1 }).value, Math.log(1000), 1e-12);
    near(minimaxRegret(symbols, { n: 2 }).value, Math.log(1000 + (1000 * 999) / 4), 1e-12);
    expect(minimaxRegret(symbols, { n: 2 }).expansion).toBeNull();
  });
});

test.each([
  ["x ~ poisson(r); r ~ gamma(1, 1)", /infinite: toward r = Infinity/],
  ["x ~ half_normal(t^2 - 2); t ~ uniform(0, 3)", /infinite: toward t = 1.41421/],
  ["x ~ cauchy(m, 1); m ~ uniform(0, 1)", /no single sufficient statistic/],
  ["x ~ normal(a + b, 1); a ~ uniform(0, 1); b ~ uniform(0, 1)", /2 parameters/],
  ["x ~ normal(if(t > 1, t, 0), 1); t ~ uniform(0, 3)", /jump/],
  ["y ~ normal(b * x, 1); b ~ uniform(0, 1)", /more than one column/],
])("both refuse %s", (text, message) => {
  for (const call of [capacity, minimaxRegret]) {
    const refusal = { code: "CONDITION", message: expect.stringMatching(message) };
    expect(() => call(model(text), { n: 10 })).toThrow(expect.objectContaining(refusal));
  }
});
