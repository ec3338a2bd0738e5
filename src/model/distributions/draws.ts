// The kernel's samplers, from which each distribution builds its own.
import { Draw } from "../../../assembly/random/draw.js";
import { exp, log } from "../graph/algebra.js";
import { draw, type Node, node, type Operand } from "../graph/node.js";
import { rangeOf } from "../graph/range.js";

export const uniformDraw = (): Node => draw(Draw.Uniform);
export const normalDraw = (): Node => draw(Draw.Normal);
export const exponentialDraw = (): Node => draw(Draw.Exponential);
export const cauchyDraw = (): Node => draw(Draw.Cauchy);
export const poissonDraw = (rate: Operand): Node => draw(Draw.Poisson, rate);
export const binomialDraw = (trials: Operand, p: Operand): Node => draw(Draw.Binomial, trials, p);

/** Of rate 1. At a small shape it is drawn as a logarithm, which `log` then gives back without underflow. */
export function gammaDraw(shape: Operand): Node {
  return rangeOf(node(shape))[0] >= 1 ? draw(Draw.Gamma, shape) : exp(draw(Draw.LogGamma, shape));
}

export const logGammaDraw = (shape: Operand): Node => log(gammaDraw(shape));
