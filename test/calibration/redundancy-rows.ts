// Simulations of D_n for regressions, vectors, censored values and series, whose true value is known from a formula here
// or from `method: "exact"`.
import { model, redundancy } from "../../src/index.ts";

const sumOf = (count, f) => Array.from({ length: count }, (_, k) => f(k)).reduce((a, b) => a + b, 0);

/** y ~ normal(b·x, 1) and b ~ normal(0, 1), at a standard normal x. The information in a sample is χ² with n degrees. */
export function slopeExcess(n, b) {
  const step = 0.1 * Math.min(1, Math.sqrt(2 / n));
  const logs = Array.from({ length: n < 100 ? 1500 : 300 }, (_, j) => step * (150 - j));
  const mean = (f) => logs.reduce((sum, u) => sum + Math.exp(0.5 * n * (u - Math.expm1(u))) * f(n * Math.exp(u)), 0);
  return mean((g) => 0.5 * (Math.log1p(g) + ((b * b - 1) * g) / (1 + g))) / mean(() => 1);
}

/** Two means with standard normal priors, under the covariance [[2, 1], [1, 1]], whose inverse is [[1, −1], [−1, 2]]. */
function vectorExcess(n, a, b) {
  const determinant = (1 + n) * (1 + 2 * n) - n * n;
  const [square, trace] = [(1 + 2 * n) * a * a + 2 * n * a * b + (1 + n) * b * b, 2 + 3 * n];
  return 0.5 * (Math.log(determinant) + a * a + b * b - 2 + (trace - square) / determinant);
}

/** t ~ censor(exponential(rate), 0, 2) and rate ~ gamma(2, 1): a sum over the events k, of Frullani's integral for E log(1 + Σt). */
export function censoredExcess(n, rate) {
  const p = -Math.expm1(-2 * rate);
  const logFactorial = (k) => sumOf(k, (j) => Math.log(j + 1));
  const logLaplace = (t) => Math.log((-rate * Math.expm1(-2 * (rate + t))) / ((rate + t) * p));
  const meanLog = (k) =>
    -sumOf(280, (j) => {
      const t = Math.exp(j / 8 - 31);
      return (Math.exp(-t) * Math.expm1(k * logLaplace(t) - 2 * t * (n - k))) / 8;
    });
  const chance = (k) =>
    Math.exp(logFactorial(n) - logFactorial(k) - logFactorial(n - k) + k * Math.log(p) - 2 * rate * (n - k));
  return n * p * (Math.log(rate) - 1) + sumOf(n + 1, (k) => chance(k) * ((2 + k) * meanLog(k) - logFactorial(k + 1)));
}

/** The expansion, at an n that leaves nothing of the next term. */
const limit =
  (d, determinant, logPrior, trace = d) =>
  (n) =>
    0.5 * (d * Math.log(n / (2 * Math.PI)) + Math.log(determinant) - trace) - logPrior;

const logNormal = (...values) => values.reduce((sum, value) => sum - 0.5 * (value * value + Math.log(2 * Math.PI)), 0);

const PRIORS = "a ~ normal(0, 1); b ~ normal(0, 1)";
const LINE = `y ~ normal(a + b * x, 1); ${PRIORS}`;
const LOGISTIC = `y ~ bernoulli(inv_logit(a + b * x)); ${PRIORS}`;
const VECTOR = `[x, y] ~ multi_normal([a, b], [[2, 1], [1, 1]]); ${PRIORS}`;
const CENSORED = "t ~ censor(exponential(rate), 0, 2); rate ~ gamma(2, 1)";
const CHAIN = "x ~ bernoulli(if(lag(x) == 1, q, p)); p ~ beta(1, 1); q ~ beta(1, 1)";
const [COIN, STICKY] = ["x ~ bernoulli(p); p ~ beta(1, 1)", "x ~ bernoulli(0.2 + 0.5 * lag(x))"];
const AUTOREGRESSION = "y ~ normal(r * lag(y), 1); r ~ normal(0, 0.5)";
const FIVE = ["a", "b", "c", "d", "e"];
const DESIGN = { x: [-1, 0, 2] };

