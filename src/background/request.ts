import { AsymbayesError } from "../errors.js";
import { isModel } from "../model/model.js";
import { isRecord } from "../options.js";
import type * as calls from "./calls.js";
import type * as simulations from "./simulations.js";

export type Name = keyof typeof calls;

export interface Abortable {
  /** Once aborted, the call rejects with the signal's reason and its thread is stopped. */
  readonly signal?: AbortSignal;
}

/** Whether the caller of a simulation has an `onProgress`, an `executor`, one that `isOfVersion1`, and an `onPoint`. */
export type Offered = readonly [progress: boolean, executor: boolean, isOfVersion1: boolean, points: boolean];

/** A call as it passes to a worker. Its models travel as their texts, in `String` objects, which no other argument is. */
export interface Request {
  readonly name: Name | keyof typeof simulations;
  readonly args: readonly unknown[];
  /** Given for a simulation. */
  readonly offered?: Offered;
  /** A method to call on the result, which cannot travel itself. */
  readonly method?: { readonly name: string; readonly args: readonly unknown[] };
}

/** Converts the places where a call can have models: its first argument, or the entries of the list that `compare` takes. */
export function mapModels({ name, args: [first, ...rest] }: Request, convert: (value: unknown) => unknown): unknown[] {
  if (name !== "compare" || isModel(first)) return [convert(first), ...rest];
  if (Array.isArray(first)) return [first.map(convert), ...rest];
  const entries = isRecord(first) && Object.entries(first).map(([key, value]) => [key, convert(value)]);
  return [entries ? Object.fromEntries(entries) : first, ...rest];
}

/** Takes `signal` out of the options, which come last. A column of data may have that name, and stays. */
export function withoutSignal(args: readonly unknown[]): Abortable & { args: readonly unknown[] } {
  const last = args.at(-1);
  if (args.length < 2 || !isRecord(last)) return { args };
  const { signal, ...options } = last;
  const isOption = "signal" in last && (signal === undefined || signal instanceof AbortSignal);
  return isOption ? { args: [...args.slice(0, -1), options], signal } : { args };
}

/** A copy of the request as it is now, so that the caller may change the data while a thread is found. */
export function packed(request: Request): Request {
  const args = mapModels(request, (value) => (isModel(value) ? Object(value.text) : value));
  try {
    return structuredClone({ ...request, args });
  } catch {
    throw new AsymbayesError("OPTION", "A background call takes only models, numbers, text, arrays and plain objects.");
  }
}
