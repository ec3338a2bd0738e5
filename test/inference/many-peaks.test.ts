// Likelihoods with many narrow peaks and dips, against plain sums over all values of the parameter.
import { describe, expect, it } from "vitest";
import { evidence, model, posteriorTail } from "../../src/index.ts";
import { lawOf } from "../calibration/laws.js";
import { randomOf } from "../calibration/random.js";
import { logSum } from "../calibration/special.js";

/** Rows of which most are drawn at one value of the parameter `k1`, and the log of likelihood times prior. */
function caseOf(likelihood, prior, n, seed) {
  const random = randomOf(5, seed);
  const [lawAt, priorLaw] = [lawOf("x", likelihood), lawOf("k1", prior)({})];
  const usual = Math.floor(random.spread(5, 300));
  const t = Array.from({ length: n }, () => 4 * random.uniform() - 2);
  const x = t.map((t) =>
    lawAt({ t, k1: random.uniform() < 0.8 ? usual : Math.floor(300 * random.uniform()) }).draw(random),
  );
  return {
    m: model(`x ~ ${likelihood}; k1 ~ ${prior}`),
    data: /\bt\b/.test(likelihood) ? { x, t } : x,
    logJoint: (k1) => x.reduce((sum, x, i) => sum + lawAt({ k1, t: t[i] }).at(x), priorLaw.at(k1)),
  };
}

describe.each([
  "normal(sin(k1 * t), 0.3)",
  "cauchy(k1, 0.3)",
  "poisson(1 + abs(k1 - 150))",
  "mix(0.3, normal(k1, 1), normal(0, 30))",
  "normal(abs(100 * abs(t) - k1), 3)",
  "normal(inv_logit(5 * (300 * abs(t) - k1)), 0.3)",
  "mix(0.2, uniform(k1 - 1, k1 + 1), normal(100, 100))",
])("a whole-numbered parameter in %s", (likelihood) => {
  it.each(["poisson(100)", "geometric(0.01)", "binomial(600, 0.3)"])("has no term left out under %s", (prior) => {
    for (const [seed, n] of [3, 10, 30, 100].entries()) {
      const { m, data, logJoint } = caseOf(likelihood, prior, n, seed);
      const terms = Array.from({ length: prior.startsWith("geometric") ? 12000 : 1000 }, (_, k) => logJoint(k));
      const { logEvidence, error } = evidence(m, data);
      expect(Math.abs(logEvidence - logSum(terms))).toBeLessThanOrEqual(error + 1e-9);
      const tail = posteriorTail(m, data, { parameter: "k1", center: 150, epsilon: 49.5 });
      expect(Math.abs(tail.logUpper - logSum(terms.slice(200)) + logSum(terms))).toBeLessThanOrEqual(tail.error + 1e-9);
    }
  });
});

it("a change point beside an unknown level has no term left out", () => {
  const t = Array.from({ length: 200 }, (_, i) => i);
  const x = t.map((i) => (i >= 61 && i < 150 ? 3 : i >= 190 ? 5 : 0) + Math.sin(i * i));
  const logEvidenceAt = (k, prior = "") =>
    evidence(model(`x ~ normal(a * inv_logit(50 * (t - ${k})), 1); a ~ normal(0, 5); ${prior}`), { x, t });
  const terms = Array.from({ length: 2500 }, (_, k) => (k < 210 ? logEvidenceAt(k) : undefined));
  const truth = logSum(terms.map((term, k) => (term ?? terms[209]).logEvidence + Math.log(0.01) + k * Math.log(0.99)));
  const { logEvidence, error } = logEvidenceAt("k", "k ~ geometric(0.01)");
  expect(Math.abs(logEvidence - truth)).toBeLessThanOrEqual(error + 1e-6);
});

it.each([
  ["normal(exp(-((100 * abs(t) - k1) ^ 2)), 0.2)", 1],
  ["poisson(1 + 20 * exp(-((100 * t - k1) ^ 2) / 8))", 3],
  ["normal(0.3 * inv_logit(4 * (100 * abs(t) - k1)), 1)", 3],
  ["normal(sin(k1 * t), 0.3)", 5],
  ["normal(sin(k1 + t) + sin(0.37 * k1), 0.5)", 5],
])("no peak or dip of %s is stepped over", (likelihood, n) => {
  for (const seed of [1, 2, 3]) {
    const { m, data, logJoint } = caseOf(likelihood, "gamma(9, 0.1)", n, seed);
    // The trapezoid rule is exact to rounding where the steps are this fine and the ends have no mass.
    const truth = logSum(Array.from({ length: 20000 }, (_, i) => logJoint(0.025 * (i + 1)))) + Math.log(0.025);
    const { logEvidence, error } = evidence(m, data);
    expect(Math.abs(logEvidence - truth)).toBeLessThanOrEqual(error + 1e-9);
  }
});
