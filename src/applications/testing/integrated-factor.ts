// log m(xⁿ)/p₀(xⁿ) as one integral. The null's likelihood goes inside it, where the part of size n that the two
// share cancels as an expression and is never rounded.
import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { asItIs, type IntegralValue } from "../../inference/branches.js";
import { sizeOf } from "../../inference/conjugate/pair.js";
import type { Observations } from "../../inference/data.js";
import { Integral } from "../../inference/integral.js";
import { ROUNDING } from "../../inference/resolution.js";
import { integrate, Method, Status } from "../../kernel/integral.js";
import { log } from "../../kernel/math.js";
import { evaluate } from "../../kernel/programs.js";
import { add, sub } from "../../model/graph/algebra.js";
import { coordinate } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { total } from "../../model/graph/total.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import { isSmooth } from "../../model/target/features.js";
import type { Problem } from "../../model/target/problem.js";
import { ratioProblems } from "../../simulation/ratio.js";

type Factor = readonly [logValue: number, error: number];

/** Up to this n, rounding leaves the integral right to about 1e-9. */
const MODEST = 1e6;

/** Its inputs are the null's values. */
const factorIntegral = cached(
  (structure: Structure) =>
    new Integral(structure, (inputs) => {
      // The sum is taken apart as that over θ is, and only then is the null put in.
      const leaves = structure.parameters.map((_, k) => coordinate(k));
      const anywhere = total(structure.likelihoodAt(leaves).logDensity(structure.observed), inputs.count);
      const atNull = substitution(new Map(leaves.map((leaf) => [leaf, inputs.add()])))(anywhere);
      return { terms: ({ logPrior, logJacobian }) => ({ once: sub(add(logPrior, logJacobian), atNull) }) };
    }),
);

const sizeProgram = cached(({ fixed }: Problem) => compile([sizeOf(fixed)]));

/** The error counts the rounding of large terms that cancel outside the integrand. */
function integralOn(
  structure: Structure,
  theta: readonly number[],
  data: Observations,
  tolerance: number,
): IntegralValue {
  const integral = factorIntegral(structure).evaluate(data, theta, {
    tolerance,
    subject: "the Bayes factor",
    estimateFrom: asItIs,
  });
  if (integral.solutions.length === 0) return integral;
  const [{ problem, inputs }] = integral.solutions;
  const [size] = evaluate(sizeProgram(problem), { inputs, points: data.points });
  return { ...integral, error: integral.error + ROUNDING * size };
}

/** The integral of the Taylor form about the null, in which nothing of size n is left. NaN if it has no smooth mode. */
function byTaylor(
  structure: Structure,
  theta: readonly number[],
  { n, points }: Observations,
  near: IntegralValue,
): number {
  const [problem] = ratioProblems(structure, true);
  const start = problem.joint.transforms.map(({ bounded }, k) => (bounded ? near.solutions[0].globalMode.point[k] : 0));
  const statistics = evaluate(problem.statistics, { inputs: [n, ...theta], points });
  const tracking = { starts: [start], only: true };
  const loaded = { target: problem.target, inputs: [n, ...theta, ...statistics], points, tracking };
  const { status, logValue, error } = integrate(loaded, 1e-7, Method.GaussHermite);
  return status === Status.Done && error < 1e-6 ? statistics[0] + logValue : NaN;
}

/**
 * Sharpens the factor of a huge sample that lies near the null. The Taylor form is off by a constant times z⁴/n at z
 * standard errors from the null, and the same frequencies at a modest n show that constant.
 */
function sharpened(
  structure: Structure,
  theta: readonly number[],
  data: Observations,
  integral: IntegralValue,
): Factor {
  const plain: Factor = [integral.logValue, integral.error];
  const { n, points } = data;
  const [only, ...others] = integral.solutions;
  if (!only || others.length > 0 || !points.weights || n < 100 * MODEST) return plain;
  const { features, joint } = only.problem;
  if (only.modes.length !== 1 || !isSmooth(features) || joint.transforms.some(({ limits }) => limits)) return plain;

  const modest = { n: MODEST, points: { ...points, weights: points.weights.map((weight) => weight * (MODEST / n)) } };
  const atModest = integralOn(structure, theta, modest, 1e-6);
  const difference = Math.abs(byTaylor(structure, theta, modest, integral) - atModest.logValue) + 1e-7;
  const value = byTaylor(structure, theta, data, integral);
  const spread = 1 + Math.abs(2 * (value - atModest.logValue) + theta.length * log(n / MODEST));
  const error = (30 * difference * spread * spread * MODEST) / n + 30 * Number.EPSILON * Math.sqrt(n * spread) + 1e-7;
  return error < integral.error && Math.abs(value - integral.logValue) <= integral.error + error
    ? [value, error]
    : plain;
}

/** `size` is that of the log-likelihood. Its rounding may be more than the tolerance, and the error then says so. */
export function integratedFactor(
  structure: Structure,
  theta: readonly number[],
  data: Observations,
  { tolerance, size }: { tolerance: number; size: number },
): Factor {
  let integral: IntegralValue;
  try {
    integral = integralOn(structure, theta, data, tolerance);
  } catch (error) {
    const isUnsettled = error instanceof AsymbayesError && error.code === "CONVERGENCE";
    if (!isUnsettled || 16 * ROUNDING * size < tolerance) throw error;
    integral = integralOn(structure, theta, data, 16 * ROUNDING * size);
  }
  try {
    if (integral.error > tolerance) return sharpened(structure, theta, data, integral);
  } catch (error) {
    // The same frequencies need not have an evidence at a modest n.
    if (!(error instanceof AsymbayesError)) throw error;
  }
  return [integral.logValue, integral.error];
}

export function impossibleData(): AsymbayesError {
  const cause = "Neither the null nor any value that the priors allow can have produced this data";
  return new AsymbayesError("CONDITION", `${cause}, so there is no Bayes factor. Widen the priors, or check the data.`);
}
