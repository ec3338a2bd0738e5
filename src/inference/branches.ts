// Adds up the integrals over the branches of a mixed prior, and refuses a result that misses its tolerance.
import { AsymbayesError, type ErrorDetails, NO_ESTIMATE } from "../errors.js";
import { Method, Status } from "../kernel/integral.js";
import { exp, logSumExp } from "../kernel/math.js";
import { ROUNDING, roundingOf } from "./resolution.js";
import type { Goal, Solution } from "./solution.js";

export interface IntegralValue {
  readonly logValue: number;
  /** The estimated error of `logValue`, rounding included. */
  readonly error: number;
  /** The method of the heaviest branch. */
  readonly method: Method;
  /** The branches that are possible, heaviest first. */
  readonly solutions: readonly Solution[];
}

export interface Accuracy extends Goal {
  /** What the integral is, for messages. Default "the evidence". */
  readonly subject?: string;
  /** Turns the integral's log and its error into those of the quantity that the user asked for, for a refusal. */
  readonly estimateFrom?: (logValue: number, error: number) => ErrorDetails;
}

/** For an integral whose log is itself the quantity asked for. */
export const asItIs = (estimate: number, error: number): ErrorDetails => ({ estimate, error });

/** A rule that is further than this from converging cannot tell how far it is. */
const LARGEST_KNOWN_ERROR = 0.1;

/** Whether a solution is a plain sum, so that finding no mass shows that there is none. */
export const isDiscreteSum = ({ problem: { joint } }: Solution): boolean =>
  joint.eliminated.length === 0 && joint.transforms.every(({ limits }) => limits);

const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1);

function checkStatus(solutions: readonly Solution[], { method, subject = "the evidence" }: Accuracy): void {
  const has = (status: Status): boolean => solutions.some((solution) => solution.status === status);
  if (has(Status.Divergent)) {
    const cause = "the integrand does not fall off toward an end of a parameter's range";
    const example = solutions.some(({ problem }) => problem.joint.branch.some(({ law }) => law.isImproper))
      ? "The data does not make up for an improper prior. Use a proper one, such as half_cauchy for a scale."
      : "Tied observations under a scale that may shrink to 0 do this; a prior that vanishes there faster cures it.";
    throw new AsymbayesError("CONDITION", `${capitalised(subject)} is infinite: ${cause}. ${example}`);
  }
  if (has(Status.Unsuitable)) {
    const cause =
      method === Method.GaussHermite
        ? "the posterior has a kink or is far from normal"
        : "there are too many parameters";
    throw new AsymbayesError("CONDITION", `This method cannot give ${subject}: ${cause}. Use the method "auto".`);
  }
}

/** Why an integral has missed its tolerance, and what may help. */
function shortfallOf(solutions: readonly Solution[], error: number, tolerance: number): string {
  const has = (status: Status): boolean => solutions.some((solution) => solution.status === status);
  const reached = `could only be found to ±${error.toPrecision(2)}, and the tolerance is ${tolerance}`;
  if (error < Infinity) return `${reached}. Raise the tolerance.`;
  if (has(Status.Lost)) {
    return "has mass where doubles cannot follow, as where the model overflows. Narrow the priors or rescale the data.";
  }
  if (has(Status.TooFine)) {
    const cause = "the data allows more periods or breaks in a parameter's range than can be searched";
    return `takes more work than one call may spend: ${cause}. Narrow that parameter's prior.`;
  }
  const cause = "it has a spike that doubles cannot resolve, or takes more work than one call may spend";
  return `did not settle: ${cause}. Raise the tolerance, keep the priors of scales away from 0, or narrow the others.`;
}

/** The sum of the solutions, right to within its error; or it throws. */
export function sumOfBranches(solutions: readonly Solution[], accuracy: Accuracy): IntegralValue {
  const { tolerance, subject = "the evidence", estimateFrom = () => NO_ESTIMATE } = accuracy;
  checkStatus(solutions, accuracy);
  const possible = solutions.filter(({ logValue }) => logValue > -Infinity).sort((a, b) => b.logValue - a.logValue);
  const isCutShort = solutions.some(({ error }) => error === Infinity);
  if (possible.length === 0 && !isCutShort) {
    if (solutions.every(isDiscreteSum)) return { logValue: -Infinity, error: 0, method: Method.Direct, solutions: [] };
    const message = `No value of the parameters was found that could have produced the data, so ${subject} is 0 or its log is beyond what doubles can hold.`;
    throw new AsymbayesError("CONVERGENCE", message, estimateFrom(-Infinity, Infinity));
  }
  const logValue = logSumExp(possible.map((solution) => solution.logValue));
  const mean = (of: (solution: Solution) => number): number =>
    possible.reduce(
      (sum, solution) => sum + (possible.length > 1 ? exp(solution.logValue - logValue) : 1) * of(solution),
      0,
    );
  const rounding = mean(
    (solution) => roundingOf(solution) + ROUNDING * (Math.abs(solution.offset) + Math.abs(solution.logRest)),
  );
  const error = isCutShort ? Infinity : mean((solution) => solution.error) + rounding;
  // Rounding excuses an error only as far as the size of the value explains it.
  if (!isCutShort && error <= tolerance + Math.min(6 * rounding, 1e-4 + 1e-12 * Math.abs(logValue))) {
    return { logValue, error, method: possible[0].method, solutions: possible };
  }
  const known = error - rounding < LARGEST_KNOWN_ERROR ? error : Infinity;
  const message = `${capitalised(subject)} ${shortfallOf(solutions, known, tolerance)}`;
  throw new AsymbayesError("CONVERGENCE", message, estimateFrom(logValue, known));
}
