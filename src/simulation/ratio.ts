// The integral that each replicate takes: m(Xⁿ)/p(Xⁿ|θ₀), which stays moderate where both are astronomical.

import { cached } from "../cached.js";
import { evaluate } from "../kernel/programs.js";
import { add, div, exp, log, mul, neg, sqrt, square, sub, sum } from "../model/graph/algebra.js";
import { differentiator } from "../model/graph/derivative.js";
import { coordinate, make, type Node, node, Op } from "../model/graph/node.js";
import { total } from "../model/graph/total.js";
import type { Eliminable } from "../model/marginal/marginal.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { Inputs } from "../model/target/inputs.js";
import { branchesOf, coordinatesOf, jointOf } from "../model/target/joint.js";
import { compileProblem, type Problem } from "../model/target/problem.js";
import type { Population } from "../truth/population.js";

/**
 * The log-likelihood ratio of a row as its Taylor polynomial of degree 3 about θ₀, at θ₀ + `steps`. The coefficients
 * are sums over the data alone, so nothing of size n is left to cancel. It leaves out a term of order 1/n.
 */
export function taylorForm(
  { likelihoodAt, observed }: Structure,
  theta: readonly Node[],
  steps: readonly Node[],
): Node {
  const by = theta.map(differentiator);
  const terms: Node[] = [];
  // Each monomial once: its factors come in order, and `repeats` counts the last.
  const expand = (f: Node, monomial: Node | number, degree: number, from: number, repeats: number): void => {
    for (let k = from; k < theta.length; k++) {
      const times = k === from ? repeats + 1 : 1;
      const next = mul(monomial, mul(1 / times, steps[k]));
      terms.push(mul(next, by[k](f)));
      if (degree < 3) expand(by[k](f), next, degree + 1, k, times);
    }
  };
  expand(likelihoodAt(theta).logDensity(observed), 1, 1, 0, 0);
  return sum(terms);
}

export interface Variant {
  readonly taylor: boolean;
  readonly withPrior?: boolean;
  /** Takes (the mean of √ratio over the rows)²ⁿ for the likelihood ratio. On a rule for the truth, that is an affinity. */
  readonly asAffinity?: boolean;
  /** Gives constraints on θ. The inputs that it takes come after θ₀. */
  constrain?(inputs: Inputs, theta: readonly Node[]): Node[];
}

export function compileRatio(
  structure: Structure,
  { taylor, withPrior = true, asAffinity, constrain }: Variant,
): Problem[] {
  return branchesOf(structure).map((branch) => {
    const inputs = new Inputs();
    const theta = structure.parameters.map(() => inputs.add());
    const restrictions = { origins: theta, constraints: constrain?.(inputs, theta) };
    const eliminates: Eliminable | undefined = structure.hyperparameters && (({ place }) => place >= theta.length);
    const marginal = jointOf(structure, branch, { ...restrictions, eliminates });
    // Without the prior, any value will do for a hyperparameter that has no coordinate.
    const held = new Map(marginal.eliminated.map(({ place }) => [place, node(0.5)]));
    const joint = withPrior || held.size === 0 ? marginal : jointOf(structure, branch, { ...restrictions, held });
    const prior = withPrior ? add(joint.logPrior, joint.logJacobian) : node(0);
    const steps = theta.map((value, k) => sub(joint.theta[k], value));
    if (taylor) return compileProblem(joint, inputs, { perRow: taylorForm(structure, theta, steps), once: prior });
    const { count } = inputs;
    const atTruth = structure.likelihoodAt(theta).logDensity(structure.observed);
    if (!asAffinity) return compileProblem(joint, inputs, { once: sum([prior, neg(total(atTruth, count))]) });
    const root = exp(mul(0.5, sub(joint.logLikelihood, atTruth)));
    const [mean, mass] = [root, square(root)].map((f) => div(make(Op.Total, [f, count]), count));
    // A rule gets the mass of a narrow density wrong. Divided by this, the affinity still never exceeds 1.
    const affinity = div(mean, sqrt(sqrt(mul(0.5, add(1, square(mass))))));
    return compileProblem(joint, inputs, { perRow: node(0), once: add(prior, mul(mul(2, count), log(affinity))) });
  });
}

/** One problem for each branch of the prior. Their inputs after n are θ₀, from which the coordinates also count. */
export const ratioProblems = cached((structure: Structure, taylor: boolean) => compileRatio(structure, { taylor }));

export const affinityProblems = cached((structure: Structure) =>
  compileRatio(structure, { taylor: false, asAffinity: true }),
);

/** The ratio without the prior's density: p(Xⁿ|θ)/p(Xⁿ|θ₀). */
export const likelihoodRatioProblems = cached((structure: Structure, taylor: boolean) =>
  compileRatio(structure, { taylor, withPrior: false }),
);

/** Gives the coordinates of a θ with so many entries. */
export const startProgram = cached(({ joint, given }: Problem, dimension: number) => {
  const theta = Array.from({ length: dimension }, (_, k) => coordinate(k));
  return compile([...coordinatesOf(joint, theta).values()], { given });
});

/** The coordinates of a θ in a population. Those of a parameter that is out of its range are not finite. */
export const coordinatesIn = ({ problem, inputs }: Population, thetas: readonly number[]): Float64Array =>
  evaluate(startProgram(problem, thetas.length), { inputs, thetas });

/** The same as a list of one start or none. */
export function startsAt(population: Population, theta: readonly number[]): Float64Array[] {
  const start = coordinatesIn(population, theta);
  return start.every(Number.isFinite) ? [start] : [];
}
