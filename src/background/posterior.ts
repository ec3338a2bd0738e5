import type { Data } from "../inference/data.js";
import type { Posterior, PosteriorOptions } from "../inference/posterior/posterior.js";
import type { Model } from "../model/model.js";
import type { Theta } from "../model/values.js";
import { type Outcome, outcomeOf, unwrap } from "../threads/outcome.js";
import { type Abortable, packed, send, withoutSignal } from "./request.js";

type Method = "quantile" | "logDensity" | "predictive" | "draws";

/** A posterior whose summaries are already computed, and whose methods each run on a worker. */
export type BackgroundPosterior = Omit<Posterior, Method> & {
  [Name in Method]: (...args: Parameters<Posterior[Name]>) => Promise<ReturnType<Posterior[Name]>>;
};

/** Each parameter's value, or the error of reading it. */
type Summary = [name: string, outcome: Outcome<unknown>][];

interface Summaries {
  readonly n: number;
  readonly summaries: readonly Summary[];
}

export async function summariesOf({ n, mode, mean, sd, errors }: Posterior): Promise<Summaries> {
  const read = (theta: Theta): Promise<Summary> =>
    Promise.all(Object.keys(theta).map(async (name) => [name, await outcomeOf(() => theta[name])]));
  return { n, summaries: await Promise.all([mode, mean, sd, errors.mean, errors.sd].map(read)) };
}

function thetaOf(summary: Summary): Theta {
  const getters = summary.map(([name, outcome]) => [name, { enumerable: true, get: () => unwrap(outcome) }]);
  return Object.freeze(Object.defineProperties({}, Object.fromEntries(getters)));
}

export async function posterior(
  model: Model,
  data: Data,
  options?: PosteriorOptions & Abortable,
): Promise<BackgroundPosterior> {
  const { args, signal } = withoutSignal([model, data, options]);
  const request = packed({ name: "posterior", args });
  const { n, summaries } = (await send(request, signal)) as Summaries;
  const [mode, mean, sd, meanError, sdError] = summaries.map(thetaOf);
  const method =
    (name: Method) =>
    (...args: unknown[]) =>
      send({ ...request, method: { name, args } }, signal) as Promise<never>;
  return Object.freeze({
    n,
    mode,
    mean,
    sd,
    errors: { mean: meanError, sd: sdError },
    quantile: method("quantile"),
    logDensity: method("logDensity"),
    predictive: method("predictive"),
    draws: method("draws"),
  });
}
