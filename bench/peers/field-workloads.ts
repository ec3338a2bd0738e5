// Our side of the field race: the models that users bring.
import { evidence, model, posterior, type Redundancy, redundancy } from "asymbayes";
import {
  grouped,
  laplace,
  linear,
  logistic,
  mixture,
  type Problem,
  SCALE_PRIORS,
  type Source,
  student,
  weibull,
} from "./field-data.js";
import type { Workload } from "./workloads.js";

/** On a tolerance, for the reference's own error. */
const SLACK = 1.25;
const STANDARD_ERROR = 0.002;

const evidenceOf =
  (problem: (source: Source) => Problem, tolerance = 1e-3) =>
  (source: Source): Workload<number, Problem["data"]> => {
    const { text, data } = problem(source);
    const m = model(text);
    return {
      data,
      run: (copy) => evidence(m, copy, { tolerance }).logEvidence,
      isRight: (value, { reference }) => Math.abs(value - (reference as number)) < SLACK * tolerance,
    };
  };

const table =
  (size: number, coefficients: number) =>
  (source: Source): Workload<number[][], Problem["data"]> => {
    const { text, data } = logistic(size, coefficients)(source);
    const m = model(text);
    return {
      data,
      run: (copy) =>
        posterior(m, copy)
          .summary()
          .map(({ mean, sd, lower, median, upper }) => [mean ?? NaN, sd ?? NaN, lower, median, upper]),
      isRight: (rows, { reference }) =>
        (reference as number[][]).every((row, j) =>
          row.every((value, k) => Math.abs(rows[j][k] - value) < SLACK * 0.01 * row[1]),
        ),
    };
  };

const redundancyOf =
  (text: string, size: number, values: Record<string, number>, options: { covariates?: string } = {}) =>
  (source: Source): Workload<Redundancy> => {
    const m = model(text);
    const n = source.size(size);
    const truth = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, source.vary(value)]));
    return {
      run: (_, seed) => redundancy(m, { ...options, truth, n, tolerance: STANDARD_ERROR, workers: 1, seed }),
      isRight: ({ value, standardError }, peer) =>
        standardError <= STANDARD_ERROR &&
        Math.abs(value - (peer.reference as number)) < 4 * Math.hypot(standardError, peer.standardError),
    };
  };

export const FIELD_WORKLOADS: Record<string, (source: Source) => Workload> = {
  "evidence-logit-1e3-d6": evidenceOf(logistic(1e3, 6)),
  "evidence-logit-1e5-d6": evidenceOf(logistic(1e5, 6)),
  "evidence-logit-1e4-d20": evidenceOf(logistic(1e4, 20)),
  "table-logit-1e3-d6": table(1e3, 6),
  "evidence-linear-1e3-d25": evidenceOf(linear),
  "evidence-student-1e4-d5": evidenceOf(student),
  "evidence-weibull-1e4-d3": evidenceOf(weibull, 1e-6),
  "evidence-groups-1e3x10": evidenceOf(grouped, 1e-5),
  "evidence-mixture-300-d5": evidenceOf(mixture),
  "evidence-laplace-1e5": evidenceOf(laplace, 1e-6),
  "redundancy-cauchy-10": redundancyOf(`x ~ cauchy(mu, sigma); ${SCALE_PRIORS}`, 10, { mu: 1, sigma: 2 }),
  "redundancy-laplace-1e3": redundancyOf(`x ~ laplace(mu, sigma); ${SCALE_PRIORS}`, 1e3, { mu: 1, sigma: 2 }),
  "redundancy-logit-1e4-d2": redundancyOf(
    "y ~ bernoulli(inv_logit(a + b * x)); a ~ normal(0, 2.5); b ~ normal(0, 2.5)",
    1e4,
    { a: -0.5, b: 1 },
    { covariates: "x ~ normal(0, 1)" },
  ),
  "redundancy-ar1-1e3": redundancyOf("y ~ normal(phi * lag(y), 1); phi ~ uniform(-1, 1)", 1e3, { phi: 0.6 }),
};
