import { bayesTest, model, predictiveRisk, sample, sampleSize, testDesign } from "asymbayes";
import { CAUCHY, STANDARD } from "../data.js";

const COIN = "x ~ bernoulli(p); p ~ beta(1, 1)";
const FAIR = { p: 0.5 };

function callCase(name, call, text, options, goal) {
  return {
    name,
    ...goal,
    prepare() {
      const built = model(text);
      return { run: async () => call(built, { ...options, workers: 1 }) };
    },
  };
}

function pathCase(name, text, law, n, options) {
  return {
    name,
    prepare() {
      const [built, data] = [model(text), sample(law, { n })];
      return { run: () => bayesTest(built, data, options) };
    },
  };
}

const LARGE = { null: STANDARD, n: 1e6, tolerance: 0.002 };

export const TESTING = [
  pathCase("bayesTest: a coin, after each of 1e6 rows", COIN, "bernoulli(0.5)", 1e6, { null: FAIR, path: "all" }),
  pathCase("bayesTest: Cauchy, a path over 1e5 rows", CAUCHY, "cauchy(0, 1)", 1e5, { null: STANDARD, path: true }),
  callCase("testDesign: Cauchy, d = 2, to ±0.002, n = 1e6", testDesign, CAUCHY, LARGE, { under: 2000 }),
  callCase("testDesign: a coin, exact, n = 1e9", testDesign, COIN, { null: FAIR, n: 1e9 }),
  callCase("sampleSize: a coin, exact, power 0.99", sampleSize, COIN, { null: FAIR, power: 0.99 }),
  callCase("predictiveRisk: Cauchy, d = 2, to 1%, n = 1e6", predictiveRisk, CAUCHY, { truth: STANDARD, n: 1e6 }),
];
