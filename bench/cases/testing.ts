import {
  type BayesTestOptions,
  bayesFactorDesign,
  bayesTest,
  type Model,
  model,
  predictiveRisk,
  sample,
  sampleSize,
  testDesign,
} from "asymbayes";
import type { Case, Traits } from "../case.js";
import { CAUCHY, STANDARD } from "../data.js";

const COIN = "x ~ bernoulli(p); p ~ beta(1, 1)";
const FAIR = { p: 0.5 };

function callCase(name: string, text: string, call: (m: Model) => unknown, goal?: Traits): Case {
  return {
    name,
    ...goal,
    prepare() {
      const built = model(text);
      return { run: async () => call(built) };
    },
  };
}

function pathCase(name: string, text: string, law: string, n: number, options: BayesTestOptions): Case {
  return {
    name,
    prepare() {
      const [built, data] = [model(text), sample(law, { n })];
      return { run: () => bayesTest(built, data, options) };
    },
  };
}

const T_TEST = "y ~ normal(delta * s, s); delta ~ cauchy(0, sqrt(0.5)); s ~ log_flat()";
const ANOVA =
  "y ~ normal(m + s * u[k], s); u[k] ~ normal(0, sqrt(g)); g ~ inv_gamma(0.5, 0.125); m ~ flat(); s ~ log_flat()";
const SLEEP = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4];
const GROUPS = {
  y: Array.from({ length: 30 }, (_, row) => SLEEP[row % 10] + (row % 3)),
  k: Array.from({ length: 30 }, (_, row) => row % 3),
};
const NO_EFFECT = { null: { delta: 0 } };
const SEQUENTIAL = {
  ...NO_EFFECT,
  design: { delta: 0.25 },
  threshold: 6,
  from: 10,
  n: 200,
  tolerance: 0.0025,
  workers: 1,
};
const LARGE = { null: STANDARD, n: 1e6, tolerance: 0.002, workers: 1 };

export const TESTING: Case[] = [
  pathCase("bayesTest: a coin, after each of 1e6 rows", COIN, "bernoulli(0.5)", 1e6, { null: FAIR, path: "all" }),
  pathCase("bayesTest: Cauchy, a path over 1e5 rows", CAUCHY, "cauchy(0, 1)", 1e5, { null: STANDARD, path: true }),
  callCase("testDesign: Cauchy, d = 2, to ±0.002, n = 1e6", CAUCHY, (m) => testDesign(m, LARGE), { under: 2000 }),
  callCase("testDesign: a coin, exact, n = 1e9", COIN, (m) => testDesign(m, { null: FAIR, n: 1e9, workers: 1 })),
  callCase("sampleSize: a coin, exact, power 0.99", COIN, (m) =>
    sampleSize(m, { null: FAIR, power: 0.99, workers: 1 }),
  ),
  callCase("bayesTest: the default t-test", T_TEST, (m) => bayesTest(m, SLEEP, NO_EFFECT), { under: 0.5 }),
  callCase("bayesTest: a one-way analysis of variance", ANOVA, (m) => bayesTest(m, GROUPS, { null: { g: 0 } }), {
    under: 0.5,
  }),
  callCase(
    "bayesFactorDesign: a sequential t-test to n = 200, to ±0.0025",
    T_TEST,
    (m) => bayesFactorDesign(m, SEQUENTIAL),
    { under: 1000 },
  ),
  callCase("predictiveRisk: Cauchy, d = 2, to 1%, n = 1e6", CAUCHY, (m) =>
    predictiveRisk(m, { truth: STANDARD, n: 1e6, workers: 1 }),
  ),
];
