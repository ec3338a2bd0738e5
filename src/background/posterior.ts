import type { Data } from "../inference/data.js";
import type { PosteriorOptions } from "../inference/posterior/posterior.js";
import type { Posterior } from "../inference/posterior/result.js";
import type { Model } from "../model/model.js";
import type { Theta } from "../model/values.js";
import { send } from "./pools.js";
import { type Abortable, packed, withoutSignal } from "./request.js";
import { resultOf, type Summaries } from "./summaries.js";

type Method = "quantile" | "logDensity" | "predictive" | "draws" | "summary" | "loo" | "replicate";

/** A posterior whose summaries are already computed, and whose methods each run on a worker. */
export type BackgroundPosterior = Omit<Posterior, Method> & {
  [Name in Method]: (...args: Parameters<Posterior[Name]>) => Promise<ReturnType<Posterior[Name]>>;
};

export async function posterior(
  model: Model,
  data: Data,
  options?: PosteriorOptions & Abortable,
): Promise<BackgroundPosterior> {
  const { args, signal } = withoutSignal([model, data, options]);
  const request = packed({ name: "posterior", args });
  const { n, summaries } = (await send(request, signal)) as Summaries;
  const [mode, mean, sd, meanError, sdError] = summaries.map(resultOf<Theta>);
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
    summary: method("summary"),
    loo: method("loo"),
    replicate: method("replicate"),
  });
}