/** Groups of a model, its truth, its covariates, the sizes, and the formula for the excess, if any. */
const GROUPS = {
  regressions: [
    [
      "y ~ normal(b * x, 1); b ~ normal(0, 1)",
      { b: 1.5 },
      "x ~ normal(0, 1)",
      [3, 100, 2000, 1e9],
      (n) => slopeExcess(n, 1.5),
    ],
    [LINE, { a: 1, b: -1 }, DESIGN, [4, 300, 1e6]],
    [LINE, "y ~ laplace(x^2, 1 + 0.2 * x)", DESIGN, [20, 1e4]],
    [LOGISTIC, { a: 0.5, b: 1 }, { x: [0, 1] }, [5, 30]],
    [
      `y ~ bernoulli(inv_logit(${FIVE.map((name) => `${name} * x${name}`).join(" + ")})); ${FIVE.map((name) => `${name} ~ normal(0, 1)`).join("; ")}`,
      Object.fromEntries(FIVE.map((name) => [name, 0])),
      FIVE.map((name) => `x${name} ~ normal(0, 2)`).join("; "),
      [1e8],
      limit(5, 1, logNormal(0, 0, 0, 0, 0)),
    ],
    // Four coins, of which each row tosses one. The groups' sizes move the mean by −3/4n each.
    [
      `y ~ bernoulli(if(g < 2, if(g < 1, a, b), if(g < 3, c, d))); ${[..."abcd"].map((name) => `${name} ~ beta(2, 2)`).join("; ")}`,
      { a: 0.2, b: 0.2, c: 0.2, d: 0.2 },
      { g: [0, 1, 2, 3] },
      [600, 8000],
      async (n) => 4 * (await exactExcess("x ~ bernoulli(p); p ~ beta(2, 2)", { p: 0.2 })(n / 4)) - 3 / n,
    ],
  ],
  vectors: [[VECTOR, { a: 1, b: -0.5 }, undefined, [2, 200, 1e9], (n) => vectorExcess(n, 1, -0.5)]],
  censored: [
    [CENSORED, { rate: 0.4 }, undefined, [3, 30, 400], (n) => censoredExcess(n, 0.4)],
    [CENSORED, { rate: 0.4 }, undefined, [1e9], limit(1, -Math.expm1(-0.8) / 0.16, Math.log(0.4) - 0.4)],
  ],
  series: [
    [CHAIN, { p: 0.2, q: 0.7 }, undefined, [3, 40]],
    [CHAIN, { p: 0.2, q: 0.7 }, undefined, [1e8], limit(2, (0.6 / 0.16) * (0.4 / 0.21), 0)],
    [COIN, STICKY, undefined, [10, 300]],
    // The long-run variance of the chain is (1 + ½)/(1 − ½) times that of one value.
    [COIN, STICKY, undefined, [1e5, 1e9], limit(1, 1 / 0.24, 0, 3)],
    // From the Laplace transforms of the quadratic forms in the series.
    [AUTOREGRESSION, { r: 0.9 }, undefined, [10], () => 1.886245764004],
    [AUTOREGRESSION, { r: 0.6 }, undefined, [1e6], limit(1, 1 / 0.64, logNormal(1.2) + Math.LN2)],
  ],
};

function exactExcess(text, truth, covariates) {
  const m = model(text);
  return async (n) => (await redundancy(m, { truth, covariates, n, method: "exact" })).excess;
}

export const ROW_CASES = Object.entries(GROUPS).flatMap(([group, models]) =>
  models.flatMap(([text, truth, covariates, sizes, formula]) => {
    const excessAt = formula ?? exactExcess(text, truth, covariates);
    return sizes.map((n) => ({ group, text, truth, covariates, n, sampling: "auto", excessAt, isCostly: true }));
  }),
);
