import type { Redundancy } from "../../asymptotics/redundancy.js";
import type { FailedSize } from "../../simulation/curve.js";
import { stepFor } from "../digits.js";
import type { Cell, Table } from "../table.js";

type Point = Redundancy | FailedSize;

const TITLES = ["n", "D_n (nats)", "expansion", "gap", "method", "replicates"];

function rowOf(point: Point): Cell[] {
  if ("failure" in point) return [point.n, null, null, null, "failed", null];
  const { n, value, expansion, method, sampling, replicates } = point;
  const [error, step] = [point.standardError + point.error, stepFor()];
  const beside = expansion === null ? [null, null] : [expansion, value - expansion];
  const others = beside.map((value) => (value === null ? null : { value, error, step, bare: true }));
  return [n, { value, error, step }, ...others, sampling ? `simulated ${sampling}` : method, replicates];
}

/** A note for results of which some have not reached the default tolerance. */
export const notesOnTarget = (results: readonly object[]): Pick<Table, "notes"> =>
  results.some((each) => "onTarget" in each && !each.onTarget)
    ? {
        notes: ["Not every standard error has reached 0.001. With a tolerance, the simulation runs until that is met."],
      }
    : {};

/** The two parts of D_n = nK + excess. */
function partsOf(point: Point): Cell[] {
  if ("failure" in point) return [null, null];
  const { n, value, excess, standardError, error } = point;
  return [
    { value: excess, error: standardError + error, step: stepFor(), bare: true },
    { value: (value - excess) / n, error: error / n, bare: true },
  ];
}

export function redundancyTable(result: Point | readonly Point[]): Table {
  const points = [result].flat();
  const isMisspecified = points.some((point) => !("failure" in point) && point.excess < point.value);
  const notes = notesOnTarget(points);
  if (!isMisspecified) return { titles: TITLES, rows: points.map(rowOf), ...notes };
  return {
    titles: [...TITLES, "excess", "K"],
    rows: points.map((point) => [...rowOf(point), ...partsOf(point)]),
    ...notes,
  };
}
