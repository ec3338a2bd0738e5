// Leave-one-out from the posterior's nodes: 1/p(yᵢ given the other rows) is the posterior mean of 1/p(yᵢ given θ).
import { cached } from "../../../cached.js";
import { orNull } from "../../../errors.js";
import { log } from "../../../kernel/math.js";
import type { Points } from "../../../kernel/memory.js";
import { constraintsOf } from "../../../model/distributions/law.js";
import { differentiator } from "../../../model/graph/derivative.js";
import { hasRow, isMixed, type Node, nodesOf, Op } from "../../../model/graph/node.js";
import type { Structure } from "../../../model/structure.js";
import { isSmooth } from "../../../model/target/features.js";
import { Integral } from "../../integral.js";
import { Fit } from "../fit.js";
import { MOST_REFINEMENTS, type NodeSet, nodeSetOf } from "./node-set.js";
import { densitiesGivenLevel, densitiesGivenTheta } from "./row-densities.js";
import { thinned } from "./thinned.js";

const FEW_ROWS = 8;
/** Up to so many rows take integrals of their own, and more where those are smooth and need only statistics. */
const ROWS_BY_INTEGRALS = 30;
const ROWS_BY_QUICK_INTEGRALS = 1000;

/** The operations in the density of a row at a node, without levels and with them. */
const [WORK_OF_ROW, WORK_OF_LEVEL] = [10, 3000];

const jointIntegral = cached((structure: Structure) => new Integral(structure, () => ({})));

/**
 * The identity fails for a row without which θ could lie elsewhere. Where the rows bound θ linearly in their one column, only the
 * least and the greatest can be such.
 */
function rowsThatBoundNothing(
  { likelihood, observed }: Structure,
  { columns }: Points,
  rows: readonly number[],
): readonly number[] {
  const bounds = constraintsOf(likelihood, observed).filter(isMixed);
  if (bounds.length === 0) return rows;
  const isLinear = (bound: Node): boolean =>
    !hasRow(differentiator(observed)(bound)) && !nodesOf([bound]).some((x) => x.op === Op.Select && hasRow(x));
  if (columns.length > 1 || !bounds.every(isLinear)) return [];
  return rows.toSorted((a, b) => columns[0][a] - columns[0][b]).slice(1, -1);
}

/**
 * The identity needs every parameter of a row at the nodes. Where the
 * evidence has a shortcut, a few rows are quicker by integrals of their own.
 */
function fitForNodes(fit: Fit, rows: number): Fit | null {
  const { structure, data, tolerance, evidence } = fit;
  const [{ problem }] = evidence.solutions;
  if (problem.features.periodic) return null;
  const { levels, eliminated } = problem.joint;
  if (problem.isPointwise && problem.needsRows) return fit;
  if (new Set(structure.indexed.map(({ index }) => index.value)).size > 1) return null;
  const isQuick = !problem.needsRows && isSmooth(problem.features);
  if (rows <= (isQuick ? ROWS_BY_QUICK_INTEGRALS : ROWS_BY_INTEGRALS)) return null;
  if (eliminated.length === 0 && levels) return fit;
  const joint = (): Fit =>
    new Fit(structure, data, tolerance, jointIntegral(structure).evaluate(data, [], { tolerance }));
  return orNull(joint, "CONVERGENCE", "LIMIT");
}

/** The sets to try in turn. Each is made only when it is asked for. */
function* setsFor(fit: Fit, work: number): Generator<NodeSet> {
  for (let refinement = 0; refinement < MOST_REFINEMENTS; refinement++) {
    const set = nodeSetOf(fit, refinement);
    if (!set) return;
    const few = refinement === 0 && thinned(set, work);
    if (few) yield few;
    yield set;
  }
}

/**
 * The terms of those `rows` that the nodes give to within two tolerances, and the error of their sum with the
 * multiples `totals`.
 */
export function leftOutOnNodes(
  given: Fit,
  data: Points,
  rows: readonly number[],
  totals: Float64Array,
): { terms: Map<number, number>; error: number } {
  const found = { terms: new Map<number, number>(), error: 0 };
  const served = rowsThatBoundNothing(given.structure, data, rows);
  const fit = served.length > 0 && fitForNodes(given, served.length);
  if (!fit) return found;
  const index = fit.structure.indexed[0]?.index.value;
  const on = index === undefined ? densitiesGivenTheta(fit, data) : densitiesGivenLevel(fit, data, totals, index);
  let open = served;
  for (const set of setsFor(fit, rows.length * (index === undefined ? WORK_OF_ROW : WORK_OF_LEVEL))) {
    if (open === served) found.error += set.bias;
    const outputs = set.parts.map((part) => on(part, open));
    const far = set.far.weights.length > 0 ? on(set.far, open) : undefined;
    const masses = set.parts.map(({ weights }) => weights.reduce((a, b) => a + b));
    const mass = masses.reduce((sum, own, k) => sum + set.shares[k] * own, 0);
    const ofMasses = masses.map((own) => own / mass - 1);
    const [ofSum, ofSizes] = [masses.map(() => 0), masses.map(() => 0)];
    const left = open.filter((row, i) => {
      const mean = outputs.reduce((sum, own, k) => sum + set.shares[k] * own[2 * i + 1], 0);
      const distances = outputs.map((own, k) => own[2 * i + 1] / mean - masses[k] / mass);
      const beyond = (far?.[2 * i + 1] ?? 0) / mean;
      if (!(set.errorOf(distances, ofMasses) + beyond <= 2 * fit.tolerance)) return true;
      found.terms.set(row, outputs[0][2 * i] - log(mean / mass));
      found.error += totals[row] * (beyond + Number.EPSILON * Math.abs(outputs[0][2 * i]));
      for (const [k, distance] of distances.entries()) {
        ofSum[k] += totals[row] * distance;
        ofSizes[k] += totals[row] * Math.abs(distance);
      }
      return false;
    });
    // The rows' distances may cancel by chance, but not their sizes.
    const related = ofSizes.map((size, k) => size + Math.abs(ofMasses[k]));
    if (left.length < open.length) found.error += set.errorOf(ofSum, related);
    open = left;
    // A finer set costs about as much as a few rows' own integrals.
    if (open.length <= FEW_ROWS) break;
  }
  return found;
}
