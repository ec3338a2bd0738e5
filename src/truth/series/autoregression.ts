// A linear series has the state s′ = c + A·s + B·e, with independent noise e. Under normal noise its stationary law is
// normal, with the mean (1 − A)⁻¹c and the covariance Σ that solves Σ = AΣAᵀ + BBᵀ (Hamilton 1994, section 10.2). That
// has a positive definite solution just where all the roots of A lie inside the unit circle.

import { conditionalNormals } from "../../model/distributions/multi-normal.js";
import { add, mul, sub, sum } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { column, hasRow, is, type Node, node, nodesOf, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Observed } from "../../model/structure.js";
import { packed } from "../information.js";
import { standardFormOf } from "../rows/conditional.js";
import type { Process } from "../rows/process.js";
import { solved } from "./linear-system.js";
import { driversOf } from "./state.js";

export interface Autoregression {
  /** Whether the noise is normal. Otherwise `lags` has at best the mean and covariance of the stationary law. */
  readonly isNormal: boolean;
  /** The stationary law of each lag, given those before it. */
  readonly lags: readonly Observed[];
  /** All are positive and finite just where the series is stationary. */
  readonly variances: readonly Node[];
}

const LINEAR = [Op.Column, Op.Add, Op.Sub, Op.Mul, Op.Div];

/** The next state as an expression in the state and the noise, where each driver is a location plus noise. */
function nextStateOf(process: Process, noise: readonly Node[], known: (x: Node) => Node): Node[] | undefined {
  const values = new Map<Node, Node>();
  for (const [k, variable] of driversOf(process).variables.entries()) {
    const { family, args } = variable.law;
    const form = family === "normal" ? { location: args[0], scale: args[1] } : standardFormOf(variable);
    if (!form || hasRow(form.scale)) return undefined;
    values.set(variable.leaf, substitution(values)(known(add(form.location, mul(form.scale, noise[k])))));
  }
  return process.lags.map(({ from }) => values.get(from) ?? from);
}

/** Σ − AΣAᵀ = BBᵀ, in the entries of the lower triangle. */
function covarianceOf(A: readonly Node[][], B: readonly Node[][]): Node[] {
  const size = packed(A.length, 0);
  const usedIn = (row: readonly Node[]): number[] => [...row.keys()].filter((k) => !is(row[k], 0));
  const equations = A.flatMap((a, i) =>
    A.slice(0, i + 1).map((b, j) => {
      const row = new Array<Node>(size).fill(node(0)).with(packed(i, j), node(1));
      for (const k of usedIn(a)) for (const l of usedIn(b)) row[packed(k, l)] = sub(row[packed(k, l)], mul(a[k], b[l]));
      return [...row, sum(B[i].map((entry, k) => mul(entry, B[j][k])))];
    }),
  );
  // The last equations only shift a lag by one row. Taken first, they keep the others sparse.
  return solved(equations.map((row) => [...row.slice(0, size).reverse(), row[size]]).reverse()).reverse();
}

/**
 * The series as an autoregression, if it is one. `known` puts in the values of any parameters that have them. `moments`
 * has the mean and the standard deviation of each driver's noise, which are by default 0 and 1.
 */
export function autoregressionOf(
  process: Process,
  known = (x: Node): Node => x,
  moments: readonly (readonly number[])[] = [],
): Autoregression | undefined {
  const { variables, listed } = driversOf(process);
  const state = process.lags.map(({ leaf }) => leaf);
  const noise = variables.map((_, k) => column(process.leaves.length + k));
  const scaled = noise.map((leaf, k) => (moments[k] ? add(moments[k][0], mul(moments[k][1], leaf)) : leaf));
  const next = listed.length === 0 ? nextStateOf(process, scaled, known) : undefined;
  if (!next || nodesOf(next).some((x) => hasRow(x) && !LINEAR.includes(x.op as Op))) return undefined;
  const [A, B] = [state, noise].map((leaves) => next.map((entry) => leaves.map((leaf) => differentiator(leaf)(entry))));
  if ([...A, ...B].flat().some(hasRow)) return undefined;

  const atRest = substitution(new Map([...state, ...noise].map((leaf) => [leaf, node(0)])));
  const means = solved(A.map((row, i) => [...row.map((entry, j) => sub(Number(i === j), entry)), atRest(next[i])]));
  const covariance = covarianceOf(A, B);
  const laws = conditionalNormals(means, (i, j) => covariance[packed(i, j)], state);
  const lags = state.map((leaf, i): Observed => ({ leaf, law: laws[i].law }));
  const variances = laws.map(({ variance }) => variance);
  return { isNormal: variables.every(({ law }) => law.family === "normal"), lags, variances };
}
