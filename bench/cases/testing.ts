import {
  type BayesTestOptions,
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

const LARGE = { null: STANDARD, n: 1e6, tolerance: 0.002, workers: 1 };

export const TESTING: Case[] = [
  pathCase("bayesTest: a coin, after each of 1e6 rows", COIN, "bernoulli(0.5)", 1e6, { null: FAIR, path: "all" }),
  pathCase("bayesTest: Cauchy, a path over 1e5 rows", CAUCHY, "cauchy(0, 1)", 1e5, { null: STANDARD, path: true }),
  callCase("testDesign: Cauchy, d = 2, to ±0.002, n = 1e6", CAUCHY, (m) => testDesign(m, LARGE), { under: 2000 }),
  callCase("testDesign: a coin, exact, n = 1e9", COIN, (m) => testDesign(m, { null: FAIR, n: 1e9, workers: 1 })),
  callCase("sampleSize: a coin, exact, power 0.99", COIN, (m) =>
    sampleSize(m, { null: FAIR, power: 0.99, workers: 1 }),
  ),
  callCase("predictiveRisk: Cauchy, d = 2, to 1%, n = 1e6", CAUCHY, (m) =>
    predictiveRisk(m, { truth: STANDARD, n: 1e6, workers: 1 }),
  ),
];
