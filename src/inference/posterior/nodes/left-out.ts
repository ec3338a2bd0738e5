// Leave-one-out from the posterior's nodes: 1/p(yᵢ given the other rows) is the posterior mean of 1/p(yᵢ given θ).
import { cached } from "../../../cached.js";
import { orNull } from "../../../errors.js";
import { log } from "../../../kernel/math.js";
import type { Points } from "../../../kernel/memory.js";
import { evaluate } from "../../../kernel/programs.js";
import { constraintsOf } from "../../../model/distributions/law.js";
import { exp, sub } from "../../../model/graph/algebra.js";
import { column, coordinate, input, isMixed, make, type Node, node, Op } from "../../../model/graph/node.js";
import { rangeOf } from "../../../model/graph/range.js";
import { substitution } from "../../../model/graph/substitute.js";
import { compile } from "../../../model/program/compile.js";
import type { Structure } from "../../../model/structure.js";
import { parametersAt } from "../../coordinates.js";
import { Integral } from "../../integral.js";
import { Fit } from "../fit.js";
import { MOST_REFINEMENTS, nodeSetOf, type Part } from "./node-set.js";
import { outputOf, parametersOn } from "./spread.js";

const FEW_ROWS = 8;
/** Up to so many rows take integrals of their own where the evidence needs only statistics, and where it sums over the rows. */
const ROWS_BY_STATISTICS = 1000;
const ROWS_BY_SUMS = 100;

/** Its θ are rows of data and its rows are nodes. It gives a row's log-density at the inputs, and Σ weight·p(inputs)/p(node). */
const programFor = cached(({ likelihood, observed, parameters, leaves }: Structure) => {
  const cells = leaves.map((leaf) => [leaf, coordinate(leaf.value, rangeOf(leaf))] as const);
  const at = (holder: typeof input): Node =>
    substitution(new Map([...cells, ...parameters.map(({ leaf }, k) => [leaf, holder(k, rangeOf(leaf))] as const)]))(
      likelihood.logDensity(observed),
    );
  return compile([at(input), make(Op.Total, [exp(sub(at(input), at(column))), node(1)])], { batched: true });
});

const jointIntegral = cached((structure: Structure) => new Integral(structure, () => ({})));

/**
 * The identity needs every parameter of a row at the nodes, and a posterior that leaving a row out cannot widen. Where the
 * evidence has a shortcut, a few rows are quicker by integrals of their own.
 */
function fitForNodes(fit: Fit, rows: number): Fit | null {
  const { structure, data, tolerance, evidence } = fit;
  const [{ problem }] = evidence.solutions;
  if (problem.features.periodic || constraintsOf(structure.likelihood, structure.observed).some(isMixed)) return null;
  if (problem.isPointwise && problem.needsRows) return fit;
  if (rows <= (problem.needsRows ? ROWS_BY_SUMS : ROWS_BY_STATISTICS) || structure.indexed.length > 0) return null;
  const joint = (): Fit =>
    new Fit(structure, data, tolerance, jointIntegral(structure).evaluate(data, [], { tolerance }));
  return orNull(joint, "CONVERGENCE", "LIMIT");
}

/**
 * The terms of those `rows` that the nodes give to within two tolerances, and the error of their sum with the
 * multiples `totals`.
 */
export function leftOutOnNodes(
  given: Fit,
  { columns }: Points,
  rows: readonly number[],
  totals: Float64Array,
): { terms: Map<number, number>; error: number } {
  const found = { terms: new Map<number, number>(), error: 0 };
  const fit = fitForNodes(given, rows.length);
  if (!fit) return found;
  const [solution] = fit.evidence.solutions;
  const inputs = parametersAt(solution, solution.globalMode.point);
  for (let refinement = 0, open = rows; open.length > 0 && refinement < MOST_REFINEMENTS; refinement++) {
    const set = nodeSetOf(fit, refinement);
    if (!set) break;
    if (refinement === 0) found.error += set.bias;
    const thetas = open.flatMap((row) => columns.map((cells) => cells[row]));
    const on = (part: Part): Float64Array => {
      const { weights } = part;
      const nodes = fit.structure.parameters.map((_, k) => outputOf(parametersOn(part), weights.length, k));
      const points = { count: weights.length, columns: nodes, weights };
      return evaluate(programFor(fit.structure), { inputs, points, thetas, count: open.length });
    };
    const [outputs, far] = [set.parts.map(on), set.far.weights.length > 0 ? on(set.far) : undefined];
    const masses = set.parts.map(({ weights }) => weights.reduce((a, b) => a + b));
    const mass = masses.reduce((sum, own, k) => sum + set.shares[k] * own, 0);
    const ofMasses = masses.map((own) => own / mass - 1);
    const ofSum = masses.map(() => 0);
    const left = open.filter((row, i) => {
      const mean = outputs.reduce((sum, own, k) => sum + set.shares[k] * own[2 * i + 1], 0);
      const distances = outputs.map((own, k) => own[2 * i + 1] / mean - masses[k] / mass);
      const beyond = (far?.[2 * i + 1] ?? 0) / mean;
      if (!(set.errorOf(distances, ofMasses) + beyond <= 2 * fit.tolerance)) return true;
      found.terms.set(row, outputs[0][2 * i] - log(mean / mass));
      found.error += totals[row] * (beyond + Number.EPSILON * Math.abs(outputs[0][2 * i]));
      for (const [k, distance] of distances.entries()) ofSum[k] += totals[row] * distance;
      return false;
    });
    const count = open.length - left.length;
    found.error += set.errorOf(
      ofSum,
      ofMasses.map((distance) => count * distance),
    );
    // A finer set costs about as much as a few rows' own integrals.
    open = left.length > FEW_ROWS ? left : [];
  }
  return found;
}
