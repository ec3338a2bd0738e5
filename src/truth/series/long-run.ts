// The long-run variance of a sum along a series. If g solves Poisson's equation g(s) = E[f + g(s′) | s] for a centred f,
// then m = f + g(s′) − g(s) has mean 0 given the past. The sums of f and m differ only by g at the two ends, so the
// long-run variance of f is the variance of one m (Gordin 1969). Here g is found by Galerkin's method: among all functions
// of the state where the states are few, and else among polynomials.
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import type { Lag } from "../rows/process.js";
import { meanOf, meanOver, type Table } from "../table.js";
import { dot } from "../vectors.js";
import { StateNumbers } from "./states.js";

export interface Increments {
  /** m at the nodes, for each function. */
  readonly increments: Float64Array[];
  /** g at each node's state. */
  readonly potentials: Float64Array[];
  /** The largest root mean square of E[m | s], as a share of that of m. It is 0 where g is exact. */
  readonly error: number;
}

type Basis = (state: readonly number[]) => number[];

const MOST_FUNCTIONS = 130;

/** The products of up to `degree` standardised lags. */
function polynomials(table: Table, lags: readonly Lag[], degree: number): Basis {
  const moments = lags.map(({ leaf }) => {
    const [cells, mean] = [table.columns[leaf.value], meanOf(table, table.columns[leaf.value])];
    return { mean, sd: Math.sqrt(meanOver(table, (j) => (cells[j] - mean) * (cells[j] - mean))) || 1 };
  });
  return (state) => {
    const values: number[] = [];
    const extend = (product: number, from: number, left: number): void => {
      for (let k = from; k < state.length && left > 0 && values.length <= MOST_FUNCTIONS; k++) {
        const next = (product * (state[k] - moments[k].mean)) / moments[k].sd;
        values.push(next);
        extend(next, k, left - 1);
      }
    };
    extend(1, 0, degree);
    return values;
  };
}

/** `before` and `after` number each node's two states, and `features` holds the basis at each state. */
function byGalerkin(
  table: Table,
  functions: readonly Float64Array[],
  [before, after]: readonly number[][],
  features: readonly number[][],
): Increments {
  const size = features[0].length;
  // For each state: its probability, and times that the mean fall of each feature and the mean of each function.
  const masses = new Float64Array(features.length);
  const sums = new Map<number, Float64Array>();
  for (let j = 0; j < before.length; j++) {
    const [weight, own, next] = [table.weights[j], features[before[j]], features[after[j]]];
    if (!sums.has(before[j])) sums.set(before[j], new Float64Array(size + functions.length));
    const sum = sums.get(before[j]) as Float64Array;
    masses[before[j]] += weight;
    for (let k = 0; k < size; k++) sum[k] += weight * (own[k] - next[k]);
    for (let k = 0; k < functions.length; k++) sum[size + k] += weight * functions[k][j];
  }
  const equations = Array.from({ length: size }, () => new Array<number>(size + functions.length).fill(0));
  const squares = new Array<number>(size).fill(0);
  for (const [state, sum] of sums) {
    features[state].forEach((feature, i) => {
      squares[i] += masses[state] * feature * feature;
      if (feature !== 0) for (let k = 0; k < sum.length; k++) equations[i][k] += feature * sum[k];
    });
  }
  const units = squares.map((square) => (square > 0 ? 1 / Math.sqrt(square) : 0));
  const A = new Matrix(equations.map((row, i) => units.map((unit, k) => row[k] * units[i] * unit)));
  const right = new Matrix(equations.map((row, i) => row.slice(size).map((entry) => entry * units[i])));
  // The pseudo-inverse settles what the equations leave open, such as a constant in g.
  const { leftSingularVectors: U, rightSingularVectors: V, diagonal } = new SingularValueDecomposition(A);
  const inverses = diagonal.map((value) => (value > 1e-11 * diagonal[0] ? 1 / value : 0));
  const solutions = V.mmul(Matrix.diag(inverses)).mmul(U.transpose().mmul(right)).transpose().to2DArray();

  let error = 0;
  const [increments, potentials]: Float64Array[][] = [[], []];
  solutions.forEach((solution, f) => {
    const coefficients = solution.map((entry, k) => entry * units[k]);
    const g = features.map((own) => dot(own, coefficients));
    const m = functions[f].map((entry, j) => entry + g[after[j]] - g[before[j]]);
    let residual = 0;
    for (const [state, sum] of sums) {
      const left = sum[size + f] - dot(coefficients, sum);
      residual += (left * left) / masses[state];
    }
    error = Math.max(error, Math.sqrt(residual / (meanOver(table, (j) => m[j] * m[j]) + 1e-300)));
    const mean = meanOver(table, (j) => g[before[j]]);
    increments.push(m);
    potentials.push(m.map((_, j) => g[before[j]] - mean));
  });
  return { increments, potentials, error };
}

/** For functions at the nodes of a rule for a stationary row. Each is centred first. */
export function incrementsOf(table: Table, lags: readonly Lag[], functions: readonly Float64Array[]): Increments {
  const centred = functions.map((entries) => {
    const mean = meanOf(table, entries);
    return entries.map((entry) => entry - mean);
  });
  const numbers = new StateNumbers();
  const ends = (["leaf", "from"] as const).map((end) => {
    const columns = lags.map((lag) => table.columns[lag[end].value]);
    return Array.from(table.weights, (_, j) => numbers.of(columns, j));
  });
  const { states } = numbers;
  const solve = (features: readonly number[][]): Increments => byGalerkin(table, centred, ends, features);
  const hasRows = new Set(ends[0]).size === states.length;
  if (hasRows && states.length <= MOST_FUNCTIONS)
    return solve(states.map((_, i) => states.map((_, k) => Number(i === k))));
  let best = solve(states.map(polynomials(table, lags, lags.length > 14 ? 1 : 2)));
  for (const basis of [4, 6].map((degree) => polynomials(table, lags, degree))) {
    if (best.error < 1e-8 || basis(states[0]).length * states.length > 1e7 || basis(states[0]).length > MOST_FUNCTIONS)
      break;
    const found = solve(states.map(basis));
    if (found.error < best.error) best = found;
  }
  return best;
}
