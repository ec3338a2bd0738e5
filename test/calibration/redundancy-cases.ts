// Simulations of D_n whose true value is known: from a formula here, or else from `method: "exact"`, which shares no
// integral with a simulation and is held to mpmath in test/asymptotics/exact/.
import { model, redundancy } from "../../src/index.ts";
import { normalExcess } from "../asymptotics/agreement.js";

function exactExcess(text, truth) {
  const m = model(text);
  return async (n) => (await redundancy(m, { truth, n, method: "exact" })).excess;
}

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

/** From redundancy-kinks.ts, by the number of parameters and by n. No standard error is above 4e-4. */
const KINKED = {
  1: { 1: 0.146112, 3: 0.40597, 20: 1.19425, 100: 2.0344 },
  2: { 3: 0.6323, 30: 2.6821 },
};

const WAITING = "x ~ exponential(t); t ~ gamma(2, 1)";
const NORMAL = "x ~ normal(t, 2); t ~ normal(0, 3)";
const COIN = "x ~ bernoulli(t); t ~ beta(0.5, 0.5)";
const COUNTS = "x ~ poisson(t); t ~ gamma(2, 0.5)";
const DIE = "x ~ categorical(t); t ~ dirichlet(3, 0.5)";
const TREE =
  "x ~ categorical([a * b, a * (1 - b), (1 - a) * c, (1 - a) * (1 - c)]); a ~ beta(2, 3); b ~ beta(1, 1); c ~ beta(1, 2)";
const dieOf = (concentrations, t) => exactExcess(`x ~ categorical(t); t ~ dirichlet([${concentrations}])`, { t });

/** Two groups that do not overlap, of which the first has the share w ~ beta(2, 2). Each is learnt from its own rows. */
const groupsExcess = (w, first, second) => async (n) => {
  let excess = await exactExcess("x ~ bernoulli(w); w ~ beta(2, 2)", { w })(n);
  // At such an n, the spread of the groups' sizes adds about 1/n.
  if (n >= 1e12) return excess + (await first(Math.round(n * w))) + (await second(Math.round(n * (1 - w))));
  for (let k = 0, logChance = n * Math.log1p(-w); k <= n; logChance += Math.log(((n - k) * w) / (++k * (1 - w)))) {
    excess += Math.exp(logChance) * ((await first(k)) + (await second(n - k)));
  }
  return excess;
};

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
    ["x ~ uniform(0, t); t ~ density(-3 * log(t), 1, inf)", 1.5, [2, 20, 1e3, 1e9], (n) => uniformExcess(n, 1.5)],
    ["x ~ normal(t, 1); t ~ half_normal(1)", 0, [100]],
    ["x ~ normal(t^2, 1); t ~ normal(0, 1)", 0.5, [30, 1e4]],
  ],
  "moving kinks": [
    ["x ~ laplace(t, 1); t ~ laplace(0, 1)", 0.5, [1, 3, 20, 100], (n) => KINKED[1][n]],
    ["x ~ laplace(mu, b); mu ~ laplace(0, b); b ~ inv_gamma(2, 1)", { mu: 0.5, b: 1 }, [3, 30], (n) => KINKED[2][n]],
    // The expansion, with I = 1. The next term is about 1/√n.
    ["x ~ laplace(t, 1); t ~ laplace(0, 1)", 0.5, [1e10], (n) => 0.5 * Math.log((2 * n) / Math.PI)],
    [
      "x ~ laplace(mu, b); mu ~ laplace(0, b); b ~ inv_gamma(2, 1)",
      { mu: 0.5, b: 1 },
      [1e10],
      (n) => 0.5 + Math.log(n / Math.PI),
    ],
  ],
  "three parameters or more": [
    ["x ~ categorical(t); t ~ dirichlet(4, 0.5)", [0.1, 0.2, 0.3, 0.4], [50, 1e12]],
    ["x ~ categorical(t); t ~ dirichlet([1, 2, 1, 3, 1])", [0.0005, 0.0995, 0.2, 0.3, 0.4], [400, 1e6]],
    [TREE, { a: 0.4, b: 0.1, c: 0.5 }, [3, 100, 1e4, 1e12], dieOf([1, 1, 1, 2], [0.04, 0.36, 0.3, 0.3])],
    [TREE, { a: 0.4, b: 0.0005, c: 0.5 }, [500, 2e4], dieOf([1, 1, 1, 2], [0.0002, 0.3998, 0.3, 0.3])],
    [
      "x ~ categorical([a, (1 - a) * b, (1 - a) * (1 - b) * c, (1 - a) * (1 - b) * (1 - c) * d, (1 - a) * (1 - b) * (1 - c) * (1 - d)]); a ~ beta(1, 4); b ~ beta(1, 3); c ~ beta(1, 2); d ~ beta(1, 1)",
      { a: 0.2, b: 0.25, c: 0.5, d: 0.1 },
      [1000, 1e12],
      dieOf([1, 1, 1, 1, 1], [0.2, 0.2, 0.3, 0.03, 0.27]),
    ],
    [
      "x ~ categorical([a, b, c]); a ~ gamma(2, 1); b ~ gamma(1, 1); c ~ gamma(3, 1)",
      { a: 1, b: 1, c: 2 },
      [30, 1000],
      dieOf([2, 1, 3], [0.25, 0.25, 0.5]),
    ],
    [
      "x ~ normal(a + b + c, 2); a ~ normal(0, 1); b ~ normal(0, 2); c ~ normal(0, 2)",
      { a: 1, b: 1, c: -1 },
      [5, 1e6],
      outside(1, 2),
    ],
    [
      "x ~ mix(w, normal(a - 100, 2), exponential(t)); w ~ beta(2, 2); a ~ normal(0, 3); t ~ gamma(2, 1)",
      { w: 0.3, a: 1, t: 2 },
      [10, 200, 1e12],
      groupsExcess(0.3, outside(1, 2), exactExcess(WAITING, { t: 2 })),
    ],
  ],
  misspecified: [
    [NORMAL, "student_t(5, 0, 1)", [5, 1e8], outside(0, Math.sqrt(5 / 3))],
    [WAITING, "gamma(0.3, 1)", [100], waitingExcess((u) => Math.exp(0.3 * u - Math.exp(u)))],
    [WAITING, "lognormal(0, 1)", [30, 300], waitingExcess((u) => Math.exp(-0.5 * u * u))],
    [WAITING, "inv_gamma(4, 2)", [30, 1000], waitingExcess((u) => Math.exp(-4 * u - 2 * Math.exp(-u)))],
  ],
};

