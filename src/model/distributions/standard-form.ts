// A density in (y − μ)/σ has a normalising constant that is one number times σ, and needs no quadrature at each θ.
import { abs, add, exp, log, mul, neg, sum } from "../graph/algebra.js";
import { growthUnder } from "../graph/homogeneity.js";
import { coordinate, dependenceOn, is, isLeaf, type Node, node, nodesOf } from "../graph/node.js";
import { isNonNegative, signOf } from "../graph/range.js";
import { slopesIn } from "../graph/solve.js";
import { substitution } from "../graph/substitute.js";
import { termsOf } from "../graph/terms.js";
import { hullOf, interval, REAL_LINE, type Support } from "../support.js";

/** ∫ exp(shape) d`variable` over `support`, times exp(`logFactor`). */
export interface Integral {
  readonly variable: Node;
  readonly support: Support;
  readonly shape: Node;
  readonly logFactor: Node;
  /** The a·y + b that `variable` stands for, unless it is `y` itself. */
  readonly standardised?: Node;
}

/** The values that z takes on a support, if they are the whole line or a half that ends at 0. */
function imageOf(z: Node, slope: Node, y: Node, { lower, upper, discrete }: Support): Support | undefined {
  if (discrete || !is(upper, Infinity)) return undefined;
  if (is(lower, -Infinity)) return REAL_LINE;
  const sign = is(substitution(new Map([[y, lower]]))(z), 0) ? signOf(slope) : 0;
  return sign === 0 ? undefined : sign > 0 ? interval(0, Infinity) : interval(-Infinity, 0);
}

/** ∫ exp(shape) dy, in the outermost a·y + b through which alone `y` enters, if there is one with a parameter in it. */
function inLinearForm(y: Node, support: Support, shape: Node): Integral {
  const hasY = dependenceOn(y);
  const slopeOf = slopesIn(y);
  const terms = [...termsOf(shape)].map(([term, coefficient]) => mul(coefficient, term));
  const inY = sum(terms.filter(hasY));
  for (const z of nodesOf([inY]).filter(hasY).reverse()) {
    const slope = slopeOf(z);
    const image = slope && nodesOf([z]).some((x) => x !== y && isLeaf(x)) && imageOf(z, slope, y, support);
    if (!image || nodesOf([inY], (x) => x === z).includes(y)) continue;
    const variable = coordinate(-1, hullOf(image));
    const logFactor = sum([...terms.filter((term) => !hasY(term)), neg(log(abs(slope)))]);
    return { variable, support: image, shape: substitution(new Map([[z, variable]]))(inY), logFactor, standardised: z };
  }
  return { variable: y, support, shape, logFactor: node(0) };
}

/** The powers of a scale that a parameter may be: a standard deviation, a rate, a variance or a precision. */
const POWERS = [1, -1, 2, -2];

/** Takes out a scale that is written apart from the variable, as in y²/s². */
function withoutScale(form: Integral): Integral {
  const { variable, support, shape, logFactor, standardised = variable } = form;
  const isCone = [support.lower, support.upper].every((end) => is(end, 0) || is(end, Infinity) || is(end, -Infinity));
  const leaves = nodesOf([shape]).filter((x) => isLeaf(x) && x !== variable && isNonNegative(x));
  for (const leaf of isCone && !support.discrete ? leaves : []) {
    for (const power of POWERS) {
      const growth = growthUnder(
        new Map([
          [variable, 1],
          [leaf, power],
        ]),
      )(shape);
      if (!growth) continue;
      const logScale = mul(1 / power, log(leaf));
      return {
        ...form,
        shape: substitution(new Map([[leaf, node(1)]]))(shape),
        logFactor: add(logFactor, mul(add(growth, 1), logScale)),
        standardised: mul(standardised, exp(neg(logScale))),
      };
    }
  }
  return form;
}

/** ∫ exp(shape) dy, with as much of a location and a scale taken out as can be. */
export function standardForm(y: Node, support: Support, shape: Node): Integral {
  return withoutScale(inLinearForm(y, support, shape));
}
