// The integral that each replicate takes: m(Xⁿ)/p(Xⁿ|θ₀), which stays moderate where both are astronomical.
import { cached } from "../cached.js";
import { evaluate } from "../kernel/programs.js";
import { add, mul, neg, sub, sum } from "../model/graph/algebra.js";
import { differentiator } from "../model/graph/derivative.js";
import { input, type Node, node } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { total } from "../model/graph/total.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { Inputs } from "../model/target/inputs.js";
import { branchesOf, type Joint, jointOf } from "../model/target/joint.js";
import { compileProblem, type Problem } from "../model/target/problem.js";
import type { Population } from "../truth/population.js";

/** The coordinates of θ₀, as expressions in it. */
export function coordinatesOf({ charts, places }: Joint, theta: readonly Node[]): Map<Node, Node> {
  const coordinates = new Map<Node, Node>();
  charts.forEach((chart, k) => {
    coordinates.set(chart.coordinate, substitution(coordinates)(chart.inverse(theta[places[k]])));
  });
  return coordinates;
}

/**
 * The log-likelihood ratio of a row as its Taylor polynomial of degree 3 about θ₀. The coefficients are sums over
 * the data alone, so nothing of size n is left to cancel. What it leaves out is of order 1/n in the evidence.
 */
function taylorForm(joint: Joint, theta: readonly Node[]): Node {
  const center = coordinatesOf(joint, theta);
  const atCenter = substitution(center);
  const steps = [...center].map(([leaf, value]) => ({ d: differentiator(leaf), step: sub(leaf, value) }));
  const terms: Node[] = [];
  // Each monomial once: its factors come in order, and `repeats` counts the last.
  const expand = (f: Node, monomial: Node | number, degree: number, from: number, repeats: number): void => {
    steps.forEach(({ d, step }, k) => {
      if (k < from) return;
      const times = k === from ? repeats + 1 : 1;
      const next = mul(monomial, mul(1 / times, step));
      terms.push(mul(next, atCenter(d(f))));
      if (degree < 3) expand(d(f), next, degree + 1, k, times);
    });
  };
  expand(joint.logLikelihood, 1, 1, 0, 0);
  return sum(terms);
}

function problemsOf(structure: Structure, taylor: boolean, withPrior: boolean): Problem[] {
  return branchesOf(structure).map((branch) => {
    const inputs = new Inputs();
    const theta = structure.parameters.map(() => inputs.add());
    const joint = jointOf(structure, branch, { origins: theta });
    const prior = withPrior ? add(joint.logPrior, joint.logJacobian) : node(0);
    if (taylor) return compileProblem(joint, inputs, { perRow: taylorForm(joint, theta), once: prior });
    const atTruth = total(structure.likelihoodAt(theta).logDensity(structure.observed), inputs.count);
    return compileProblem(joint, inputs, { once: sum([prior, neg(atTruth)]) });
  });
}

/** One problem for each branch of the prior. Their inputs after n are θ₀, from which the coordinates also count. */
export const ratioProblems = cached((structure: Structure, taylor: boolean) => problemsOf(structure, taylor, true));

/** The same without the prior's density: p(Xⁿ|θ)/p(Xⁿ|θ₀). */
export const likelihoodRatioProblems = cached((structure: Structure, taylor: boolean) =>
  problemsOf(structure, taylor, false),
);

const startProgram = cached(({ joint, given }: Problem) => {
  const theta = joint.theta.map((_, k) => input(1 + k));
  return Float64Array.from(compile([...coordinatesOf(joint, theta).values()], { given }));
});

/** The coordinates of θ₀ in a population of a ratio problem, as a list of one start or none. */
export function startsAtTruth({ problem, inputs }: Population): Float64Array[] {
  const start = evaluate(startProgram(problem), { inputs });
  return start.every(Number.isFinite) ? [start] : [];
}
