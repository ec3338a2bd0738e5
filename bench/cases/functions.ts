// Every function of the library at a small and a large size, each beside the most basic call of its kind.
import type { Model } from "asymbayes";
import * as library from "asymbayes";
import type { Case, OnData } from "../case.js";
import { market, prose, short } from "../data.js";

const { model, sample } = library;

const GUMBEL = "x ~ gumbel(mu, s); mu ~ normal(0, 5); s ~ gamma(3, 2)";
const COIN = "x ~ bernoulli(p); p ~ beta(2, 2)";
const truth = { mu: 1, s: 2 };
const BIASED = { p: 0.3 };
const TAIL = { parameter: "mu", epsilon: 0.5 };
const NEIGHBOURHOOD = { truth, delta: 0.05, epsilon: 0.3 };
const BRIEF = { replicates: 256, workers: 1 };

/** Calls that take the model and data. */
const ON_DATA: Record<string, OnData> = {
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

/** Simulations of 256 replicates, at a size. */
const SIMULATIONS: Record<string, (m: Model, n: number) => Promise<unknown>> = {
  redundancyCurve: (m, n) => library.redundancyCurve(m, { truth, sizes: [n], ...BRIEF }),
  redundancyProfile: (m, n) => library.redundancyProfile(m, { truths: [truth], n, ...BRIEF }),
  mutualInformation: (m, n) => library.mutualInformation(m, { n, ...BRIEF }),
  logRatioLaw: (m, n) => library.logRatioLaw(m, { truth, n, ...BRIEF }),
  eventProbabilities: (m, n) => library.eventProbabilities(m, { ...NEIGHBOURHOOD, n, ...BRIEF }),
  concentration: (m, n) => library.concentration(m, { truth, ...TAIL, sizes: [n], ...BRIEF }),
  posteriorNormality: (m, n) => library.posteriorNormality(m, { truth, n, ...BRIEF }),
  predictiveRisk: (m, n) => library.predictiveRisk(m, { truth, n, ...BRIEF }),
  testDesign: (m, n) => library.testDesign(m, { null: truth, n, ...BRIEF }),
  uniformTestErrors: (m, n) =>
    library.uniformTestErrors(m, { null: truth, alternatives: [{ mu: 2, s: 2 }], n, ...BRIEF }),
};

/** Calls on the model alone: for a coin and, where they take it, for the Gumbel model. */
const ON_MODELS: Record<string, ((m: Model) => unknown)[]> = {
  divergence: [
    (m) => library.divergence(m, { truth: BIASED, at: { p: 0.5 } }),
    (m) => library.divergence(m, { truth, at: { mu: 0, s: 1 } }),
  ],
  tailRate: [
    (m) => library.tailRate(m, { truth: BIASED, parameter: "p", epsilon: 0.1 }),
    (m) => library.tailRate(m, { truth, ...TAIL }),
  ],
  checkConditions: [(m) => library.checkConditions(m, { truth: BIASED }), (m) => library.checkConditions(m, { truth })],
  minimaxRedundancy: [(m) => library.minimaxRedundancy(m, { n: 1000 })],
  capacity: [(m) => library.capacity(m, { n: 1000 })],
  minimaxRegret: [(m) => library.minimaxRegret(m, { n: 1000 })],
  expansionOnset: [
    (m) => library.expansionOnset(m, { truth: BIASED, gap: 0.01 }),
    (m) => library.expansionOnset(m, { truth, gap: 0.1, tolerance: 0.01, workers: 1 }),
  ],
  sampleSize: [
    (m) => library.sampleSize(m, { null: BIASED, power: 0.8 }),
    (m) => library.sampleSize(m, { null: truth, power: 0.8, tolerance: 0.02, workers: 1 }),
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

const simulationCases = Object.entries(SIMULATIONS).flatMap(([name, simulate]) =>
  [30, 1e4].map((n) => ({
    name: `${name}: Gumbel, 256 replicates, n = ${short(n)}`,
    against: "redundancy",
    prepare() {
      const m = model(GUMBEL);
      return {
        run: async () => simulate(m, n),
        beside: async () => library.redundancy(m, { truth, n, ...BRIEF }),
      };
    },
  })),
);

const modelCases = Object.entries(ON_MODELS).flatMap(([name, each]) =>
  each.map((call, k) => ({
    name: `${name}: ${["a coin", "Gumbel"][k]}`,
    against: "expansion",
    prepare() {
      const m = model([COIN, GUMBEL][k]);
      return {
        run: async () => call(m),
        beside: async () => library.expansion(m, { truth: [BIASED, truth][k], n: 1000 }),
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
      const [bytes, options] = [prose(length), { order: 1 } as const];
      const code = library.compress(bytes, options);
      return {
        run: name === "compress" ? () => library.compress(bytes, options) : () => library.decompress(code),
        beside: () => library.codeLength(bytes, options),
      };
    },
  })),
);

export const FUNCTIONS: Case[] = [...dataCases, ...simulationCases, ...modelCases, ...portfolioCases, ...codingCases];
