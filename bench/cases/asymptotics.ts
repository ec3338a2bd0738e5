import {
  concentration,
  divergence,
  eventProbabilities,
  expansion,
  expansionOnset,
  laplaceBounds,
  logRatioLaw,
  type Model,
  minimaxRedundancy,
  model,
  posteriorNormality,
  type RedundancyOptions,
  redundancy,
  redundancyCurve,
  sample,
  type TruthOption,
  tailRate,
} from "asymbayes";
import type { Case, Setting, Traits } from "../case.js";
import { CAUCHY, STANDARD, short } from "../data.js";

/** Smooth models, each with a truth. */
const SMOOTH: Record<string, Setting> = {
  "logistic, d = 1": ["x ~ logistic(mu, 1); mu ~ normal(0, 10)", { mu: 0 }],
  "Cauchy, d = 2": [CAUCHY, STANDARD],
  "gamma, d = 2": ["x ~ gamma(a, b); a ~ lognormal(0, 1); b ~ lognormal(0, 1)", { a: 2, b: 1 }],
  "negative binomial, d = 2": ["x ~ neg_binomial(m, r); m ~ gamma(2, 0.5); r ~ gamma(2, 1)", { m: 4, r: 2 }],
  "Student, d = 3": [
    "x ~ student_t(nu, mu, sigma); nu ~ gamma(2, 0.1); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)",
    { nu: 4, ...STANDARD },
  ],
};

const EXACT: Record<string, Setting> = {
  Bernoulli: ["x ~ bernoulli(p); p ~ beta(0.5, 0.5)", { p: 0.3 }],
  Poisson: ["x ~ poisson(rate); rate ~ gamma(2, 1)", { rate: 3 }],
  categorical: ["x ~ categorical(p); p ~ dirichlet(4, 0.5)", { p: [0.1, 0.2, 0.3, 0.4] }],
};

const MIXTURE: Setting = [
  "x ~ mix(w, normal(a, 1), normal(b, 1)); w ~ beta(1, 1); a ~ normal(0, 5); b ~ normal(0, 5)",
  { w: 0.3, a: -1, b: 2 },
];
const LAPLACE: Setting = ["x ~ laplace(mu, 1); mu ~ normal(0, 10)", { mu: 0 }];

const REPLICATES = 2048;

function replicateCase([label, [text, truth]]: [string, Setting]): Case {
  return {
    name: `redundancy, a replicate: ${label}, n = 1e9`,
    items: REPLICATES,
    against: "one at n = 1e4",
    speedup: 0.5,
    prepare() {
      const built = model(text);
      const at = (n: number) => async () =>
        redundancy(built, { truth, n, method: "simulation", replicates: REPLICATES, workers: 1 });
      return { run: at(1e9), beside: at(1e4) };
    },
  };
}

/** The truth differs at each call, so that only the model's compiled programs can be used again. */
function expansionCase([label, [text, truth]]: [string, Setting]): Case {
  return {
    name: `expansion: ${label}, at a new truth`,
    under: 5,
    prepare() {
      const built = model(text);
      const [name] = built.parameters;
      let value = truth[name] as number;
      const run = () => {
        value += 1e-6;
        return expansion(built, { truth: { ...truth, [name]: value }, n: 1e9 });
      };
      return { run };
    },
  };
}

// The cases below start from the model's text, so nothing that a model keeps can flatter them.

function firstExpansionCase(label: string, truth: TruthOption): Case {
  return {
    name: `expansion: Cauchy, d = 2, from its text, ${label}`,
    under: 5,
    prepare: () => ({ run: () => expansion(model(CAUCHY), { truth, n: 1e9 }) }),
  };
}

function redundancyCase(
  label: string,
  [text, truth]: Setting,
  options: Omit<RedundancyOptions, "truth">,
  rest?: Traits,
): Case {
  return {
    name: `redundancy: ${label}, n = ${short(options.n)}`,
    prepare: () => ({ run: async () => redundancy(model(text), { truth, workers: 1, ...options }) }),
    ...rest,
  };
}

const NEIGHBOURHOOD = { truth: STANDARD, delta: 0.05, epsilon: 0.3 };
const BRIEF = { n: 1e4, replicates: 512, workers: 1 };

