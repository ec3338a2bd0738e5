// Counts of symbols under a Dirichlet prior.

import { gammaRest } from "../../model/distributions/forms.js";
import { add, deviance, div, factorialRest, log, mul, sub, sum } from "../../model/graph/algebra.js";
import { LOG_SQRT_2PI } from "../../model/graph/constants.js";
import { column, type Node, node } from "../../model/graph/node.js";
import { total } from "../../model/graph/total.js";
import type { ClosedForm } from "./pair.js";

/** Sums a term over the symbols, given each one's concentration and count. */
export type OverSymbols = (term: (concentration: Node, count: Node) => Node) => Node;

/** Symbols as rows, with their concentrations in the first column. */
export function symbolsInRows(count: Node): OverSymbols {
  const concentration = column(0, [0, Infinity]);
  return (term) => total(term(concentration, count), node(1));
}

/** The log of the greatest likelihood over the evidence. The counts need not be whole. */
export function dirichletRegret(over: OverSymbols): Node {
  const [strength, n] = [over((a) => a), over((_, k) => k)];
  const both = add(strength, n);
  const ofSymbol = (a: Node, k: Node): Node => {
    const mean = div(add(a, k), both);
    return sum([deviance(k, mul(n, mean)), deviance(a, mul(strength, mean)), sub(gammaRest(a), gammaRest(add(a, k)))]);
  };
  return add(over(ofSymbol), sub(gammaRest(both), gammaRest(strength)));
}

export function dirichletForm(over: OverSymbols, logMaximum: Node): ClosedForm {
  const logRoot = (x: Node): Node => add(mul(0.5, log(x)), LOG_SQRT_2PI);
  // The posterior's exponents. Its mode is inside the simplex if all are positive.
  const exponent = (a: Node, k: Node): Node => add(sub(k, 1), a);
  const [exponents, strength] = [over(exponent), over(add)];
  const laplaceError = sum([
    over((a, k) => sub(logRoot(exponent(a, k)), factorialRest(exponent(a, k)))),
    sub(gammaRest(strength), logRoot(exponents)),
    add(deviance(strength, exponents), log(exponents)),
  ]);
  return { logLikelihood: logMaximum, logRatio: dirichletRegret(over), logMaximum, laplaceError };
}
