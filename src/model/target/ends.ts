import { log } from "../../kernel/math.js";
import type { Points } from "../../kernel/memory.js";
import { evaluate } from "../../kernel/programs.js";
import type { Node } from "../graph/node.js";
import { compile } from "../program/compile.js";
import type { Transform } from "./transform.js";

/** A coordinate along which a density keeps its mass as far as it can be computed. */
export interface OpenEnd {
  readonly coordinate: number;
  readonly upward: boolean;
  /** Whether it has not even begun to fall there, so that its integral is infinite. */
  readonly level: boolean;
}

/** A fall of the log-density beyond which nothing counts, and one that leaves less than 10⁻⁹. */
const [GONE, SMALL] = [40, 23];

/**
 * Walks outward from a point along each coordinate. Far out, a density that rests on a rule can no longer be
 * computed; an integrator would take it for zero there, and might find a finite value for an infinite integral. `small`
 * is the fall of the log-density that it must have made by then.
 */
export function openEndOf(
  logDensity: Node,
  transforms: readonly Transform[],
  from: readonly number[],
  points?: Points,
  small: number = SMALL,
): OpenEnd | undefined {
  const program = compile([logDensity]);
  for (const [coordinate, { bounded }] of transforms.entries()) {
    for (const upward of [true, false]) {
      let [highest, last] = [-Infinity, -Infinity];
      for (let step = 0; step < (bounded ? 600 : 1e30) && !(last < highest - GONE); step = 1 + 1.25 * step) {
        const thetas = from.with(coordinate, from[coordinate] + (upward ? step : -step));
        const [value] = evaluate(program, { thetas, points });
        if (!Number.isFinite(value)) break;
        // On the whole line, the density is weighted by the distance, which gives the mass per unit of its log.
        last = value + (bounded ? 0 : log(1 + step));
        highest = Math.max(highest, last);
      }
      if (last > highest - small) return { coordinate, upward, level: last > highest - 1 };
    }
  }
  return undefined;
}
