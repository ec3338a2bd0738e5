// Means over some variables of a row as nodes of the graph, so that they can be integrated over θ.
import { type Law, logDensityAnywhere } from "../../model/distributions/law.js";
import { variableOn } from "../../model/distributions/normalised.js";
import { add, exp, max, min, mul, neg, select, sqrt, sub, sum } from "../../model/graph/algebra.js";
import { dependenceOn, memoised, type Node, node, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Observed } from "../../model/structure.js";
import { integrateOut } from "../../model/target/expectation.js";
import { partsOf, valuesOf } from "./conditional.js";
import { legendreRule } from "./gauss.js";

/** The probability of one of a law's values. */
export function massOf(law: Law, value: number): Node {
  if (law.family === "bernoulli") return value === 1 ? law.args[0] : sub(1, law.args[0]);
  if (law.family === "discrete") return law.args[law.support.values?.indexOf(value) ?? 0];
  return exp(logDensityAnywhere(law, node(value)));
}

/** The degree of an expression as a polynomial in a leaf, which is infinite if it is none. */
function degreeIn(leaf: Node): (x: Node) => number {
  const depends = dependenceOn(leaf);
  return memoised((x, of) => {
    if (x === leaf || !depends(x)) return Number(x === leaf);
    const [a, b, c] = x.args.map(of);
    if (x.op === Op.Add || x.op === Op.Sub) return Math.max(a, b);
    if (x.op === Op.Mul || x.op === Op.Square) return a + (b ?? a);
    if (x.op === Op.Select) return a === 0 ? Math.max(b, c) : Infinity;
    return x.op === Op.Div && b === 0 ? a : Infinity;
  });
}

const [INNER, OUTER] = [-1, 1].map((side) => Math.sqrt(5 + side * Math.sqrt(10)));

/** The Gauss–Hermite rules of 2, 3 and 5 nodes, by the degree that they are exact for: their nodes from 0 up, with weights. */
const HERMITE: readonly [degree: number, nodes: number[][]][] = [
  [3, [[1, 1 / 2]]],
  [
    5,
    [
      [0, 1 / 3],
      [Math.sqrt(3), 1 / 6],
    ],
  ],
  [
    9,
    [
      [0, 4 / 15],
      [INNER, (7 + 2 * Math.sqrt(10)) / 60],
      [OUTER, (7 - 2 * Math.sqrt(10)) / 60],
    ],
  ],
];

/** A few values with their probabilities, which give the means of polynomials of this degree exactly; if there are such. */
function pointsFor(law: Law, degree: number): [value: Node, mass: Node][] | undefined {
  const values = valuesOf(law);
  if (values) return values.map((value) => [node(value), massOf(law, value)]);
  const isPoisson = law.family === "poisson" && degree <= 2;
  const [mean, sd] = isPoisson ? [law.args[0], sqrt(law.args[0])] : law.args;
  const rule = law.family === "normal" || isPoisson ? HERMITE.find(([exact]) => degree <= exact) : undefined;
  return rule?.[1].flatMap(([z, weight]) =>
    [z, -z].map((each): [Node, Node] => [add(mean, mul(each, sd)), node(weight)]),
  );
}

/** Between the ends of a censored normal law a score is a polynomial, which so many nodes integrate to 1e-9. */
const [NORMAL_NODES, NORMAL_REACH] = [40, 8.5];

function censoredNormalPoints(law: Law, [mu, sigma]: readonly Node[]): [value: Node, mass: Node][] {
  const { atoms, stretches } = partsOf(law);
  const [{ support, logDensity }] = stretches;
  const lower = max(support.lower, sub(mu, mul(NORMAL_REACH, sigma)));
  const width = max(0, sub(min(support.upper, add(mu, mul(NORMAL_REACH, sigma))), lower));
  const { values, weights } = legendreRule(NORMAL_NODES);
  const inside = Array.from(values, (share) => add(lower, mul(share, width)));
  return [
    ...atoms.map(({ value, logMass }): [Node, Node] => [value, exp(logMass)]),
    ...inside.map((value, k): [Node, Node] => [value, mul(mul(weights[k], width), exp(logDensity(value)))]),
  ];
}

/** With `isLast`, the functions are made of the variable's own log-density and its derivatives. */
function meansOverOne({ leaf, law }: Observed, functions: readonly Node[], isLast: boolean): Node[] {
  const at = (value: Node): Node[] => functions.map(substitution(new Map([[leaf, value]])));
  // A value that cannot occur adds nothing, even where a function is infinite.
  const weighted = (mass: Node, entries: readonly Node[]): Node[] =>
    entries.map((entry) => select(neg(mass), 0, mul(mass, entry)));
  const points =
    isLast && law.censored?.whole.family === "normal"
      ? censoredNormalPoints(law, law.censored.whole.args)
      : pointsFor(law, Math.max(...functions.map(degreeIn(leaf))));
  const { atoms, stretches } = points ? { atoms: [], stretches: [] } : partsOf(law);
  const terms = [
    ...(points ?? atoms.map(({ value, logMass }) => [value, exp(logMass)])).map(([value, mass]) =>
      weighted(mass, at(value)),
    ),
    ...stretches.map(({ support, logDensity }) => {
      const y = variableOn(support);
      const { logIntegral, means } = integrateOut(y, support, logDensity(y), at(y));
      return atoms.length + stretches.length > 1 ? weighted(exp(logIntegral), means) : means;
    }),
  ];
  return functions.map((_, k) => sum(terms.map((each) => each[k])));
}

/** The means of some functions over variables that are listed parents first. */
export const meansOver = (variables: readonly Observed[], functions: readonly Node[]): Node[] =>
  variables.reduceRight(
    (means, variable, k) => meansOverOne(variable, means, k === variables.length - 1),
    [...functions],
  );
