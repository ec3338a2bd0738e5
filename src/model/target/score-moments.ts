// Means of products of scores, as nodes of the graph. They take a quadrature at each θ, unless the law has only a location
// and a scale. With z = a·(x − m) of log-density F, every score is then α·(1 + z F′) + β·F′, where α = ∂log|a| and
// β = −a·∂m, and the moments of those two functions of z are numbers.
import { standardForm } from "../distributions/standard-form.js";
import { abs, add, exp, log, mul, neg, square, sum } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import { is, isLeaf, type Node, node, nodesOf } from "../graph/node.js";
import { solver } from "../graph/solve.js";
import type { Support } from "../support.js";
import { integrateOut } from "./expectation.js";
import type { Transform } from "./transform.js";

/** The numbers of the coordinates whose scores are multiplied. */
type Product = readonly number[];

const productOf = (factors: readonly Node[]): Node =>
  factors.length % 2 === 0 && factors.every((each) => each === factors[0]) && factors.length > 0
    ? square(productOf(factors.slice(factors.length / 2)))
    : factors.reduce(mul, node(1));

function byStandardForm(
  x: Node,
  support: Support,
  logDensity: Node,
  transforms: readonly Transform[],
  products: readonly Product[],
): Node[] | undefined {
  const { variable: z, support: range, shape, standardised } = standardForm(x, support, logDensity);
  const [location] = (standardised && solver(x)(standardised)) ?? [];
  if (!standardised || !location || nodesOf([shape]).some((each) => isLeaf(each) && each !== z)) return undefined;
  const slope = differentiator(x)(standardised);
  const shares = transforms.map(({ coordinate }) => {
    const by = differentiator(coordinate);
    return [by(log(abs(slope))), neg(mul(slope, by(location)))];
  });
  const hasLocation = shares.some(([, share]) => !is(share, 0));
  // The end of a half line would move.
  if (hasLocation && !(is(range.lower, -Infinity) && is(range.upper, Infinity))) return undefined;

  const ofLocation = differentiator(z)(shape);
  const ofScale = add(1, mul(z, ofLocation));
  const degree = Math.max(...products.map(({ length }) => length));
  const powers = (count: number, located: number): Node =>
    productOf(Array.from({ length: count }, (_, i) => (i < located ? ofLocation : ofScale)));
  const wanted = Array.from({ length: degree + 1 }, (_, count) =>
    Array.from({ length: hasLocation ? count + 1 : 1 }, (_, located) => powers(count, located)),
  );
  const functions = wanted.slice(2).flat();
  const { means } = integrateOut(z, range, shape, functions);
  /** `located` of the factors before `from` have been those of the location. */
  const expand = (product: Product, from: number, located: number): Node =>
    from === product.length
      ? means[functions.indexOf(wanted[from][located])]
      : sum(
          shares[product[from]].map((share, k) =>
            is(share, 0) ? 0 : mul(share, expand(product, from + 1, located + k)),
          ),
        );
  return products.map((product) => expand(product, 0, 0));
}

/** The scores of the log-density of `x` in some coordinates, and the means of products of two or more of them. */
export function scoreMoments(
  x: Node,
  support: Support,
  logDensity: Node,
  transforms: readonly Transform[],
  products: readonly Product[],
  tolerance?: number,
): { scores: Node[]; means: Node[] } {
  const scores = transforms.map(({ coordinate }) => differentiator(coordinate)(logDensity));
  const standard = byStandardForm(x, support, logDensity, transforms, products);
  if (standard) return { scores, means: standard };
  const functions = products.map((product) => productOf(product.map((k) => scores[k])));
  // Near an end a score shrinks with the Jacobian, and would no longer lead the rule to where it is large.
  const guides = transforms.flatMap(({ bounded, logJacobian }, k) =>
    bounded ? [square(mul(scores[k], exp(neg(logJacobian))))] : [],
  );
  return { scores, means: integrateOut(x, support, logDensity, [...functions, ...guides], tolerance).means };
}
