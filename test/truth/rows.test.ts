// Truths for regressions, vectors and censored values, against formulas by hand.
import { describe, expect, test } from "vitest";
import * as library from "../../src/index.ts";
import { gaussRule } from "../../src/truth/rows/gauss.ts";
import { censoredExcess, slopeExcess } from "../calibration/redundancy-rows.js";
import { failsWith, near } from "../expectations.js";

const { divergence, expansion, minimaxRedundancy, model, redundancy, tailRate } = library;

const normalPriors = (...names) => names.map((name) => `${name} ~ normal(0, 2)`).join("; ");
const modelOf = (likelihood, ...names) => model(`${likelihood}; ${normalPriors(...names)}`);
const LINE = modelOf("y ~ normal(a + b * x, 1)", "a", "b");
const FREE = modelOf("y ~ normal(a + b * x, s); s ~ lognormal(0, 1)", "a", "b");
const LOGISTIC = modelOf("y ~ bernoulli(inv_logit(a + b * x))", "a", "b");
const [truth, covariates] = [{ a: 0.5, b: 1 }, "x ~ normal(0, 1)"];

const limitAt = (m, truth, covariates) => expansion(m, { truth, covariates, n: 1000 });

function nearMatrix(found, wanted, tolerance = 1e-8) {
  expect(found.length).toBe(wanted.length);
  for (const [k, entry] of wanted.flat().entries()) near(found.flat()[k], entry, tolerance);
}

/** A mean under the standard normal law, by the trapezoid rule. */
const normalMean = (f) =>
  Array.from({ length: 801 }, (_, j) => (j - 400) / 40).reduce((sum, x) => sum + f(x) * Math.exp(-0.5 * x * x), 0) /
  (40 * Math.sqrt(2 * Math.PI));
const logisticVariance = (eta) => 1 / (2 + 2 * Math.cosh(eta));

test("a Gauss rule keeps the moments up to twice its size, less one", () => {
  const values = Float64Array.from({ length: 50 }, (_, j) => j / 7);
  const fine = { values, weights: values.map((x) => Math.exp(-x)) };
  const moment = (rule, k) => rule.values.reduce((sum, x, j) => sum + rule.weights[j] * x ** k, 0);
  const rule = gaussRule(fine, 5);
  for (let k = 0; k < 10; k++) near(moment(rule, k) / moment(fine, k), 1, 1e-12);
  expect(moment(rule, 10) / moment(fine, 10)).toBeLessThan(0.9999);
});

