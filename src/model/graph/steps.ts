// Steps along a covariate, as at a change point.
import { add, deviance, mul, select, sub, sum } from "./algebra.js";
import { hasRow, hasTheta, is, isConstant, isMixed, type Node, node, nodesOf, Op, Varies } from "./node.js";
import { substitution } from "./substitute.js";
import { factorsOf, termsOf } from "./terms.js";

/** A choice between two expressions that differs from row to row, and is no indicator of a support. */
export const isBranch = (x: Node): boolean =>
  x.op === Op.Select && hasRow(x.args[0]) && !x.args.some((arg) => is(arg, -Infinity));

const isStep = (x: Node): boolean =>
  isBranch(x) && x.args.slice(1).every((side) => Number.isFinite(side.value) && isConstant(side));

/** The test of an expression's first step, and the expression on either side of it. */
export function sidesOf(x: Node, counts = isStep): { test: Node; sides: Node[] } | undefined {
  const steps = nodesOf([x]).filter(counts);
  if (steps.length === 0) return undefined;
  const [test] = steps[0].args;
  const sideOf = (side: number): Node => {
    const chosen = new Map<Node, Node>();
    for (const step of steps) if (step.args[0] === test) chosen.set(step, substitution(chosen)(step.args[side]));
    return substitution(chosen)(x);
  };
  return { test, sides: [sideOf(1), sideOf(2)] };
}

/** a + (b − a)·step as a·(1 − step) + b·step, in which a leaves neither its name nor its rounding beyond the step. */
export function withSidesApart(x: Node): Node {
  const { test, sides = [] } = sidesOf(x) ?? {};
  const terms = sides.map((side) => [...termsOf(side, () => false)]);
  if (!test || !terms.flat().some(([term, share]) => share === 0 && !isConstant(term))) return x;
  const [then, otherwise] = terms.map((side) => sum(side.map(([term, share]) => mul(share, term))));
  const step = select(test, 1, 0);
  return add(mul(then, step), mul(otherwise, sub(1, step)));
}

/** The most tests by which one term is taken apart. Each doubles it. */
const MOST_TESTS = 4;
/** A branch that is not taken may be undefined, which a product with its count of 0 would not hide. */
const PARTIAL = [Op.Log, Op.Log1p, Op.Sqrt];

/** Whether an expression has a parameter, as a coordinate or as an input. */
const isFree = (x: Node): boolean => (x.varies & (Varies.Theta | Varies.Input)) !== 0;
const isChoice = (x: Node): boolean => isBranch(x) && !isFree(x.args[0]);

/** dev(x, m) as a sum over the branches of m, if in each of them m is a part in θ times a part in the row. */
function devianceByBranch(x: Node, m: Node, indicator: Node, tests: number): Node | undefined {
  if (!hasTheta(factorsOf(m)[1]))
    return nodesOf([m]).some(({ op }) => PARTIAL.includes(op as Op))
      ? undefined
      : deviance(mul(indicator, x), mul(indicator, m));
  const found = tests < MOST_TESTS ? sidesOf(m, isChoice) : undefined;
  const [then, otherwise] = (found?.sides ?? []).map((side, k) =>
    devianceByBranch(x, side, mul(indicator, select(found?.test as Node, 1 - k, k)), tests + 1),
  );
  return then && otherwise && add(then, otherwise);
}

/**
 * A row's log-likelihood with each chance or rate that a column chooses, as a Markov chain's are, written once for each
 * choice. The counts of the choices are then sufficient statistics.
 */
export function withChoicesApart(logLikelihood: Node): Node {
  const isChosen = ({ op, args }: Node): boolean =>
    op === Op.Deviance && !hasTheta(args[0]) && isMixed(factorsOf(args[1])[1]);
  const terms = [...termsOf(logLikelihood)];
  const apart = terms.map(([term]) => isChosen(term) && devianceByBranch(term.args[0], term.args[1], node(1), 0));
  return apart.some(Boolean) ? sum(terms.map(([term, share], k) => mul(share, apart[k] || term))) : logLikelihood;
}

/** The same log-likelihood with each such choice outside its term. A chance of 0 then has the slope 0, and not 0/0. */
export function withChoicesOutside(logLikelihood: Node): Node {
  const outward = (term: Node, tests: number): Node => {
    const within = term.op === Op.Deviance && isFree(term) ? nodesOf([term.args[1]]) : [];
    const found = tests < MOST_TESTS + 2 ? sidesOf(term, (x) => isChoice(x) && within.includes(x)) : undefined;
    return found ? select(found.test, outward(found.sides[0], tests + 1), outward(found.sides[1], tests + 1)) : term;
  };
  const chosen = nodesOf([logLikelihood]).filter((x) => x.op === Op.Deviance && isFree(x.args[1]));
  const hasConstantSide = (x: Node): boolean => isChoice(x) && x.args.slice(1).some((side) => !isFree(side));
  const terms = chosen.filter(({ args }) => nodesOf([args[1]]).some(hasConstantSide));
  return substitution(new Map(terms.map((term) => [term, outward(term, 0)])))(logLikelihood);
}
