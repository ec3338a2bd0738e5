// Integrals over θ for observed data. The evidence is one; a tail, a moment or a marginal density is another,
// with a constraint or a factor added.
import { orNull } from "../errors.js";
import { Method, Status } from "../kernel/integral.js";
import { LIMITS } from "../limits.js";
import { type Structure, unknownsOf } from "../model/structure.js";
import { Inputs } from "../model/target/inputs.js";
import { branchesOf, type Joint, jointOf, type Restrictions } from "../model/target/joint.js";
import { compileProblem, type Problem, type Terms } from "../model/target/problem.js";
import { type Accuracy, type IntegralValue, isDiscreteSum, sumOfBranches } from "./branches.js";
import { parametersAt, startsFrom } from "./coordinates.js";
import type { Observations } from "./data.js";
import { feasibleStart } from "./feasible.js";
import { fillsNeck, withoutFunnels } from "./funnel.js";
import { liesFarOut, ROUNDING, reparametrisationOf } from "./resolution.js";
import type { Goal, Solution } from "./solution.js";
import { solve } from "./solve.js";

/**
 * Says what to integrate. The inputs that it takes are given their values, in order, when the integral is evaluated. If
 * it `eliminates` parameters, its terms must be conjugate wherever the likelihood is.
 */
export type Integrand = (
  inputs: Inputs,
) => Pick<Restrictions, "constraints" | "held" | "shear" | "eliminates"> & { terms?(joint: Joint): Terms };

/** How an integral is compiled. */
interface Form extends Pick<Restrictions, "indicatesRows" | "reparametrisation"> {
  /** Whether conjugate parameters are integrated out, as far as the integrand allows. */
  readonly marginal?: boolean;
  /** Whether each parameter has an input for its origin. */
  readonly anchored?: boolean;
}

/** One branch of the prior, with the integral's inputs and its data. */
interface Part {
  readonly branch: number;
  readonly given: readonly number[];
  readonly data: Observations;
}

const MARGINAL: Form = { marginal: true };

/** An integral over θ that is compiled on first use, and can then be evaluated on any data. */
export class Integral {
  private readonly compiled = new Map<string, Problem[]>();

  constructor(
    private readonly structure: Structure,
    private readonly integrand: Integrand,
  ) {}

  /** One problem for each branch of the prior. Their inputs are n, those of the integrand, and any origins. */
  problems(
    priorOnly = false,
    { marginal = false, anchored = false, indicatesRows, reparametrisation }: Form = {},
  ): Problem[] {
    const { structure } = this;
    const key = `${priorOnly} ${marginal} ${anchored} ${indicatesRows} ${reparametrisation}`;
    const problems =
      this.compiled.get(key) ??
      branchesOf(structure).map((branch) => {
        const inputs = new Inputs();
        const { terms, constraints, held, shear, eliminates } = this.integrand(inputs);
        const origins = anchored ? unknownsOf(structure).map(() => inputs.add()) : undefined;
        const restrictions = { constraints, held, shear, priorOnly, origins, indicatesRows, reparametrisation };
        const joint = jointOf(structure, branch, { ...restrictions, eliminates: marginal ? eliminates : undefined });
        return compileProblem(joint, inputs, terms?.(joint));
      });
    this.compiled.set(key, problems);
    return problems;
  }

  /** One branch's integral. Where the search finds no possible θ, the linear constraints give one or show there is none. */
  private solveIn({ branch, given, data }: Part, goal: Goal, form: Form): Solution | undefined {
    const found = solve(this.structure, this.problems(data.n === 0, form)[branch], given, data, goal);
    if (!found || found.logValue > -Infinity || found.error === Infinity || isDiscreteSum(found)) return found;
    const { globalMode, offset } = found;
    // A mode was found and its mass was not. That is no reason to take it for 0.
    if (globalMode.logDensity > -Infinity)
      return { ...found, logRest: globalMode.logMass, logValue: offset + globalMode.logMass, error: 1e6 };
    if (found.problem.joint.eliminated.length > 0) return found;
    const problem = this.problems(data.n === 0, { ...form, indicatesRows: true })[branch];
    const start = feasibleStart(problem.joint, given, data.points);
    if (start === "empty") return undefined;
    return start ? solve(this.structure, problem, given, data, { ...goal, starts: () => [start] }) : found;
  }