describe("the information of a regression", () => {
  test.each([
    ["x ~ normal(1, 2)", 1, 5],
    ["x ~ exponential(2)", 0.5, 0.5],
    ["x ~ student_t(5, 0, 1)", 0, 5 / 3],
    ["x ~ poisson(3)", 3, 12],
    ["x ~ mix(0.5, discrete([0], [1]), exponential(1))", 0.5, 1],
    ["x ~ censor(uniform(0, 2), 0, 1)", 0.75, 2 / 3],
    ["x ~ normal(m, 1); m = 2 * z; z ~ bernoulli(0.25)", 0.5, 2],
    [{ x: [0, 1, 1, 6], unused: ["a", "b", "c", "d"] }, 2, 9.5],
    [[{ x: 1 }, { x: 3 }], 2, 5],
  ])("holds the second moments of %j", (law, mean, square) => {
    nearMatrix(limitAt(LINE, truth, law).I, [
      [1, mean],
      [mean, square],
    ]);
  });

  test("is a mean of the link's variance", () => {
    const entry = (k) => normalMean((x) => logisticVariance(0.5 + x) * x ** k);
    nearMatrix(limitAt(LOGISTIC, truth, covariates).I, [
      [entry(0), entry(1)],
      [entry(1), entry(2)],
    ]);
  });

  test("follows a step in a continuous covariate, and a comparison with text", () => {
    near(limitAt(modelOf("y ~ normal(b * (x > 3), 1)", "b"), { b: 1 }, covariates).I[0][0], 0.00134989803163, 1e-10);
    near(limitAt(modelOf('y ~ normal(b * (g == "t"), 1)', "b"), { b: 1 }, { g: [..."tcct", "c"] }).I[0][0], 0.4, 1e-12);
  });

  test("holds for counts whose mean spans many powers of ten", () => {
    const counts = modelOf("y ~ poisson(exp(b * x))", "b");
    near(limitAt(counts, { b: 1.5 }, covariates).I[0][0], 3.25 * Math.exp(1.125), 1e-7);
    // The variance is μ + μ²/2.
    const wanted = 1.25 * Math.exp(0.125) + Math.exp(0.5);
    near(limitAt(counts, "y ~ neg_binomial(exp(0.5 * x), 2)", covariates).I[0][0], wanted, 1e-7);
  });

  test("takes its trials from a covariate", () => {
    const m = modelOf("y ~ binomial(k, inv_logit(a))", "a");
    near(limitAt(m, { a: 0 }, "k ~ poisson(6)").I[0][0], 1.5, 1e-9);
  });

  test("keeps its digits under seven normal covariates, and knows its error under seven others", () => {
    const names = [..."abcdefg"];
    const m = modelOf(`y ~ bernoulli(inv_logit(${names.map((name) => `${name} * x${name}`).join(" + ")}))`, ...names);
    const under = (law, value) =>
      limitAt(
        m,
        Object.fromEntries(names.map((name) => [name, value])),
        names.map((name) => `x${name} ~ ${law}`).join("; "),
      );
    const [across, along] = [0, 2].map((k) => normalMean((z) => logisticVariance(Math.sqrt(7) * z) * z ** k));
    const normal = under("normal(0, 1)", 1);
    near(normal.terms.information, 3 * Math.log(across) + 0.5 * Math.log(along), 1e-8);
    expect(normal.error).toBeLessThan(1e-7);
    // A step in each keeps any small Gauss rule from serving.
    const stepped = modelOf(
      `y ~ normal(${names.map((name) => `${name} * (x${name} > 0.3)`).join(" + ")}, 1)`,
      ...names,
    );
    const found = limitAt(
      stepped,
      Object.fromEntries(names.map((name) => [name, 1])),
      names.map((name) => `x${name} ~ uniform(0, 1)`).join("; "),
    );
    near(found.terms.information, 3 * Math.log(0.21) + 0.5 * Math.log(0.21 + 7 * 0.49), found.error);
    expect(found.error).toBeLessThan(0.05);
  });

  test("is infinite under a Cauchy covariate, unless the link tames it", () => {
    failsWith("CONDITION", () => limitAt(LINE, truth, "x ~ cauchy(0, 1)"));
    expect(limitAt(LOGISTIC, truth, "x ~ cauchy(0, 1)").I[1][1]).toBeLessThan(1);
  });
});

describe("a truth in statements", () => {
  test("gives White's sandwich under an unequal spread", () => {
    const { I, J, theta } = limitAt(LINE, "y ~ normal(1 + 2 * x, exp(x / 2))", covariates);
    const root = Math.exp(0.5);
    nearMatrix([[theta.a, theta.b]], [[1, 2]]);
    nearMatrix(I, [
      [root, root],
      [root, 2 * root],
    ]);
    nearMatrix(J, [
      [1, 0],
      [0, 1],
    ]);
  });

  test("may read a covariate that the model leaves out", () => {
    const found = limitAt(FREE, "y ~ normal(x + z, 1)", "[x, z] ~ multi_normal([0, 0], [[1, 0.5], [0.5, 1]])");
    nearMatrix([[found.theta.b, found.theta.s, found.divergence]], [[1.5, Math.sqrt(1.75), 0.5 * Math.log(1.75)]]);
  });

  test("has the fourth moment of heavy noise in I, where that is finite", () => {
    near(limitAt(FREE, "y ~ student_t(5, 1 + 2 * x, 1)", covariates).I[0][0], 4.8, 1e-6);
    failsWith("CONDITION", () => limitAt(FREE, "student_t(3, 1 + 2 * x, 1)", covariates));
  });

  test("gives a kink the curvature of the true density", () => {
    const { J } = limitAt(modelOf("y ~ laplace(b * x, 1)", "b"), "y ~ normal(2 * x, 1)", "x ~ uniform(1, 2)");
    near(J[0][0], (2 * (7 / 3)) / Math.sqrt(2 * Math.PI), 1e-6);
  });

  test("is the same as the distribution alone, for one plain number", () => {
    const m = modelOf("x ~ normal(a, 1)", "a");
    expect(limitAt(m, "x ~ laplace(1, 2)")).toEqual(limitAt(m, "laplace(1, 2)"));
  });
});

