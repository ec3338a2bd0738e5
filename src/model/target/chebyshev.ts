// A costly, smooth function on a box as a sum of products of Chebyshev polynomials (Trefethen 2013, chapters 3 and 8).
import { apply } from "../../kernel/math.js";
import { evaluate } from "../../kernel/programs.js";
import { add, div, exp, log, mul, sub, sum } from "../graph/algebra.js";
import { coordinate, type Interval, type Node, node, Op } from "../graph/node.js";
import { substitution } from "../graph/substitute.js";
import { compile } from "../program/compile.js";

const FIRST_POINTS = 4;
const [MOST_POINTS, MOST_VALUES] = [64, 20000];

/** A side of the box as [−1, 1], and back. A positive side goes by its logarithm, in which a scale is smoothest. */
function sideOf([lower, upper]: Interval): { inward(x: Node): Node; outward(t: Node): Node } {
  const [to, from] = lower > 0 ? [log, exp] : [node, node];
  const [middle, half] = [mul(0.5, add(to(upper), to(lower))), mul(0.5, sub(to(upper), to(lower)))];
  return { inward: (x) => div(sub(to(x), middle), half), outward: (t) => from(add(middle, mul(half, t))) };
}

/** Tₖ at point j of n. */
const cosine = (k: number, j: number, n: number): number => apply(Op.Cos, (Math.PI * k * (j + 0.5)) / n);

/** The digits of a place in a grid. The first changes fastest. */
const digitsOf = (place: number, sizes: readonly number[]): number[] =>
  sizes.map((size, axis) => Math.floor(place / sizes.slice(0, axis).reduce((a, b) => a * b, 1)) % size);

/** The cosine transform along each axis in turn. */
function coefficientsOf(values: Float64Array, sizes: readonly number[]): Float64Array {
  let [coefficients, stride] = [values, 1];
  for (const size of sizes) {
    const table = Array.from({ length: size }, (_, k) => Array.from({ length: size }, (_, j) => cosine(k, j, size)));
    const last = coefficients;
    coefficients = last.map((_, place) => {
      const k = Math.floor(place / stride) % size;
      return (
        (table[k].reduce((total, entry, j) => total + entry * last[place + (j - k) * stride], 0) * (k ? 2 : 1)) / size
      );
    });
    stride *= size;
  }
  return coefficients;
}

/** T₀ to Tₙ₋₁ */
function polynomialsOf(t: Node, count: number): Node[] {
  const list = [node(1), t];
  while (list.length < count) list.push(sub(mul(mul(2, t), list[list.length - 1]), list[list.length - 2]));
  return list;
}

/**
 * `f` to about `tolerance`, where each leaf lies in its interval. The points along an axis are doubled until its last
 * coefficients are below that. There is no result where that takes too many, as at a pole or an infinite end.
 */
export function interpolantOf(
  f: Node,
  leaves: readonly Node[],
  box: readonly Interval[],
  tolerance: number,
): Node | undefined {
  if (!box.flat().every(Number.isFinite)) return undefined;
  const sides = box.map(sideOf);
  const onCube = substitution(new Map(leaves.map((leaf, k) => [leaf, sides[k].outward(coordinate(k))])));
  const program = compile([onCube(f)], { batched: true });
  for (let sizes = leaves.map(() => FIRST_POINTS); ; ) {
    const count = sizes.reduce((a, b) => a * b);
    if (count > MOST_VALUES || Math.max(...sizes) > MOST_POINTS) return undefined;
    const grid = Array.from({ length: count }, (_, place) => digitsOf(place, sizes));
    const thetas = grid.flatMap((digits) => digits.map((j, axis) => cosine(1, j, sizes[axis])));
    const coefficients = coefficientsOf(evaluate(program, { thetas, count }), sizes);
    const kept = [...grid.keys()].filter((place) => !(Math.abs(coefficients[place]) < tolerance));
    const isCoarse = sizes.map((size, axis) => kept.some((place) => grid[place][axis] >= size - 2));
    if (!isCoarse.includes(true)) {
      const polynomials = leaves.map((leaf, k) => polynomialsOf(sides[k].inward(leaf), sizes[k]));
      return sum(
        kept.map((place) =>
          grid[place].reduce((term, k, axis) => mul(term, polynomials[axis][k]), node(coefficients[place])),
        ),
      );
    }
    sizes = sizes.map((size, axis) => (isCoarse[axis] ? 2 * size : size));
  }
}
