import {
  abs,
  add,
  damp,
  div,
  exp,
  log,
  log1p,
  mul,
  neg,
  pick,
  pow,
  sigmoid,
  softplus,
  square,
  sub,
} from "../graph/algebra.js";
import { coordinate, is, type Node, node, nodesOf, Op } from "../graph/node.js";
import { hullOf, type Support } from "../support.js";

/**
 * An unconstraining transform: it gives a variable as a function of the coordinate over which the kernel integrates it.
 */
export interface Transform {
  readonly coordinate: Node;
  readonly value: Node;
  readonly logJacobian: Node;
  /** The coordinate of a value. */
  inverse(value: Node): Node;
  /** For a whole-numbered coordinate, its least and greatest value. */
  readonly limits?: readonly [Node, Node];
  /** Whether the coordinate is an index into a list. */
  readonly listed?: boolean;
  /** Whether the variable has a finite end, which the coordinate moves to infinity. */
  readonly bounded: boolean;
  /** Whether it has two. */
  readonly isInterval?: boolean;
  /** Whether an end is worked out from the data, and so is rounded. */
  readonly followsData?: boolean;
}

/**
 * For some parameters, by their place: "mirrored" to count from the upper end; "freed" to count on the whole line
 * and leave the ends to an indicator of the support; or "standardised" to count from its prior's location, in units of
 * its scale.
 */
export type Reparametrisation = readonly ("mirrored" | "freed" | "standardised" | undefined)[];

function discreteTransform(support: Support, index: number): Transform {
  const { lower, upper, values } = support;
  const common = { logJacobian: node(0), bounded: false };
  if (!values) {
    const k = coordinate(index, hullOf(support));
    return { ...common, coordinate: k, value: k, inverse: (value) => value, limits: [lower, upper] };
  }
  const k = coordinate(index, [0, values.length - 1]);
  const limits = [node(0), node(values.length - 1)] as const;
  return { ...common, coordinate: k, value: pick(k, values.map(node)), inverse: () => node(0), limits, listed: true };
}

/** Maps a support onto the whole line, or onto whole numbers. On the line, the coordinate counts from `origin`. */
export function transformOf(support: Support, index: number, origin: Node = node(0), isMirrored = false): Transform {
  if (support.discrete) return discreteTransform(support, index);
  const { lower, upper } = support;
  const u = coordinate(index);
  const transform = (value: Node, logJacobian: Node, inverse: Transform["inverse"], bounded = true): Transform => ({
    coordinate: u,
    value,
    logJacobian,
    inverse,
    bounded,
    followsData: nodesOf([lower, upper]).some(({ op }) => op === Op.Largest),
  });
  if (is(lower, -Infinity) && is(upper, Infinity))
    return transform(add(origin, u), node(0), (x) => sub(x, origin), false);
  if (is(upper, Infinity)) return transform(add(lower, exp(u)), u, (x) => log(sub(x, lower)));
  if (is(lower, -Infinity)) return transform(sub(upper, exp(u)), u, (x) => log(sub(upper, x)));
  // The caller sees to it that the ends are in order; `abs` tells the simplifier so.
  const width = abs(sub(upper, lower));
  const logJacobian = sub(log(width), add(softplus(u), softplus(neg(u))));
  const step = mul(width, sigmoid(u));
  const logOdds = (x: Node): Node => mul(isMirrored ? -1 : 1, sub(log(sub(x, lower)), log(sub(upper, x))));
  return { ...transform(isMirrored ? sub(upper, step) : add(lower, step), logJacobian, logOdds), isInterval: true };
}

/** location + scale·u */
export function standardTransform([location, scale]: readonly Node[], index: number): Transform {
  const u = coordinate(index);
  const inverse = (x: Node): Node => div(sub(x, location), scale);
  return { coordinate: u, value: add(location, mul(scale, u)), logJacobian: log(scale), inverse, bounded: false };
}

/** Near its center, `cuspTransform` is like u to the power of twice this, plus one. */
const FLATNESS = 10;

/**
 * A transform of the whole line that is very flat at one point: x = center + u·(u²/(1 + u²))¹⁰. A pole |x − center|⁻ᵃ,
 * as the squared score has at a cusp, is then bounded for every a up to 0.95. It has no inverse.
 */
export function cuspTransform(center: Node): Transform {
  const u = coordinate(0);
  const rest = div(1, add(1, square(u)));
  const slowing = pow(mul(u, damp(u)), FLATNESS);
  const logJacobian = add(mul(FLATNESS, log(mul(u, damp(u)))), log1p(mul(2 * FLATNESS, rest)));
  return { coordinate: u, value: add(center, mul(u, slowing)), logJacobian, inverse: () => node(NaN), bounded: false };
}
