// A categorical likelihood with any number of symbols. The rows of its programs are the symbols.
import type { Points } from "../../kernel/memory.js";
import { evaluate } from "../../kernel/programs.js";
import { add, deviance, div, log, mul, neg, sub } from "../../model/graph/algebra.js";
import { column, type Node, node } from "../../model/graph/node.js";
import { total } from "../../model/graph/total.js";
import { compile } from "../../model/program/compile.js";
import { dirichletForm, symbolsInRows } from "./dirichlet.js";
import type { ClosedForm } from "./pair.js";

/** On the columns of concentrations and counts. */
export function categoricalForm(): ClosedForm {
  const over = symbolsInRows(column(1, [0, Infinity]));
  const n = over((_, k) => k);
  // Σ k log(k/n) = −Σ k·dev(1, k/n) − Σ k(n − k)/n, which keeps its digits where one symbol has nearly all.
  const term = (_: Node, k: Node): Node => mul(k, add(deviance(1, div(add(k, 1e-290), n)), div(sub(n, k), n)));
  return dirichletForm(over, neg(over(term)));
}

/** How often each symbol occurs in checked data. */
export function symbolCounts(size: number, { count, columns: [symbols], weights }: Points): Float64Array {
  const counts = new Float64Array(size);
  for (let row = 0; row < count; row++) counts[symbols[row]] += weights ? weights[row] : 1;
  return counts;
}

/** The concentrations of the posterior, which is a Dirichlet too. */
export function posteriorConcentrations(prior: Float64Array, data: Points): Float64Array {
  return symbolCounts(prior.length, data).map((count, symbol) => count + prior[symbol]);
}

/** The mode of a Dirichlet. It has none if a concentration is below 1. */
export function dirichletMode(concentrations: Float64Array): number[] | undefined {
  if (concentrations.some((a) => a < 1)) return undefined;
  const exponents = concentrations.reduce((sum, a) => sum + (a - 1), 0);
  return Array.from(concentrations, (a) => (exponents > 0 ? (a - 1) / exponents : 1 / concentrations.length));
}

/** The sum of all values but one. A subtraction would lose the rare symbols beside a common one. */
export function sumOfOthers(values: Float64Array, total: number, own: number): number {
  return own < 0.75 * total ? total - own : values.reduce((sum, other) => sum + (other === own ? 0 : other), 0);
}

/** The log-likelihood at each list of probabilities. */
export function categoricalLogLikelihoods(data: Points, thetas: readonly (readonly number[])[]): number[] {
  if (thetas.length === 0 || data.count === 0) return thetas.map(() => 0);
  const counts = symbolCounts(thetas[0].length, data);
  const seen = Float64Array.from(counts.keys()).filter((symbol) => counts[symbol] > 0);
  const weights = seen.map((symbol) => counts[symbol]);
  const program = compile([total(log(column(0)), node(1))]);
  return thetas.map((probabilities) => {
    const columns = [seen.map((symbol) => probabilities[symbol])];
    return evaluate(program, { points: { count: seen.length, columns, weights } })[0];
  });
}