  /** The same, in coordinates in which doubles resolve the mode. */
  private solveResolved(part: Part, goal: Goal, form: Form): Solution | undefined {
    const solution = this.solveIn(part, goal, form);
    if (!solution) return undefined;
    const diverges = solution.status === Status.Divergent;
    const reparametrisation = !diverges && reparametrisationOf(solution, goal.tolerance, form.reparametrisation);
    if (reparametrisation) return this.solveResolved(part, goal, { ...form, reparametrisation });
    if (!liesFarOut(solution, goal.tolerance)) return solution;
    const origins = parametersAt(solution, solution.globalMode.point).slice(0, -1);
    const anchored = this.solveIn({ ...part, given: [...part.given, ...origins] }, goal, { ...form, anchored: true });
    // The spacing of doubles can make a spike seem as wide as one step between them, and give it mass that it does not
    // have.
    return diverges && !(anchored && anchored.error <= goal.tolerance) ? solution : anchored;
  }

  private optimiseInAllParameters(
    branch: number,
    given: readonly number[],
    tolerance: number,
  ): Solution["inAllParameters"] {
    return (marginal, data) => {
      if (this.structure.parameters.length > LIMITS.dimension) return undefined;
      const goal: Goal = { tolerance, starts: startsFrom(marginal), optimisesOnly: true };
      const found = this.solveResolved({ branch, given, data }, goal, {});
      return found && { ...found, logValue: marginal.logValue, logRest: marginal.logValue - found.offset };
    };
  }

  /** The form with the closed forms, and without a funnel that would hold mass. */
  private marginalForm({ branch, given, data }: Part, { tolerance, starts }: Goal): Form {
    const reparametrisation = !starts && withoutFunnels(this.problems(data.n === 0, MARGINAL)[branch]);
    if (!reparametrisation) return MARGINAL;
    const form = { ...MARGINAL, reparametrisation };
    const problem = this.problems(data.n === 0, form)[branch];
    const goal = { tolerance, starts: () => [new Float64Array(problem.target.dimension)], optimisesOnly: true };
    const trial = solve(this.structure, problem, given, data, goal);
    return trial && fillsNeck(trial, reparametrisation) ? form : MARGINAL;
  }

  /** A branch with its conjugate parameters integrated out, unless that form finds no mass. */
  private solveMarginal(part: Part, goal: Goal): Solution | undefined {
    const { branch } = part;
    const eliminates = this.problems(part.data.n === 0, MARGINAL)[branch].joint.eliminated.length > 0;
    const marginal = this.solveResolved(part, goal, this.marginalForm(part, goal));
    if (!eliminates) return marginal;
    if (!marginal || (marginal.logValue === -Infinity && marginal.error < Infinity)) {
      return this.solveResolved(part, goal, {});
    }
    const inAllParameters = this.optimiseInAllParameters(branch, part.given, goal.tolerance);
    return { ...marginal, inAllParameters };
  }

  /**
   * The integral, right to within its error; or it throws. A method that the caller forces is applied to all
   * parameters.
   */
  evaluate(data: Observations, values: readonly number[], accuracy: Accuracy): IntegralValue {
    const given = [data.n, ...values];
    const branches = [...this.problems(data.n === 0, MARGINAL).keys()];
    const inFull = (): IntegralValue =>
      sumOfBranches(
        branches.flatMap((branch) => this.solveResolved({ branch, given, data }, accuracy, {}) ?? []),
        accuracy,
      );
    const { method = Method.Auto } = accuracy;
    if (method !== Method.Auto && method !== Method.Direct) return inFull();
    const solutions = branches.flatMap((branch) => this.solveMarginal({ branch, given, data }, accuracy) ?? []);
    if (method === Method.Direct || !solutions.some((solution) => losesDigits(solution, accuracy)))
      return sumOfBranches(solutions, accuracy);
    const integral = orNull(() => sumOfBranches(solutions, accuracy), "CONVERGENCE");
    const sharper = orNull(inFull, "CONVERGENCE", "CONDITION", "LIMIT");
    const agrees =
      sharper && (!integral || Math.abs(sharper.logValue - integral.logValue) <= sharper.error + integral.error);
    return agrees ? sharper : (integral ?? sumOfBranches(solutions, accuracy));
  }
}

/**
 * Whether the rounding of a closed form takes much of the tolerance. The integral over all parameters may then do
 * better: it can measure from its mode, and it keeps the terms of size n apart, so that they cancel in a ratio. Neither
 * helps where the mode is the tip of a funnel.
 */
function losesDigits({ inAllParameters, globalMode, noise, offset, logRest }: Solution, { tolerance }: Goal): boolean {
  const rounding = noise + ROUNDING * (Math.abs(offset) + Math.abs(logRest));
  const isTip = !globalMode.regular && globalMode.point.length > 0 && noise > ROUNDING * Math.abs(offset);
  return inAllParameters !== undefined && !isTip && !(rounding < tolerance / 8);
}
