import { Doubles, doubles } from "../arrays";
import { SubroutineRecord } from "../generated/jobs";
import { Points } from "./points";

/** Work that a program calls out for, such as an integral or a factorisation. */
export abstract class Subroutine {
  readonly arity: i32;
  /** The arguments of the present call. */
  readonly arguments: Doubles;
  /** Operations spent since the caller last counted them. */
  spent: f64 = 0;
  /** The error that is allowed in the log of an integral that it takes for the caller's. */
  allowedError: f64 = 1e-7;
  takesLines: bool = false;

  constructor(arity: i32) {
    this.arity = arity;
    this.arguments = doubles(arity);
  }

  /** The work of a run that is due to the rows of the calling program. */
  get costOfRows(): f64 {
    return 0;
  }

  /** Does the work for the present arguments. */
  abstract run(): void;

  /** If it `takesLines`: writes its result for each of many values of its last argument. */
  runOver(_values: usize, _count: i32, _out: usize): void {}

  /** One of the results of the last run. */
  abstract result(index: i32): f64;

  /** Drops what it has kept from earlier calls, so that its results do not depend on them. */
  abstract forget(): void;
}

/** `points` are those of the calling program. */
export type SubroutineReader = (record: SubroutineRecord, arity: i32, points: Points) => Subroutine;

/** Copies the first `count` arguments to `inputs`, and says whether any has changed. */
export function takeArguments(subroutine: Subroutine, inputs: Doubles, count: i32): bool {
  let changed = false;
  for (let k = 0; k < count; k++) {
    changed = changed || inputs[k] !== subroutine.arguments[k];
    inputs[k] = subroutine.arguments[k];
  }
  return changed;
}
