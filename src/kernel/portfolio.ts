// The loops over periods and outcomes (assembly/portfolio/). Returns have a column for each asset.
import { type Kernel, type Pointer, withKernel } from "./instance.js";
import { doublesAt, download, type Points, type PointsExports, type Tape, upload, uploadPoints } from "./memory.js";

interface Exports extends PointsExports {
  optimalWeights(outcomes: Pointer, assets: number): Pointer;
  carryFund(fund: Pointer, periods: Pointer, assets: number, tolerance: number, mostLead: number): Pointer;
  invest(investor: Pointer, history: Pointer, out: Pointer): void;
}

/** The growth-optimal weights, and a bound on how much faster any others grow. */
export function optimalWeights(outcomes: Required<Points>): { weights: number[]; gap: number } {
  const [gap, ...weights] = withKernel((kernel: Kernel & Exports) =>
    download(kernel, kernel.optimalWeights(uploadPoints(kernel, outcomes), outcomes.columns.length)),
  );
  return { weights, gap };
}

/** Stakes in constant portfolios. `count` is a multiple of the kernel's batch. */
export interface Fund extends Required<Points> {
  /** What each stake differs by in a coarser rule. Draws have none: runs of them are compared. */
  readonly doubts?: Float64Array;
}

export interface Carried {
  /** After each period that the fund was accurate for. */
  readonly logWealth: Float64Array;
  readonly error: number;
  /** Each asset's share and its error, in pairs, if the fund lasted to the end. */
  readonly shares: Float64Array;
}

export function carryFund(fund: Fund, periods: Points, tolerance: number, mostLead: number): Carried {
  const { count, columns, weights, doubts } = fund;
  const out = withKernel((kernel: Kernel & Exports) => {
    const tape = upload(kernel, [[count, Number(!doubts)], ...columns, weights, doubts ?? weights]);
    return download(kernel, kernel.carryFund(tape, uploadPoints(kernel, periods), columns.length, tolerance, mostLead));
  });
  return { error: out[0], logWealth: out.subarray(2, 2 + out[1]), shares: out.subarray(2 + out[1]) };
}

/** Each has an entry before every period, and one after the last. */
export interface Ledger {
  readonly logWealth: Float64Array;
  readonly logRival: Float64Array;
  /** The error of the forecast and of its optimum. */
  readonly errors: Float64Array;
  /** A column for each asset. */
  readonly weights: readonly Float64Array[];
}

/** Runs an investor through a history. Its tape starts with the number of assets. */
export function invest(investor: Tape, history: Float64Array): Ledger {
  const [rows, width] = [history.length + 1, 3 + investor[0]];
  const [logWealth, logRival, errors, ...weights] = withKernel((kernel: Kernel & Exports) => {
    const out = kernel.allocate(rows * width);
    kernel.invest(upload(kernel, [investor]), uploadPoints(kernel, { count: history.length, columns: [history] }), out);
    return Array.from({ length: width }, (_, k) => doublesAt(kernel, out + 8 * k * rows, rows).slice());
  });
  return { logWealth, logRival, errors, weights };
}
