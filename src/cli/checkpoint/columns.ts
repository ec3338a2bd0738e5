import type { Experiment } from "../../simulation/experiment.js";

/** What one number in a replicate's row is. */
export interface Column {
  readonly name: string;
  /** An `estimate` is followed by its `error`. */
  readonly role: "statistic" | "estimate" | "error" | "mode";
  /** The error that was asked of an estimate, on both its columns. */
  readonly tolerance: number;
}

export function columnsOf({ width, offsets, tolerances, hasInvestor }: Experiment): Column[] {
  const starts = [...offsets, hasInvestor ? width - 2 : width];
  const numbered = (length: number, name: string, role: Column["role"]): Column[] =>
    Array.from({ length }, (_, k) => ({ name: `${name}_${k + 1}`, role, tolerance: 0 }));
  const estimate = (name: string, tolerance: number): Column[] => [
    { name, role: "estimate", tolerance },
    { name: `${name}_error`, role: "error", tolerance },
  ];
  return [
    ...numbered(starts[0], "statistic", "statistic"),
    ...offsets.flatMap((start, k) => [
      ...estimate(`log_integral_${k + 1}`, tolerances[k]),
      ...numbered(starts[k + 1] - start - 2, `mode_${k + 1}`, "mode"),
    ]),
    ...(hasInvestor ? estimate("loss", 0) : []),
  ];
}
