// Integrals over θ for observed data. The evidence is one; a tail, a moment or a marginal density is another,
// with a constraint or a factor added.
import { AsymbayesError } from "../errors.js";
import { Method, Status } from "../kernel/integral.js";
import { exp, logSumExp } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import type { Structure } from "../model/structure.js";
import { Inputs } from "../model/target/inputs.js";
import { branchesOf, type Joint, jointOf, type Restrictions } from "../model/target/joint.js";
import { compileProblem, type Problem, type Terms } from "../model/target/problem.js";
import type { Observations } from "./data.js";
import { feasibleStart } from "./feasible.js";
import { liesFarOut, ROUNDING, rechartingOf, roundingOf } from "./resolution.js";
import { type Goal, type Solution, solve } from "./solve.js";

export type { Solution };

/** Says what to integrate. The inputs that it takes are given their values, in order, when the question is asked. */
export type Pose = (inputs: Inputs) => Pick<Restrictions, "constraints" | "held"> & { terms?(joint: Joint): Terms };

export interface Answer {
  readonly logValue: number;
  /** A bound on the error of `logValue`, rounding included. */
  readonly error: number;
  /** The method of the heaviest branch. */
  readonly method: Method;
  /** The branches that are possible, heaviest first. */
  readonly solutions: readonly Solution[];
}

export interface Accuracy extends Goal {
  /** What the integral is, for messages. Default "the evidence". */
  readonly subject?: string;
}

/** The parameters as written at a point of a solution's coordinates, then the log of the Jacobian there. */
export function parametersAt(
  { problem, inputs }: Pick<Solution, "problem" | "inputs">,
  point: ArrayLike<number>,
): Float64Array {
  return evaluate(problem.parameters, { inputs, thetas: point });
}

const isDiscrete = ({ problem }: Solution): boolean => problem.joint.charts.every(({ limits }) => limits);

function vouch(solutions: readonly Solution[], { tolerance, method, subject = "the evidence" }: Accuracy): Answer {
  const Subject = (): string => subject[0].toUpperCase() + subject.slice(1);
  if (solutions.some(({ status }) => status === Status.Unbounded)) {
    const cause = "the integrand does not fall off toward an end of a parameter's range";
    const advice =
      "Tied observations under a scale that may shrink to 0 do this; a prior that vanishes there faster cures it.";
    throw new AsymbayesError(
      "CONDITION",
      `${Subject()} is infinite, or beyond what doubles can hold: ${cause}. ${advice}`,
    );
  }
  if (solutions.some(({ status }) => status === Status.Unsuitable)) {
    const cause =
      method === Method.GaussHermite
        ? "the posterior has a kink or is far from normal"
        : "there are too many parameters";
    throw new AsymbayesError("CONDITION", `This method cannot give ${subject}: ${cause}. Use the method "auto".`);
  }
  if (solutions.some(({ error }) => error === Infinity)) {
    const message = `${Subject()} takes more work than one call may spend. Raise the tolerance, or simplify the model.`;
    throw new AsymbayesError("CONVERGENCE", message, {
      estimate: logSumExp(solutions.map(({ logValue }) => logValue)),
      error: Infinity,
    });
  }
  const possible = solutions.filter(({ logValue }) => logValue > -Infinity).sort((a, b) => b.logValue - a.logValue);
  if (possible.length === 0) {
    if (solutions.every(isDiscrete)) {
      return { logValue: -Infinity, error: 0, method: Method.Direct, solutions: [] };
    }
    const message = `No value of the parameters was found that could have produced the data, so ${subject} is 0 or its log is beyond what doubles can hold.`;
    throw new AsymbayesError("CONVERGENCE", message, { estimate: -Infinity, error: Infinity });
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
  const error = mean((solution) => solution.error) + rounding;
  // Rounding excuses an error only as far as the size of the value explains it.
  if (!(error <= tolerance + Math.min(6 * rounding, 1e-4 + 1e-12 * Math.abs(logValue)))) {
    const message = `${Subject()} could only be found to ±${error.toPrecision(2)}, and the tolerance is ${tolerance}. Raise the tolerance.`;
    throw new AsymbayesError("CONVERGENCE", message, { estimate: logValue, error });
  }
  return { logValue, error, method: possible[0].method, solutions: possible };
}

/** How a question is compiled. If it is `anchored`, each parameter has an input for its origin. */
type Form = Pick<Restrictions, "guardsRows" | "recharting"> & { readonly anchored?: boolean };

/** An integral over θ that is compiled on first use, and can then be asked of any data. */
export class Question {
  private readonly compiled = new Map<string, Problem[]>();

  constructor(
    private readonly structure: Structure,
    private readonly pose: Pose = () => ({}),
  ) {}

  /** One problem for each branch of the prior. Their inputs are n, those of the pose, and any origins. */
  problems(priorOnly = false, form?: Form): Problem[] {
    const { structure } = this;
    const key = form ? `${priorOnly} ${form.anchored} ${form.guardsRows} ${form.recharting}` : priorOnly ? "prior" : "";
    const problems =
      this.compiled.get(key) ??
      branchesOf(structure).map((branch) => {
        const inputs = new Inputs();
        const { terms, ...restrictions } = this.pose(inputs);
        const origins = form?.anchored ? structure.parameters.map(() => inputs.add()) : undefined;
        const joint = jointOf(structure, branch, { ...restrictions, ...form, priorOnly, origins });
        return compileProblem(joint, inputs, terms?.(joint));
      });
    this.compiled.set(key, problems);
    return problems;
  }

  /** One branch's integral. Where the search finds no possible θ, the linear constraints give one or show there is none. */
  private solveIn(branch: number, given: number[], data: Observations, goal: Goal, form?: Form): Solution | undefined {
    const found = solve(this.structure, this.problems(data.n === 0, form)[branch], given, data, goal);
    if (!found || found.logValue > -Infinity || found.error === Infinity || isDiscrete(found)) return found;
    const problem = this.problems(data.n === 0, { ...form, guardsRows: true })[branch];
    const start = feasibleStart(problem.joint, given, data.points);
    if (start === "empty") return undefined;
    const { summit, offset } = found;
    // A peak was found and its mass was not. That is no reason to take it for 0.
    if (summit.height > -Infinity)
      return { ...found, logRest: summit.logMass, logValue: offset + summit.logMass, error: 1e6 };
    return start ? solve(this.structure, problem, given, data, { ...goal, start }) : found;
  }

  /** The same, in coordinates in which doubles resolve the mode. */
  private solveBranch(branch: number, given: number[], data: Observations, goal: Goal, form?: Form): Solution[] {
    const solution = this.solveIn(branch, given, data, goal, form);
    if (!solution) return [];
    const recharting = rechartingOf(solution, goal.tolerance, form?.recharting);
    if (recharting) return this.solveBranch(branch, given, data, goal, { recharting });
    if (!liesFarOut(solution, goal.tolerance)) return [solution];
    const origins = parametersAt(solution, solution.summit.point).slice(0, -1);
    const anchored = this.solveIn(branch, [...given, ...origins], data, goal, { ...form, anchored: true });
    return anchored ? [anchored] : [];
  }

  /** The integral, right to within its error; or it throws. */
  ask(data: Observations, values: readonly number[], accuracy: Accuracy): Answer {
    const given = [data.n, ...values];
    const solutions = this.problems(data.n === 0).flatMap((_, branch) =>
      this.solveBranch(branch, given, data, accuracy),
    );
    return vouch(solutions, accuracy);
  }
}