/** Up to this n a case is also sampled by observations, beside counts. */
const DRAWN = 300;

/** Panels stand in where a support or a kink moves, and counts elsewhere; neither for a few values under several parameters. */
function samplingsFor(text, n) {
  const { dimension } = model(text);
  const drawn = n <= DRAWN ? ["observations"] : [];
  if (/^x ~ (uniform|laplace)/.test(text)) return n >= 20 * dimension ? [...drawn, "panels"] : drawn;
  return n > 30 || dimension === 1 || text.includes("categorical") ? [...drawn, "counts"] : drawn;
}

export const CASES = Object.entries(GROUPS).flatMap(([group, models]) =>
  models.flatMap(([text, given, sizes, formula]) => {
    const truth = typeof given === "number" || Array.isArray(given) ? { t: given } : given;
    const isCostly = group.startsWith("three") || text.startsWith("x ~ laplace(mu, b)");
    const excessAt = formula ?? exactExcess(text, truth);
    return sizes.flatMap((n) =>
      samplingsFor(text, n).map((sampling) => ({ group, text, truth, n, sampling, excessAt, isCostly })),
    );
  }),
);

/** At these tolerances a run is long enough to take rough estimates of most integrals. */
export const MULTILEVEL_CASES = [
  ["x ~ laplace(mu, b)", 3, 0.008],
  ["x ~ laplace(mu, b)", 30, 0.005],
  [TREE, 3, 0.004],
  ["x ~ mix(w, normal(a - 100", 10, 0.006],
  ["x ~ normal(t^2", 30, 0.002],
].map(([start, size, tolerance]) => ({
  ...CASES.find(({ text, n }) => text.startsWith(start) && n === size),
  group: "rough integrals",
  tolerance,
  isCostly: true,
}));
