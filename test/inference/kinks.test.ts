// A Laplace likelihood has a kink at each row. Between two rows it is exponential, which gives the true evidence.
import { expect, test } from "vitest";
import { evidence, model, sample } from "../../src/index.js";
import { near } from "../expectations.js";

const { abs, exp, expm1, log, sqrt, PI } = Math;
const range = (n) => Array.from({ length: n }, (_, i) => i);

/** Under a prior so wide that it is level where the mass lies. */
const PRIOR = "mu ~ normal(0, 1e9)";
function logEvidenceAt(values, scale) {
  const x = Float64Array.from(values).sort();
  const n = x.length;
  const median = x[n >> 1];
  let mass = 0;
  for (const way of [1, -1]) {
    for (let i = n >> 1, fall = 0; fall < 50; i += way) {
      const width = abs(x[i + way] - x[i]);
      const rate = abs(2 * Math.max(i, i + way) - n) / scale;
      mass += exp(-fall) * (rate > 0 ? -expm1(-rate * width) / rate : width);
      fall += rate * width;
    }
  }
  const distance = x.reduce((sum, each) => sum + abs(each - median), 0);
  return log(mass / (1e9 * sqrt(2 * PI))) - distance / scale - n * log(2 * scale);
}

const draws = (n) => Array.from(sample("laplace(1, 2)", { n, seed: n }));
const SHAPES = {
  random: draws,
  rounded: (n) => draws(n).map((x) => Math.round(100 * x) / 100),
  "evenly spaced": (n) => range(n).map((i) => (8 * i) / n),
  "in two clusters": (n) => draws(n).map((x, i) => x / 2 + (i % 2 ? 1.5 : -1.5)),
};

test.each(Object.entries(SHAPES))("the error holds on values that are %s", (_, valuesOf) => {
  const m = model(`x ~ laplace(mu, 2); ${PRIOR}`);
  for (const n of range(40).map((k) => Math.round(200 * 1.12 ** k))) {
    const values = valuesOf(n);
    for (const tolerance of [1e-3, 1e-4, 1e-5, 1e-6]) {
      const { logEvidence, error } = evidence(m, values, { tolerance });
      near(logEvidence, logEvidenceAt(values, 2), error + 1e-14 * n);
      expect(error).toBeLessThanOrEqual(tolerance);
    }
  }
});

// With an odd number of rows the peak lies on a kink.
test.each([5000, 5001])("a free scale is integrated over the same lines, for %i rows", (n) => {
  const values = draws(n);
  const logs = range(41)
    .map((k) => log(2) + 0.008 * (k - 20))
    .map((t) => logEvidenceAt(values, exp(t)) - 0.5 * t * t);
  const exact = logs[20] + log((0.008 / sqrt(2 * PI)) * logs.reduce((sum, each) => sum + exp(each - logs[20]), 0));
  const { logEvidence, error } = evidence(model(`x ~ laplace(mu, b); ${PRIOR}; b ~ lognormal(0, 1)`), values);
  near(logEvidence, exact, error);
});

test("counts weigh the distances, and a far outlier only adds its own", () => {
  const m = model(`x ~ laplace(mu, 2); ${PRIOR}`);
  const values = [-1e6, ...draws(600)];
  const counts = values.map((_, i) => 1 + (i % 3));
  const { logEvidence, error } = evidence(m, values, { counts });
  const repeated = values.flatMap((x, i) => new Array(counts[i]).fill(x));
  near(logEvidence, logEvidenceAt(repeated, 2), error + 1e-8);
});

test("a flat top between two rows falls off steeply under a wide prior", () => {
  const m = model("x ~ laplace(mu, 1); mu ~ normal(3.3, 104)");
  const { logEvidence, error } = evidence(m, [7.844929957698071, -21.021761358521175]);
  // By the calibration's oracle, to 4e-13.
  near(logEvidence, -32.42750370742584, error);
});
