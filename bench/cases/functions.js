// Every function of the library at a small and a large size, each beside the most basic call of its kind.
import * as library from "asymbayes";
import { market, prose, short } from "../data.js";

const { model, sample } = library;
const BY_NAME = { ...library };

const GUMBEL = "x ~ gumbel(mu, s); mu ~ normal(0, 5); s ~ gamma(3, 2)";
const COIN = "x ~ bernoulli(p); p ~ beta(2, 2)";
const truth = { mu: 1, s: 2 };
const TAIL = { parameter: "mu", epsilon: 0.5 };
const NEIGHBOURHOOD = { truth, delta: 0.05, epsilon: 0.3 };
const BRIEF = { replicates: 256, workers: 1 };

/** Calls that take the model and data. */
const ON_DATA = {
  logLikelihood: (m, x) => library.logLikelihood(m, x, { at: truth }),
  compare: (m, x) => library.compare([m, m], x),
  posterior: (m, x) => library.posterior(m, x).mean.mu,
  "posterior.quantile": (m, x) => library.posterior(m, x).quantile("mu", 0.9),
  "posterior.logDensity": (m, x) => library.posterior(m, x).logDensity("mu", 1),
  "posterior.predictive": (m, x) => library.posterior(m, x).predictive(1),
  "posterior.draws": (m, x) => library.posterior(m, x).draws(1000),
  posteriorTail: (m, x) => library.posteriorTail(m, x, TAIL),
  bayesFactor: (m, x) => library.bayesFactor(m, x, { parameter: "mu", lower: 1 }),
  bayesTest: (m, x) => library.bayesTest(m, x, { null: truth }),
  uniformTest: (m, x) => library.uniformTest(m, x, { null: truth }),
  laplaceBounds: (m, x) => library.laplaceBounds(m, x, NEIGHBOURHOOD),
  predictiveLoss: (m, x) => library.predictiveLoss(m, x),
  "background.evidence": async (m, x) => library.background.evidence(m, x),
};

/** Simulations of 256 replicates, given their options at a size. */
const SIMULATIONS = {
  redundancyCurve: (n) => ({ truth, sizes: [n] }),
  redundancyProfile: (n) => ({ truths: [truth], n }),
  mutualInformation: (n) => ({ n }),
  logRatioLaw: (n) => ({ truth, n }),
  eventProbabilities: (n) => ({ ...NEIGHBOURHOOD, n }),
  concentration: (n) => ({ truth, ...TAIL, sizes: [n] }),
  posteriorNormality: (n) => ({ truth, n }),
  predictiveRisk: (n) => ({ truth, n }),
  testDesign: (n) => ({ null: truth, n }),
  uniformTestErrors: (n) => ({ null: truth, alternatives: [{ mu: 2, s: 2 }], n }),
};

/** Calls on the model alone, with their options for a coin and, where they take it, for the Gumbel model. */
const ON_MODELS = {
  divergence: [
    { truth: { p: 0.3 }, at: { p: 0.5 } },
    { truth, at: { mu: 0, s: 1 } },
  ],
  tailRate: [
    { truth: { p: 0.3 }, parameter: "p", epsilon: 0.1 },
    { truth, ...TAIL },
  ],
  checkConditions: [{ truth: { p: 0.3 } }, { truth }],
  minimaxRedundancy: [{ n: 1000 }],
  expansionOnset: [
    { truth: { p: 0.3 }, gap: 0.01 },
    { truth, gap: 0.1, tolerance: 0.01, workers: 1 },
  ],
  sampleSize: [
    { null: { p: 0.3 }, power: 0.8 },
    { null: truth, power: 0.8, tolerance: 0.02, workers: 1 },
  ],
};

const dataCases = Object.entries(ON_DATA).flatMap(([name, call]) =>
  [30, 3e4].map((n) => ({
    name: `${name}: Gumbel, n = ${short(n)}`,
    against: "evidence",
    prepare() {
      const [m, x] = [model(GUMBEL), sample("gumbel(1, 2)", { n })];
      return { run: async () => call(m, x), beside: async () => library.evidence(m, x) };
    },
  })),
);

const simulationCases = Object.entries(SIMULATIONS).flatMap(([name, optionsAt]) =>
  [30, 1e4].map((n) => ({
    name: `${name}: Gumbel, 256 replicates, n = ${short(n)}`,
    against: "redundancy",
    prepare() {
      const m = model(GUMBEL);
      return {
        run: async () => BY_NAME[name](m, { ...optionsAt(n), ...BRIEF }),
        beside: async () => library.redundancy(m, { truth, n, ...BRIEF }),
      };
    },
  })),
);

const modelCases = Object.entries(ON_MODELS).flatMap(([name, each]) =>
  each.map((options, k) => ({
    name: `${name}: ${["a coin", "Gumbel"][k]}`,
    against: "expansion",
    prepare() {
      const m = model([COIN, GUMBEL][k]);
      return {
        run: async () => BY_NAME[name](m, options),
        beside: async () => library.expansion(m, { truth: [{ p: 0.3 }, truth][k], n: 1000 }),
      };
    },
  })),
);

const portfolioCases = ["universalPortfolio", "bayesPortfolio"].flatMap((name) =>
  [30, 3000].map((days) => ({
    name: `${name}: 2 assets, ${days} days`,
    against: "growthOptimal",
    prepare() {
      const returns = market(2, days);
      const history = returns.map(([first, second]) => Number(first > second));
      const bet = () => library.bayesPortfolio({ cash: [1, 1], bet: [2, 0] }, { history, workers: 1 });
      return {
        run: name === "bayesPortfolio" ? async () => bet() : () => library.universalPortfolio(returns),
        beside: () => library.growthOptimal(returns),
      };
    },
  })),
);

const codingCases = [100, 1e5].flatMap((length) =>
  ["compress", "decompress"].map((name) => ({
    name: `${name}: order 1, ${short(length)} bytes`,
    against: "codeLength",
    prepare() {
      const [bytes, options] = [prose(length), { order: 1 }];
      const code = library.compress(bytes, options);
      return {
        run: name === "compress" ? () => library.compress(bytes, options) : () => library.decompress(code),
        beside: () => library.codeLength(bytes, options),
      };
    },
  })),
);

export const FUNCTIONS = [...dataCases, ...simulationCases, ...modelCases, ...portfolioCases, ...codingCases];
