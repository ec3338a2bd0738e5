// One small, valid call of every public function, for a parameter and a column of any names.
import * as library from "../../src/index.ts";

const { compress, model } = library;
export const FUNCTIONS = new Map(
  Object.entries(library).filter(([name, value]) => /^[a-z]/.test(name) && typeof value === "function"),
);

/** Makes a call, whether it is synchronous or not. */
export const start = async ([name, ...args]) => FUNCTIONS.get(name)(...args);

export function callsWith(name = "mu", observed = "x") {
  const m = model(`${observed} ~ normal(${name}, 1); ${name} ~ normal(0, 2)`);
  const data = { [observed]: [0.3, -1.2, 0.8, 2.1, 0.4, -0.1, 1.3, 0.9] };
  const truth = { [name]: 0.5 };
  const counts = [1, 2, 3, 4, 5, 6, 7, 8];
  const quick = { seed: 3, replicates: 16, workers: 1 };
  const simulated = { ...quick, truth, n: 40 };
  const tail = { parameter: name, epsilon: 0.5, center: 0.4 };
  const near = { truth, delta: 0.5, epsilon: 0.3 };
  const bytes = Uint8Array.of(1, 2, 2, 3, 1, 2);
  const returns = [
    [1, 2],
    [1, 0.5],
  ];
  return [
    ["bayesFactor", m, data, { parameter: name, lower: 0, upper: 3, counts, tolerance: 1e-4 }],
    ["bayesFactorDesign", m, { ...quick, null: truth, design: { [name]: 1 }, threshold: 3, n: 8, from: 4, paths: 2 }],
    ["bayesPortfolio", returns, { ...quick, n: 5, truth: [0.6, 0.4], concentration: 1, alpha: 0.1, tau: 2 }],
    ["bayesPortfolio", m, { ...quick, history: data, truth, payoff: `exp(${observed} / 10)`, cash: 1 }],
    ["bayesTest", m, data, { null: truth, alpha: 0.1, path: [2, 5], tolerance: 1e-4 }],
    ["capacity", model(`${observed} ~ bernoulli(${name}); ${name} ~ beta(1, 1)`), { n: 4, tolerance: 1e-4 }],
    ["checkConditions", m, { truth, delta: 0.2, at: [1] }],
    ["codeLength", bytes, { order: 1, concentration: 1 }],
    ["codeLength", model(`${observed} ~ poisson(${name}); ${name} ~ gamma(1, 1)`), [1, 2], { counts: [3, 4] }],
    ["compare", [m, m], data, { counts, tolerance: 1e-4 }],
    ["compress", bytes, { order: 1, concentration: 1 }],
    ["compress", bytes, { depth: 3, concentration: 1 }],
    ["concentration", m, { ...quick, ...tail, truth, sizes: [30], r: 0.05 }],
    ["decompress", compress(bytes), { maxLength: 100 }],
    ["divergence", m, { truth, at: { [name]: 1 } }],
    ["eventProbabilities", m, { ...simulated, ...near }],
    ["evidence", m, data, { counts, tolerance: 1e-4, method: "adaptive" }],
    ["expansion", m, { truth, n: 40 }],
    ["expansionOnset", m, { truth, gap: 0.01, upTo: 1000 }],
    ["growthOptimal", returns, { probabilities: [0.6, 0.4] }],
    ["init", {}],
    ["laplaceBounds", m, data, { ...near, counts }],
    ["learningCoefficient", m, { truth, seed: 3, tolerance: 0.01 }],
    ["logLikelihood", m, data, { at: [truth], counts }],
    ["logRatioLaw", m, { ...simulated, probabilities: [0.5] }],
    ["minimaxRedundancy", model(`${observed} ~ bernoulli(${name}); ${name} ~ beta(1, 1)`), { n: 40, tolerance: 1e-4 }],
    ["minimaxRegret", model(`${observed} ~ poisson(${name}); ${name} ~ uniform(1, 2)`), { n: 40, tolerance: 1e-4 }],
    ["model", m.text],
    ["mutualInformation", m, { ...quick, n: 40, method: "simulation" }],
    ["posterior", m, data, { counts, tolerance: 1e-4 }],
    ["posteriorNormality", m, { ...simulated, t: [1], interval: [-1, 1], parameter: name }],
    ["posteriorTail", m, data, { ...tail, counts, tolerance: 1e-4, truth }],
    ["predictiveLoss", m, data, { path: [2, 5], tolerance: 1e-4 }],
    ["predictiveRisk", m, simulated],
    ["redundancy", m, { ...simulated, method: "simulation", sampling: "counts", controlVariates: 1 }],
    ["redundancyCurve", m, { truth, sizes: [1, 40] }],
    ["redundancyProfile", m, { truths: [truth], n: 40 }],
    ["sample", "gamma(2.5, 1)", { n: 5, seed: 3 }],
    ["sampleSize", m, { ...quick, null: truth, power: 0.8, alpha: 0.1 }],
    ["sampleSize", m, { ...quick, null: truth, design: { [name]: 2 }, threshold: 3, power: 0.8 }],
    ["sampleSize", m, { ...quick, ...tail, truth, delta: 0.1, assurance: 0.6 }],
    ["tailRate", m, { ...tail, truth }],
    ["testDesign", m, { ...quick, null: truth, n: 40, alpha: 0.1 }],
    ["uniformTest", m, data, { null: truth, epsilon: 0.3, counts }],
    ["uniformTestErrors", m, { ...quick, null: truth, n: 400, alpha: 0.1, alternatives: [{ [name]: 2 }] }],
    ["universalPortfolio", returns, { concentration: 1, tolerance: 0.01, seed: 3 }],
    ["wbic", m, data, { counts, tolerance: 1e-3 }],
  ];
}

/** Says where a result holds NaN, if it does. */
export function nanIn(value, path = "result") {
  if (Number.isNaN(value)) return `${path} is NaN`;
  if (typeof value !== "object" || value === null) return undefined;
  return Object.entries(value)
    .map(([key, entry]) => nanIn(entry, `${path}.${key}`))
    .find(Boolean);
}
