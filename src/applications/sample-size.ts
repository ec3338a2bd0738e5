import { type SizeForTail, sizeForTail, type TailSizeOptions } from "../consistency/tail-size.js";
import { AsymbayesError } from "../errors.js";
import type { Model } from "../model/model.js";
import { isRecord } from "../options.js";
import { type PowerOptions, type SizeForPower, sizeForPower } from "./testing/power.js";

/**
 * How many observations a goal needs. The options say which goal: `power` and `null` ask for a Bayes test with that
 * average power; `truth`, `parameter`, `epsilon` and `delta` ask for a posterior with less than δ beyond ε.
 *
 * @example await sampleSize(m, { null: { p: 0.5 }, alpha: 0.05, power: 0.9 })
 */
export async function sampleSize(model: Model, options: PowerOptions): Promise<SizeForPower>;
export async function sampleSize(model: Model, options: TailSizeOptions): Promise<SizeForTail>;
export async function sampleSize(model: Model, options: unknown): Promise<SizeForPower | SizeForTail> {
  const gives = (name: string): boolean => isRecord(options) && options[name] !== undefined;
  if (gives("power") || gives("null")) return sizeForPower(model, options as PowerOptions);
  if (gives("delta") || gives("truth")) return sizeForTail(model, options as TailSizeOptions);
  throw new AsymbayesError(
    "OPTION",
    "sampleSize needs a goal: give power and null, for a test with that average power; or truth, parameter, epsilon and delta, for a posterior tail.",
  );
}
