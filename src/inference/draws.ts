import { AsymbayesError } from "../errors.js";
import { draw } from "../kernel/programs.js";
import { isConstant, type Node, nodesOf, Op } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import { standaloneLaw } from "../model/standalone.js";

/** A number so near an end of the doubles that a sampler's intermediate results may leave them. */
const isExtreme = (x: Node): boolean => isConstant(x) && x.value !== 0 && Math.abs(Math.log10(Math.abs(x.value))) > 303;

/** Draws from a distribution in the notation. A draw that is too small or too large for a double rounds to 0 or to infinity. */
export function drawsFrom(distribution: string, n: number, seed: number): Float64Array {
  const value = standaloneLaw(distribution).draw();
  const draws = draw(compile([], { emits: [value] }), [], n, seed);
  // Only these two kinds can fail, and a pass over the draws would slow the others down.
  const nodes = nodesOf([value]);
  const isInverted = nodes.some(({ op }) => op === Op.Call);
  if ((isInverted && draws.includes(NaN)) || (nodes.some(isExtreme) && !draws.every(Number.isFinite))) {
    const message =
      "Doubles cannot hold the draws of this distribution. Move it nearer to 0, or to a scale nearer to 1.";
    throw new AsymbayesError("CONVERGENCE", message);
  }
  return draws;
}
