import { type SizeForTail, sizeForTail, type TailSizeOptions } from "../consistency/tail-size.js";
import { AsymbayesError } from "../errors.js";
import type { Model } from "../model/model.js";
import { isRecord } from "../options.js";
import { type SizeForDesign, type SizeOptions, sizeForDesign } from "./testing/planning/size.js";
import { type PowerOptions, type SizeForPower, sizeForPower } from "./testing/power.js";

/**
 * How many observations a goal needs. The options say which goal. `null` and `power` ask for a test with that power: one
 * by a `threshold` on the Bayes factor, or else that of level `alpha`. `truth`, `parameter`, `epsilon` and `delta` ask
 * for a posterior with less than δ beyond ε.
 *
 * @example await sampleSize(m, { null: { p: 0.5 }, alpha: 0.05, power: 0.9 })
 * @example await sampleSize(m, { null: { delta: 0 }, design: { delta: 0.5 }, threshold: 10, power: 0.9 })
 */
export async function sampleSize(model: Model, options: PowerOptions): Promise<SizeForPower>;
export async function sampleSize(model: Model, options: SizeOptions): Promise<SizeForDesign>;
export async function sampleSize(model: Model, options: TailSizeOptions): Promise<SizeForTail>;
export async function sampleSize(model: Model, options: unknown): Promise<SizeForPower | SizeForDesign | SizeForTail> {
  const gives = (name: string): boolean => isRecord(options) && options[name] !== undefined;
  const isTest = gives("power") || gives("null");
  if (gives("threshold") || gives("design") || (isTest && gives("truth")))
    return sizeForDesign(model, options as SizeOptions);
  if (isTest) return sizeForPower(model, options as PowerOptions);
  if (gives("delta") || gives("truth")) return sizeForTail(model, options as TailSizeOptions);
  throw new AsymbayesError(
    "OPTION",
    "sampleSize needs a goal: give power and null, for a test with that power; or truth, parameter, epsilon and delta, for a posterior tail.",
  );
}
