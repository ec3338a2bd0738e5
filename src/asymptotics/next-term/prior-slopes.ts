// The first two derivatives of log w along a line. They are taken from its values, so that they serve every prior, and
// so that a kink shows.
import { cached } from "../../cached.js";
import type { Structure } from "../../model/structure.js";
import { priorAt } from "../../truth/prior.js";

const HALVINGS = 40;
const ORDERS = 5;

/** Ridders' (1982) extrapolation of a central difference to a step of 0, with the error of the best entry in its table. */
function extrapolated(differenceAt: (step: number) => { value: number; rounding: number }) {
  let best = { value: NaN, error: Infinity };
  let before: number[] = [];
  for (let k = 0; k < HALVINGS; k++) {
    const { value, rounding } = differenceAt(0.5 ** k);
    if (rounding > best.error) break;
    const row = Number.isFinite(value) ? [value] : [];
    for (let order = 1; row.length > 0 && order <= Math.min(before.length, ORDERS); order++) {
      row.push(row[order - 1] + (row[order - 1] - before[order - 1]) / (4 ** order - 1));
      // A wide step may pass over a narrow part of the prior, so agreement there proves little.
      const error = Math.abs(row[order] - before[order - 1]) + rounding + 1e-6 * 0.25 ** k;
      if (error < best.error) best = { value: row[order], error };
    }
    before = row;
  }
  return best.error < 1e-4 * (1 + Math.abs(best.value)) ? best.value : NaN;
}

/** They are NaN where they do not exist. */
export function priorSlopes(
  structure: Structure,
  theta: readonly number[],
  direction: readonly number[],
): [number, number] {
  const priors = cached((of: Structure, step: number) =>
    priorAt(
      of,
      theta.map((value, k) => value + step * direction[k]),
    ),
  );
  const at = (step: number): number => priors(structure, step).logDensity;
  const rounding = 8 * Number.EPSILON * (1 + Math.abs(at(0))) + 0.01 * priors(structure, 0).error;
  return [
    extrapolated((step) => ({ value: (at(step) - at(-step)) / (2 * step), rounding: rounding / step })),
    extrapolated((step) => ({ value: (at(step) - 2 * at(0) + at(-step)) / step ** 2, rounding: rounding / step ** 2 })),
  ];
}
