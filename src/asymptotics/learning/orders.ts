// Two ways in which H is not of the order of its stand-in. In both it has a power of log n that no multiplicity gives.
import { emit, evaluate } from "../../kernel/programs.js";
import { logDensityAnywhere } from "../../model/distributions/law.js";
import { compile } from "../../model/program/compile.js";
import { hullOf } from "../../model/support.js";
import { inRow } from "./distance.js";
import { refusal } from "./refusal.js";
import type { Residuals } from "./residuals.js";

/** A break that sweeps mass like the square of its shift does so at every scale, and so adds a factor log(1/shift). */
export function checkBreaks({ list }: Residuals, truth: readonly number[]): void {
  for (const { value, shift, rows } of list) {
    if (!shift) continue;
    const program = compile([shift, value].map((each) => inRow(each, rows, rows.count >> 1)));
    for (const [k, own] of truth.entries()) {
      const [far, near] = [1e-6, 1e-9].map((step) =>
        evaluate(program, { inputs: truth.with(k, own + step * (Math.abs(own) || 1)) }),
      );
      const [ofShift, ofValue] = [0, 1].map((j) => Math.log(Math.abs(far[j] / near[j])));
      if (ofShift > 1 && Math.abs(ofValue / ofShift - 1) < 0.005) {
        const cause =
          "the density behaves like a root of the distance from a point that moves, or vanishes linearly there";
        throw refusal(`${cause}. Then the Fisher information is just infinite, and D_n has a further ½ log log n`);
      }
    }
  }
}

/** Where the truth's density is below this, no residual is taken. */
const LOG_RARE = -25;

/**
 * A component with little weight and a heavier tail than the truth's differs from it most where the truth has next to no
 * mass. `thetas` are particles at the sample size `size`, where H should be of the order 1/`size`.
 */
export function checkTails(
  { byDensity, rows }: Residuals,
  truth: readonly number[],
  thetas: readonly number[][],
  size: number,
): void {
  for (const { leaf, law } of byDensity) {
    if (!law.components) continue;
    const values = rows.columns[leaf.value];
    const [center, width] = [values[rows.count >> 1], Math.max(...values) - Math.min(...values) || 1];
    const [lower, upper] = hullOf(law.support);
    const distances = Array.from({ length: 1500 }, (_, k) => width * 1.05 ** k);
    const toward = (end: number, sign: number): number[] =>
      distances.map((distance) =>
        Number.isFinite(end) && !law.support.discrete
          ? end + ((center - end) * width) / distance
          : center + sign * distance,
      );
    const grid = [...toward(lower, -1).reverse(), ...toward(upper, 1)].map((x) =>
      law.support.discrete ? Math.round(x) : x,
    );
    const columns = rows.columns.map((cells, k) =>
      Float64Array.from(grid, (x) => (k === leaf.value ? x : cells[rows.count >> 1])),
    );
    const program = compile([], { emits: [logDensityAnywhere(law, leaf)] });
    const logDensitiesAt = (inputs: readonly number[]) =>
      emit(program, 1, { inputs, points: { count: grid.length, columns } })[0];
    const logTruth = logDensitiesAt(truth);
    const shares = thetas.map((theta) => {
      const logs = logDensitiesAt(theta);
      const isFar = (j: number): boolean =>
        logTruth[j] + Math.log(width) < LOG_RARE && logTruth[j] > -Infinity && logs[j] > logTruth[j] + 1;
      return grid.reduce(
        (sum, x, j) => (j > 0 && isFar(j) ? sum + size * Math.exp(logs[j]) * (x - grid[j - 1]) : sum),
        0,
      );
    });
    if (shares.filter((share) => share > 1).length > thetas.length / 2) {
      throw refusal(
        "a component whose weight goes to 0 has so much heavier a tail than the truth that D_n is decided far out in it",
      );
    }
  }
}
