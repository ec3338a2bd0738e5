// A posterior's summaries as they pass between threads. Each is a getter that may throw.
import type { Posterior } from "../inference/posterior/result.js";
import type { Theta } from "../model/values.js";
import { type Outcome, outcomeOf, unwrap } from "../threads/outcome.js";

/** Each parameter's value, or the error of reading it. */
type Summary = [name: string, outcome: Outcome<unknown>][];

export interface Summaries {
  readonly n: number;
  readonly summaries: readonly Summary[];
}

export async function summariesOf({ n, mode, mean, sd, errors }: Posterior): Promise<Summaries> {
  const read = (theta: Theta): Promise<Summary> =>
    Promise.all(Object.keys(theta).map(async (name) => [name, await outcomeOf(() => theta[name])]));
  return { n, summaries: await Promise.all([mode, mean, sd, errors.mean, errors.sd].map(read)) };
}

export function thetaOf(summary: Summary): Theta {
  const getters = summary.map(([name, outcome]) => [name, { enumerable: true, get: () => unwrap(outcome) }]);
  return Object.freeze(Object.defineProperties({}, Object.fromEntries(getters)));
}
