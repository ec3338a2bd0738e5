import { describe, expect, test } from "vitest";
import { evidence, logLikelihood, model, posterior, posteriorTail, sample } from "../../../src/index.js";
import { readData } from "../../../src/inference/data.js";
import { evidenceIntegral } from "../../../src/inference/evidence.js";
import { structureOf } from "../../../src/model/model.js";

const N = 6000;
const PRIORS = "mu ~ normal(0, 10); s ~ lognormal(0, 1)";
const draws = (law, n = N) => sample(law, { n, seed: 3 });
const withValue = (x, row, value) => x.fill(value, row, row + 1);

/** A model with MU for its location, and its twin with an idle covariate, which is always summed row by row. */
function twins(text) {
  return [model(`x ~ ${text.replace("MU", "mu")}`), model(`x ~ ${text.replace("MU", "(mu + 0 * z)")}`)];
}

function pointsUsed(m, x) {
  const answer = evidenceIntegral(structureOf(m)).evaluate(readData(m, x), [], { tolerance: 1e-6 });
  return answer.solutions[0].points.count;
}

const KINDS = {
  "heavy tails": [`cauchy(MU, s); ${PRIORS}`, () => draws("cauchy(3, 2)")],
  "sorted data": [`cauchy(MU, s); ${PRIORS}`, () => draws("cauchy(3, 2)").sort()],
  "an offset of 1e9": ["cauchy(MU, s); mu ~ normal(1e9, 100); s ~ lognormal(0, 1)", () => draws("cauchy(1e9, 2)")],
  "a scale of 1e-9": ["logistic(MU, s); mu ~ normal(0, 1); s ~ lognormal(-20, 5)", () => draws("logistic(3e-9, 1e-9)")],
  "an outlier of 1e300": [`student_t(4, MU, s); ${PRIORS}`, () => withValue(draws("normal(1, 2)"), 77, 1e300)],
  "far clusters": ["cauchy(MU, 1); mu ~ normal(0, 1000)", () => draws("mix(0.5, normal(-1000, 1), normal(1000, 1))")],
  kinks: ["laplace(MU, 2); mu ~ normal(0, 10)", () => draws("laplace(1, 2)")],
  "huge terms far from the prior": [`gumbel(MU, s); ${PRIORS}`, () => draws("gumbel(100, 200)")],
  "log x near 0": [`weibull(exp(MU), s); ${PRIORS}`, () => draws("weibull(0.5, 2)")],
  "large counts": [`neg_binomial(exp(MU), s); ${PRIORS}`, () => draws("neg_binomial(1e6, 2)")],
  "a free scale in a mixture": [
    `mix(0.3, normal(MU, 1), normal(2, s)); ${PRIORS}`,
    () => draws("mix(0.3, normal(-1, 1), normal(2, 0.7))"),
  ],
  "a narrow component": [
    "mix(0.98, normal(0, 1), normal(MU, s)); mu ~ normal(0, 3); s ~ lognormal(0, 3)",
    () => draws("mix(0.98, normal(0, 1), normal(0.7, 1e-4))"),
  ],
  "a support that moves": [
    "truncate(cauchy(0, 2), MU, inf); mu ~ normal(0, 10)",
    () => draws("truncate(cauchy(0, 2), 1, inf)"),
  ],
  "a third of the rows tied": [
    `logistic(MU, s); ${PRIORS}`,
    () => draws("logistic(3, 2)").map((x, i) => (i % 3 ? x : 0)),
  ],
  "a whole-numbered parameter": [
    "student_t(k + 1, MU, 2); k ~ poisson(5); mu ~ normal(0, 10)",
    () => draws("student_t(5, 3, 2)"),
  ],
};