describe("vectors and censored values", () => {
  test("the means of a normal vector have the inverse of its covariance", () => {
    const m = modelOf("[x, y] ~ multi_normal([a, b], [[2, 1], [1, 1]])", "a", "b");
    nearMatrix(limitAt(m, truth).I, [
      [1, -1],
      [-1, 2],
    ]);
  });

  test("a censored end has the score of its tail", () => {
    const waiting = model("t ~ censor(exponential(rate), 0, c); rate ~ gamma(2, 1)");
    near(limitAt(waiting, { rate: 1 }, "c ~ exponential(3)").I[0][0], 0.25, 1e-9);
    const normal = modelOf("y ~ censor(normal(a, 1), 0, inf)", "a");
    near(limitAt(normal, { a: 0 }).I[0][0], 0.5 + 1 / Math.PI, 1e-9);
  });

  test.each([
    ["poisson(p)", (p) => [Math.exp(-p), p * Math.exp(-p)]],
    ["binomial(5, p)", (p) => [(1 - p) ** 5, 5 * p * (1 - p) ** 4]],
    ["neg_binomial(p, 2)", (p) => [(2 / (2 + p)) ** 2, (8 * p) / (2 + p) ** 3]],
    ["neg_binomial(1, p)", (p) => [(p / (1 + p)) ** p, (p / (1 + p)) ** (p + 1)]],
  ])("so has that of the count %s", (law, firstOf) => {
    const massesOf = (p) => [...firstOf(p), 1 - firstOf(p)[0] - firstOf(p)[1]];
    const [below, at, above] = [0.4 - 1e-5, 0.4, 0.4 + 1e-5].map(massesOf);
    const information = at.reduce((sum, mass, k) => sum + ((above[k] - below[k]) / 2e-5) ** 2 / mass, 0);
    near(limitAt(model(`y ~ censor(${law}, 0, 2); p ~ uniform(0, 1)`), { p: 0.4 }).I[0][0], information, 1e-7);
  });
});

describe("D_n", () => {
  const quick = { workers: 1, tolerance: 0.005 };

  test.each([5, 3000, 1e12])("of a slope, at n = %d", async (n) => {
    const m = model("y ~ normal(b * x, 1); b ~ normal(0, 1)");
    const { value, standardError, error, sampling } = await redundancy(m, {
      ...quick,
      truth: { b: 1.5 },
      covariates,
      n,
    });
    near(value, slopeExcess(n, 1.5), 4 * standardError + error + 1e-9);
    expect(sampling).toBe(n > 5 ? "counts" : "observations");
  });

  test("of censored times, which the formula gives as the reference does", async () => {
    const m = model("t ~ censor(exponential(rate), 0, 2); rate ~ gamma(2, 1)");
    near(censoredExcess(10, 0.4), 1.643823576207, 1e-9);
    const { value, standardError, error } = await redundancy(m, { ...quick, truth: { rate: 0.4 }, n: 300 });
    near(value, censoredExcess(300, 0.4), 4 * standardError + error);
  });

  test.each([
    [
      "y ~ normal(a + b * x, sqrt(v)); a ~ normal(0, 2 * sqrt(v)); b ~ normal(0, 2 * sqrt(v)); v ~ inv_gamma(2, 1)",
      { ...truth, v: 0.64 },
      [-1, 0, 2],
      15,
      3.89121337207,
    ],
    [
      `y ~ normal(a + b * x, 1.5); ${normalPriors("a", "b")}`,
      "y ~ normal(x^2, 1 + 0.2 * x)",
      [-1, 0, 2],
      20,
      9.762080454707,
    ],
    [LOGISTIC.text, truth, [-1, 0, 0, 1.5], 10, 1.070124091755],
  ])("is exact on a finite design for %s", async (text, truth, x, n, wanted) => {
    const { value, error, method } = await redundancy(model(text), { truth, covariates: { x }, n, method: "exact" });
    near(value, wanted, error + 1e-10);
    expect([method, error < 1e-6]).toEqual(["exact", true]);
  });

  test("is exact at any n for a line, under a prior that ties its coefficients", async () => {
    const m = model("y ~ normal(a + b * x, 2); a ~ normal(1, 2); b ~ normal(a, 2)");
    const found = await redundancy(m, { truth, covariates: "x ~ bernoulli(0.3)", n: 1e12 });
    expect(found.method).toBe("exact");
    near(found.value, found.expansion, 1e-9);
  });

  test.each([
    "y ~ normal(a + a * b * x, 1); a ~ normal(0, 1); b ~ normal(0, 1)",
    "y ~ normal(a * x, sqrt(b)); a ~ normal(0, 1); b ~ inv_gamma(2, 1)",
  ])("has no exact form for %s", async (text) => {
    const run = redundancy(model(text), { truth, covariates: { x: [1, 2] }, n: 5, method: "exact" });
    await expect(run).rejects.toMatchObject({ code: "CONDITION" });
  });
});