/** Each is handed a new Cauchy model. */
const OTHERS: Record<string, (m: Model) => unknown> = {
  "divergence: Cauchy": (m) => divergence(m, { truth: STANDARD, at: { mu: 1, sigma: 2 } }),
  "tailRate: Cauchy": (m) => tailRate(m, { truth: STANDARD, parameter: "mu", epsilon: 0.5 }),
  "posteriorNormality: Cauchy, 512 replicates": (m) => posteriorNormality(m, { truth: STANDARD, ...BRIEF }),
  "logRatioLaw: Cauchy, 512 replicates": (m) => logRatioLaw(m, { truth: STANDARD, ...BRIEF }),
  "eventProbabilities: Cauchy, 512 replicates": (m) => eventProbabilities(m, { ...NEIGHBOURHOOD, ...BRIEF }),
  "laplaceBounds: Cauchy, n = 1e4": (m) => laplaceBounds(m, sample("cauchy(0, 1)", { n: 1e4 }), NEIGHBOURHOOD),
  "minimaxRedundancy: Bernoulli": () => minimaxRedundancy(model(EXACT.Bernoulli[0]), { n: 1e6 }),
  "expansionOnset: Bernoulli": () =>
    expansionOnset(model(EXACT.Bernoulli[0]), { truth: EXACT.Bernoulli[1], gap: 0.01 }),
};

const CONCENTRATION: Case = {
  name: "concentration: Cauchy, d = 1, six sizes from 10 to 1e9",
  under: 1000,
  prepare() {
    const built = model("x ~ cauchy(mu, 1); mu ~ normal(0, 10)");
    const options = {
      truth: { mu: 0 },
      parameter: "mu",
      epsilon: 0.5,
      sizes: [10, 100, 1e3, 1e5, 1e7, 1e9],
      workers: 1,
    };
    return { run: async () => concentration(built, options) };
  },
};

/** Logistic regression on an intercept and standard normal covariates. */
function logisticCase(slopes: readonly number[], under: number): Case {
  const names = ["a", ...slopes.map((_, k) => `b${k}`)];
  const mean = ["a", ...slopes.map((_, k) => `b${k} * x${k}`)].join(" + ");
  const text = [`y ~ bernoulli(inv_logit(${mean}))`, ...names.map((name) => `${name} ~ normal(0, 2)`)].join("; ");
  const truth = Object.fromEntries(names.map((name, k) => [name, [0.5, ...slopes][k]]));
  const covariates = slopes.map((_, k) => `x${k} ~ normal(0, 1)`).join("; ");
  const label = `logistic regression, d = ${names.length}, to ±0.002`;
  return redundancyCase(label, [text, truth], { covariates, n: 1e9, tolerance: 0.002 }, { under, once: true });
}

const TOBIT: Setting = [
  "y ~ censor(normal(a + b * x, s), 0, inf); a ~ normal(0, 2); b ~ normal(0, 2); s ~ lognormal(0, 1)",
  { a: 0.5, b: 1, s: 1.2 },
];
const AUTOREGRESSION: Setting = ["y ~ normal(r * lag(y), 1); r ~ normal(0, 0.5)", { r: 0.6 }];

export const ASYMPTOTICS: Case[] = [
  CONCENTRATION,
  ...Object.entries(SMOOTH).map(expansionCase),
  firstExpansionCase("own truth", STANDARD),
  firstExpansionCase("normal truth", "normal(1, 2)"),
  ...Object.entries(OTHERS).map(([name, call]) => ({
    name: `${name}, from its text`,
    prepare: () => ({ run: async () => call(model(CAUCHY)) }),
  })),
  ...Object.entries(SMOOTH).map(replicateCase),
  ...[100, 1e4, 1e12].map((n) => redundancyCase("Cauchy to ±0.001", [CAUCHY, STANDARD], { n })),
  ...Object.entries(EXACT).map(([label, setting]) =>
    redundancyCase(`${label}, exact`, setting, { n: 1e9, method: "exact" }, { under: 50 }),
  ),
  logisticCase([1], 200),
  logisticCase([1, -0.5, 0.25, 0, 0.8, -1.2, 0.4], 2000),
  redundancyCase(
    "censored regression to ±0.002",
    TOBIT,
    { covariates: "x ~ normal(0, 1)", n: 1e9, tolerance: 0.002 },
    { once: true },
  ),
  ...[1e3, 1e9].map((n) =>
    redundancyCase("autoregression to ±0.002", AUTOREGRESSION, { n, tolerance: 0.002 }, { once: true }),
  ),
  redundancyCase("normal mixture, d = 3, to ±0.001", MIXTURE, { n: 1e6 }, { under: 2000, once: true }),
  redundancyCase("two-sided exponential to ±0.003", LAPLACE, { n: 1e4, tolerance: 0.003 }, { under: 5000, once: true }),
  {
    name: "redundancyCurve: Cauchy to ±0.001, n = 10 … 1e12",
    once: true,
    prepare() {
      const sizes = Array.from({ length: 12 }, (_, k) => 10 ** (k + 1));
      return { run: async () => redundancyCurve(model(CAUCHY), { truth: STANDARD, sizes, workers: 1 }) };
    },
  },
];