describe("evidence", () => {
  test.each(Object.entries(KINDS))(
    "from a summary agrees with the rows' own, with %s",
    (_, [text, data]) => {
      const [plain, twin] = twins(text);
      const x = data();
      const [short, full] = [evidence(plain, x), evidence(twin, { x, z: x }, { tolerance: 1e-7 })];
      expect(Math.abs(short.logEvidence - full.logEvidence)).toBeLessThanOrEqual(short.error + full.error);
      expect(short.error).toBeLessThanOrEqual(1e-6);
      expect(pointsUsed(plain, x)).toBeLessThan(N / 2);
    },
    60_000,
  );

  test("with counts is that of the repeated rows", () => {
    const m = model(`x ~ logistic(mu, s); ${PRIORS}`);
    const x = draws("logistic(3, 2)");
    const counts = x.map((_, row) => row % 12);
    const repeated = Array.from(x).flatMap((value, row) => Array(counts[row]).fill(value));
    const full = evidence(twins(`logistic(MU, s); ${PRIORS}`)[1], { x: repeated, z: repeated });
    const short = evidence(m, x, { counts });
    expect(Math.abs(short.logEvidence - full.logEvidence)).toBeLessThanOrEqual(short.error + full.error);
  });

  test("takes about as many points for a million observations as for ten thousand", () => {
    const m = model(`x ~ logistic(mu, s); ${PRIORS}`);
    expect(pointsUsed(m, draws("logistic(3, 2)", 1e6))).toBeLessThan(2 * pointsUsed(m, draws("logistic(3, 2)", 1e4)));
  });

  test("of a mixture finds the main mode among a million observations", () => {
    const m = model(`x ~ mix(w, normal(0, 1), normal(mu, s)); w ~ beta(1, 1); ${PRIORS}`);
    const x = draws("mix(0.7, normal(0, 1), normal(2, 0.5))", 1e6);
    expect(evidence(m, x).logEvidence).toBeGreaterThan(logLikelihood(m, x, { at: { w: 0.7, mu: 2, s: 0.5 } }) - 30);
  }, 60_000);

  test.each([200, 1000])("from a polynomial through the log-density is within its error at n = %d", (n) => {
    const m = model(`x ~ logistic(mu, s); ${PRIORS}`);
    const x = draws("logistic(3, 2)", n);
    const [quick, slow] = [evidence(m, x), evidence(m, x, { method: "adaptive", tolerance: 1e-9 })];
    expect(quick.method).toBe("gauss-hermite");
    expect(Math.abs(quick.logEvidence - slow.logEvidence)).toBeLessThanOrEqual(quick.error + slow.error);
  });

  test("of counts is summed over their distinct values", () => {
    const x = draws("neg_binomial(5, 2)");
    expect(pointsUsed(model(`x ~ neg_binomial(exp(mu), s); ${PRIORS}`), x)).toBe(new Set(x).size);
  });

  test.each([
    ["cauchy(mu, s)", "cauchy(0, 1)", NaN],
    ["cauchy(mu, s)", "cauchy(0, 1)", -Infinity],
    ["weibull(exp(mu), s)", "weibull(2, 1)", 0],
    ["weibull(exp(mu), s)", "weibull(2, 1)", -1e-9],
    ["neg_binomial(exp(mu), s)", "poisson(4)", 2.5],
    ["neg_binomial(exp(mu), s)", "poisson(4)", NaN],
  ])("of %s names the one faulty row among draws of %s: %d", (likelihood, law, value) => {
    for (const row of [0, 4321, N - 1]) {
      const call = () => evidence(model(`x ~ ${likelihood}; ${PRIORS}`), withValue(draws(law), row, value));
      expect(call).toThrow(new RegExp(`^Row ${row + 1} of x`));
    }
  });
});