describe("K", () => {
  test("is a mean over the covariates, and infinite where θ rules some rows out", () => {
    const counts = modelOf("y ~ poisson(exp(a + b * x))", "a", "b");
    near(divergence(counts, { truth: { a: 0.2, b: 0.3 }, covariates, at: { a: 0.5, b: -0.2 } }), 0.2127631395133, 1e-9);
    const bounded = model("y ~ uniform(0, t * x); t ~ gamma(2, 1)");
    const found = divergence(bounded, { truth: { t: 1 }, covariates: "x ~ uniform(1, 2)", at: [{ t: 2 }, { t: 0.9 }] });
    near(found[0], Math.LN2, 1e-9);
    expect(found[1]).toBe(Infinity);
  });

  test("gives the rate of a slope's tail, with the intercept free", () => {
    const { upper, lower } = tailRate(LOGISTIC, { truth, covariates, parameter: "b", epsilon: 0.5 });
    nearMatrix([[upper, lower]], [[0.01522085349589, 0.0200757925999]]);
  });
});

test.each([
  ["y ~ normal(a + b * x, 2); a ~ uniform(0, 2); b ~ uniform(-2, 2)", "x ~ normal(1, 2)", 4],
  ["y ~ bernoulli(inv_logit(if(x == 1, a, b))); a ~ normal(0, 1); b ~ normal(0, 1)", { x: [0, 1] }, Math.PI ** 2 / 2],
  ["y ~ poisson(a * x); a ~ uniform(0, 4)", "x ~ exponential(0.25)", 8],
])("the Jeffreys integral of %s", (text, covariates, wanted) => {
  near(minimaxRedundancy(model(text), { covariates, n: 1000 }).logJeffreysIntegral, Math.log(wanted), 1e-6);
});

test("the mutual information of a slope is the mean of ½ log(1 + χ²)", async () => {
  const m = model("y ~ normal(b * x, 1); b ~ normal(0, 1)");
  const { value, standardError } = await library.mutualInformation(m, {
    covariates,
    n: 20,
    tolerance: 0.01,
    workers: 1,
  });
  near(value, slopeExcess(20, 1), 4 * standardError);
});

test.each([
  ["OPTION", /no law for the covariate x\. Add it to the option covariates/, LINE, truth, undefined],
  ["OPTION", /no law for the covariate z/, LINE, "y ~ normal(z, 1)", covariates],
  [
    "OPTION",
    /leaves out y, which is observed/,
    modelOf("x ~ normal(a, 1); observe y ~ normal(x, 1)", "a"),
    "x ~ normal(0, 1)",
  ],
  ["OPTION", /out of its range/, modelOf("y ~ poisson(a + b * x)", "a", "b"), truth, covariates],
  ["OPTION", /cycle: x → z → x/, LINE, truth, "x ~ normal(z, 1); z ~ normal(x, 1)"],
  ["OPTION", /same number of rows/, LINE, truth, { x: [1, 2], z: [1] }],
  ["OPTION", /must hold finite numbers/, LINE, truth, { x: [1, NaN] }],
  ["OPTION", /must give it as a column/, modelOf('y ~ normal(a * (g == "t"), 1)', "a"), { a: 1 }, "g ~ bernoulli(0.5)"],
  ["MODEL", /y is observed/, LINE, truth, "x ~ normal(0, 1); y ~ normal(0, 1)"],
  ["MODEL", /cannot use x itself/, LINE, truth, "x ~ normal(x + 1, 1)"],
  ["MODEL", /no free parameter/, LINE, "y ~ normal(a, 1)", covariates],
  ["CONDITION", /censored at the same ends/, LINE, "y ~ censor(normal(x, 1), 0, inf)", covariates],
  ["CONDITION", /censor/, modelOf("t ~ survival(exponential(exp(a)), e)", "a"), { a: 1 }, "e ~ bernoulli(0.5)"],
  ["CONDITION", /each level/, modelOf("y ~ normal(a + u[g], 1); u[g] ~ normal(0, 1)", "a"), { a: 1 }, { g: [1, 2] }],
  ["CONDITION", /singular/, LINE, truth, { x: [2, 2] }],
])("%s: %s", (code, message, m, truth, covariates) => {
  failsWith(code, () => limitAt(m, truth, covariates));
  expect(() => limitAt(m, truth, covariates)).toThrow(message);
});
