import { AsymbayesError } from "../errors.js";
import type { Model } from "../model/model.js";
import { isRecord } from "../options.js";
import { type PowerOptions, type SizeForPower, sizeForPower } from "./testing/power.js";

/**
 * How many observations a goal needs. The options say which goal: `power` and `null` ask for a Bayes test with that
 * average power.
 *
 * @example await sampleSize(m, { null: { p: 0.5 }, alpha: 0.05, power: 0.9 })
 */
export async function sampleSize(model: Model, options: PowerOptions): Promise<SizeForPower> {
  const gives = (name: string): boolean => isRecord(options) && options[name] !== undefined;
  if (gives("power") || gives("null")) return sizeForPower(model, options);
  throw new AsymbayesError(
    "OPTION",
    "sampleSize needs a goal: give power and null, for a test with that average power.",
  );
}