describe("logLikelihood at many θ", () => {
  const places = [-30, -1, 0.3, 0.7, 3, 1e4].flatMap((mu) => [1e-4, 0.05, 1, 300].map((s) => ({ mu, s })));

  test.each([
    ["cauchy(mu, s)", "cauchy(3, 2)"],
    ["laplace(mu, s)", "normal(0, 1)"],
    ["mix(0.5, normal(0, 1), normal(mu, s))", "normal(0, 1)"],
    ["uniform(mu - s, mu + s)", "normal(0, 0.1)"],
    ["density(cos((x - mu) / s) - ((x - mu) / s)^2 / 200, -inf, inf)", "normal(0, 1)"],
  ])("of %s is that at each θ alone, however far or narrow", (likelihood, law) => {
    const m = model(`x ~ ${likelihood}; ${PRIORS}`);
    const x = draws(law, 40_000);
    for (const [k, sum] of logLikelihood(m, x, { at: places }).entries()) {
      const alone = logLikelihood(m, x, { at: places[k] });
      if (alone === -Infinity) expect(sum).toBe(alone);
      else expect(Math.abs(sum - alone)).toBeLessThanOrEqual(1e-13 * Math.max(Math.abs(alone), x.length));
    }
  });

  test("sees a narrow component wherever it lies between the nodes", () => {
    const m = model(`x ~ mix(0.5, normal(0, 1), normal(mu, s)); ${PRIORS}`);
    const x = draws("normal(0, 1)", 40_000);
    const at = Array.from(x.subarray(0, 8), (mu) => ({ mu, s: 1e-7 }));
    for (const [k, sum] of logLikelihood(m, x, { at }).entries()) {
      expect(sum / logLikelihood(m, x, { at: at[k] })).toBeCloseTo(1, 13);
    }
  });
});

describe("integrals of the posterior", () => {
  const [plain, twin] = twins(`cauchy(MU, s); ${PRIORS}`);
  const x = draws("cauchy(3, 2)");

  test.each([
    ["mu", 40],
    ["s", 1.99],
  ])("a tail of %s that begins %d from the mode agrees with the rows' own", (parameter, epsilon) => {
    const [short, full] = [
      posteriorTail(plain, x, { parameter, epsilon }),
      posteriorTail(twin, { x, z: x }, { parameter, epsilon }),
    ];
    for (const side of ["logUpper", "logLower"].filter((name) => full[name] > -Infinity)) {
      expect(Math.abs(short[side] - full[side])).toBeLessThanOrEqual(short.error + full.error);
    }
  });

  test("the mode, the mean and a quantile agree with the rows' own", () => {
    const [short, full] = [posterior(plain, x), posterior(twin, { x, z: x })];
    expect(short.mode.mu).toBeCloseTo(full.mode.mu, 8);
    expect(short.mean.s).toBeCloseTo(full.mean.s, 6);
    expect(short.quantile("mu", 0.1)).toBeCloseTo(full.quantile("mu", 0.1), 6);
  });

  test("statistics that are summed once serve every quantile", () => {
    const fit = posterior(model("x ~ normal(mu, 2); mu ~ uniform(-100, 100)"), x.map(Math.atan));
    const mean = x.reduce((sum, value) => sum + Math.atan(value), 0) / N;
    expect(fit.quantile("mu", 0.5)).toBeCloseTo(mean, 7);
    expect(fit.quantile("mu", 0.975)).toBeCloseTo(mean + (1.959963984540054 * 2) / Math.sqrt(N), 7);
  });
});

test.each([
  ["density(-log1p(((x - mu) / s)^2) + s, -inf, inf)", "cauchy(mu, s)"],
  ["density(-(mu - x)^2 / (2 * s^2), -inf, inf)", "normal(mu, s)"],
  ["density(-s * x, 0, inf)", "exponential(s)"],
  ["density(-(x / s)^2 / 2, 0, inf)", "half_normal(s)"],
  ["density(log(x) - s * x, 0, inf)", "gamma(2, s)"],
])("%s is normalised as %s is", (own, builtIn) => {
  const at = [
    { mu: -2, s: 0.01 },
    { mu: 1e3, s: 7 },
  ];
  const [found, wanted] = [own, builtIn].map((law) => logLikelihood(model(`x ~ ${law}; ${PRIORS}`), [0.3, 2], { at }));
  for (const k of [0, 1]) expect(found[k] / wanted[k]).toBeCloseTo(1, 12);
});
