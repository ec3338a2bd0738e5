// Each observation scored by the predictive density of those before it. The losses add up to −log m(xⁿ).

import { withoutEstimate } from "../../errors.js";
import { type Column, type Data, type DataOptions, readData } from "../../inference/data.js";
import { evidence } from "../../inference/evidence.js";
import { rowsIn } from "../../inference/rows.js";
import { log } from "../../kernel/math.js";
import { marginalModel } from "../../model/hyperparameters.js";
import type { Model } from "../../model/model.js";
import { later, readOptions } from "../../options.js";
import { type PathOption, type Prefix, prefixesOf, readLooks, sizesAt } from "../looks.js";

export interface PredictiveLossOptions extends DataOptions {
  /** The error of each `logLoss`. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
  /** Also scores the first rows of the data. Default false. */
  readonly path?: PathOption;
}

export interface Loss {
  /** The number of observations. */
  readonly n: number;
  /** −Σ log m(xₖ | x₁ … xₖ₋₁), in nats. */
  readonly logLoss: number;
  /** The estimated error of `logLoss`. */
  readonly error: number;
  /** `logLoss` less the loss of the best θ in hindsight. Null where no θ is best, or a prior is discrete. */
  readonly regret: number | null;
  /** Laplace's form of the regret, (d/2) log(n/2π) + log(√det J / w). Null where the posterior has no smooth mode. */
  readonly asymptoticRegret: number | null;
}

export interface Step extends Loss {
  /** The loss of an observation, averaged over those since the look before. Null if there were none. */
  readonly meanLoss: number | null;
}

export interface PredictiveLoss extends Loss {
  /** Only with the option `path`. */
  readonly path?: readonly Step[];
}

function lossOf(model: Model, { data, counts }: Prefix, n: number, tolerance?: number): Loss {
  const { logEvidence, error, laplace, bic } = withoutEstimate(() => evidence(model, data, { counts, tolerance }));
  const best = bic === null ? null : bic + 0.5 * marginalModel(model).dimension * log(n);
  const beside = (value: number | null): number | null => (best === null || value === null ? null : best - value);
  return { n, logLoss: 0 - logEvidence, error, regret: beside(logEvidence), asymptoticRegret: beside(laplace) };
}

/**
 * The sequential log loss of the Bayes predictive density on observed data, and its regret.
 *
 * @example predictiveLoss(m, data, { path: "all" }).path[9].meanLoss // the loss of the tenth observation
 */
export function predictiveLoss(model: Model, data: Data, options?: PredictiveLossOptions): PredictiveLoss {
  const checked = readOptions(options, { counts: later, tolerance: later, path: later });
  const { counts, tolerance, path } = checked as PredictiveLossOptions;
  const whole = lossOf(model, { data, counts }, readData(model, data, counts).n, tolerance);
  if (path === undefined || path === false) return whole;

  const sequence = { points: rowsIn(model, data), counts: counts as Column | undefined };
  const looks = readLooks(path, sequence);
  const sizes = sizesAt(sequence, looks);
  const steps: Step[] = [];
  for (const prefix of prefixesOf(model, sequence, looks)) {
    const loss = lossOf(model, prefix, sizes[steps.length], tolerance);
    const before = steps.at(-1) ?? { n: 0, logLoss: 0 };
    const meanLoss = (loss.logLoss - before.logLoss) / (loss.n - before.n);
    steps.push({ ...loss, meanLoss: Number.isNaN(meanLoss) ? null : meanLoss });
  }
  return { ...whole, path: steps };
}
