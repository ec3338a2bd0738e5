// Simulations of D_n whose true value is known: from a formula here, or else from `method: "exact"`, which shares no
// integral with a simulation and is held to mpmath in test/asymptotics/exact/.
import { normalExcess } from "../asymptotics/agreement.js";

/** Uniform on (0, t), under a Pareto prior of index 2 from 1 on. */
const uniformExcess = (n, t) => Math.log1p(n / 2) + 2 * Math.log(t) - (1 + 2 / n) * (1 - t ** -n);

const logFactorial = (n) => Array.from({ length: n }, (_, k) => Math.log(k + 1)).reduce((a, b) => a + b, 0);

/** E log(1 + S) by Frullani's integral, from log E exp(−tS). */
function meanLog(logLaplace) {
  const rates = Array.from({ length: 400 }, (_, j) => Math.exp(j / 8 - 46));
  return rates.reduce((sum, t) => sum - (Math.exp(-t) * Math.expm1(logLaplace(t))) / 8, 0);
}

/** A standard normal truth under v ~ inv_gamma(2, 1) and mu ~ normal(0, √v), at an even n. */
function normalGammaExcess(n) {
  // The evidence depends on half the sum of a χ² with n − 1 degrees and another over n + 1.
  const logScatter = meanLog((t) => -0.5 * ((n - 1) * Math.log1p(t) + Math.log1p(t / (n + 1))));
  return 0.5 * Math.log1p(n) - n / 2 - logFactorial(n / 2 + 1) + (2 + n / 2) * logScatter;
}

/** An exponential model under t ~ gamma(2, 1), for a truth whose log has this density up to a constant. */
const waitingExcess = (density) => (n) => {
  const logs = Array.from({ length: 1200 }, (_, j) => j / 8 - 120);
  const mean = (f) => logs.reduce((sum, u) => sum + density(u) * f(Math.exp(u)), 0);
  const logLaplace = (t) => Math.log1p(mean((x) => Math.expm1(-t * x)) / mean(() => 1));
  return (
    n * (Math.log(mean(() => 1) / mean((x) => x)) - 1) -
    logFactorial(n + 1) +
    (n + 2) * meanLog((t) => n * logLaplace(t))
  );
};

const WAITING = "x ~ exponential(t); t ~ gamma(2, 1)";
const NORMAL = "x ~ normal(t, 2); t ~ normal(0, 3)";
const COIN = "x ~ bernoulli(t); t ~ beta(0.5, 0.5)";
const COUNTS = "x ~ poisson(t); t ~ gamma(2, 0.5)";
const DIE = "x ~ categorical(t); t ~ dirichlet(3, 0.5)";
const outside = (mean, spread) => (n) => normalExcess(n, mean, 2, 3, spread);

/** Groups of a model, its truth, the sizes, and the formula for the excess, if any. */
const GROUPS = {
  conjugate: [
    [NORMAL, 1, [1, 1e12], outside(1, 2)],
    [COIN, 0.3, [1, 5, 100, 1e5, 1e12]],
    [COUNTS, 3.5, [1, 30, 1e4, 1e12]],
    [WAITING, 2, [1, 12, 300, 1e12]],
    [DIE, [0.2, 0.3, 0.5], [4, 300, 1e12]],
    [
      "x ~ normal(mu, sqrt(v)); mu ~ normal(0, sqrt(v)); v ~ inv_gamma(2, 1)",
      { mu: 0, v: 1 },
      [100, 1e4],
      normalGammaExcess,
    ],
  ],
  "other priors": [
    ["x ~ normal(t, 1); t ~ cauchy(0, 1)", 4, [2, 100]],
    ["x ~ normal(0, t); t ~ lognormal(0, 1)", 0.1, [3, 1000]],
    ["x ~ geometric(t); t ~ uniform(0, 1)", 0.05, [10, 1000]],
    ["x ~ weibull(2, t); t ~ half_normal(1)", 1.5, [5, 1e4]],
    ["x ~ normal(t, 1); t ~ mix(0.5, discrete([0], [1]), normal(0, 1))", 0.1, [300]],
  ],
  "rare outcomes": [
    [COIN, 1e-3, [300, 3000]],
    [COIN, 1e-6, [100, 1e6]],
    [COIN, 1e-12, [1e12]],
    [COUNTS, 1e-3, [100, 1e4]],
    [DIE, [0.0002, 0.2998, 0.7], [500]],
  ],
  irregular: [
    ["x ~ beta(1, t); t ~ gamma(2, 1)", 0.1, [20, 1000], waitingExcess((u) => Math.exp(u - 0.1 * Math.exp(u)))],
    ["x ~ uniform(0, t); t ~ density(-3 * log(t), 1, inf)", 1.5, [2, 20], (n) => uniformExcess(n, 1.5)],
    ["x ~ normal(t, 1); t ~ half_normal(1)", 0, [100]],
    ["x ~ normal(t^2, 1); t ~ normal(0, 1)", 0.5, [30, 1e4]],
  ],
  "outside the family": [
    [NORMAL, "student_t(5, 0, 1)", [5, 1e8], outside(0, Math.sqrt(5 / 3))],
    [WAITING, "gamma(0.3, 1)", [100], waitingExcess((u) => Math.exp(0.3 * u - Math.exp(u)))],
    [WAITING, "lognormal(0, 1)", [30, 300], waitingExcess((u) => Math.exp(-0.5 * u * u))],
    [WAITING, "inv_gamma(4, 2)", [30, 1000], waitingExcess((u) => Math.exp(-4 * u - 2 * Math.exp(-u)))],
  ],
};

/** Up to this n a case is also sampled by observations, beside counts. */
const DRAWN = 300;

export const CASES = Object.entries(GROUPS).flatMap(([group, models]) =>
  models.flatMap(([text, given, sizes, formula]) => {
    const truth = typeof given === "number" || Array.isArray(given) ? { t: given } : given;
    return sizes.flatMap((n) =>
      ["observations", "counts"]
        .filter((sampling) => (sampling === "counts" ? !text.startsWith("x ~ uniform") : n <= DRAWN))
        .map((sampling) => ({ group, text, truth, n, sampling, excess: formula?.(n) })),
    );
  }),
);
