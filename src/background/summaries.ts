// Results whose fields may throw when they are read, as they pass between threads.
import { attempt } from "../errors.js";
import type { Posterior } from "../inference/posterior/result.js";
import { throwingWhenRead } from "../lazy.js";
import { type Outcome, outcomeOf, unwrap } from "../threads/outcome.js";

/** Each field's value, or the error of reading it. */
export type Fields = [name: string, outcome: Outcome<unknown>][];

export const fieldsOf = (result: object): Promise<Fields> =>
  Promise.all(Object.keys(result).map(async (name) => [name, await outcomeOf(() => Reflect.get(result, name))]));

export function resultOf<Result>(fields: Fields): Result {
  const entries = fields.map(([name, outcome]) => [
    name,
    attempt(() => unwrap(outcome), "CONDITION", "CONVERGENCE", "LIMIT"),
  ]);
  return Object.freeze(throwingWhenRead(Object.fromEntries(entries))) as Result;
}

export interface Summaries {
  readonly n: number;
  readonly summaries: readonly Fields[];
}

export async function summariesOf({ n, mode, mean, sd, errors }: Posterior): Promise<Summaries> {
  return { n, summaries: await Promise.all([mode, mean, sd, errors.mean, errors.sd].map(fieldsOf)) };
}
