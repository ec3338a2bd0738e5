// Figures of the first rows of data, as they arrive.

import { codeLength } from "../../applications/coding/code-length.js";
import type { CodingOptions } from "../../applications/coding/input.js";
import type { ModelCodingOptions } from "../../applications/coding/model-length.js";
import { type Prefix, prefixesOf } from "../../applications/looks.js";
import { type PosteriorTail, type PosteriorTailOptions, posteriorTail } from "../../consistency/posterior-tail.js";
import { tailRate } from "../../consistency/tail-rate.js";
import { AsymbayesError, orNull } from "../../errors.js";
import type { Data, DataOptions } from "../../inference/data.js";
import { posterior } from "../../inference/posterior/posterior.js";
import { rowsIn } from "../../inference/rows.js";
import { isModel, type Model } from "../../model/model.js";
import type { CodeLengthPoint } from "../pictures/code-length.js";
import type { TailPoint } from "../pictures/tail.js";

const LOOKS = 32;

/** Rising sizes up to `count`, at which a curve is smooth on a log axis. */
const spread = (count: number): number[] =>
  count > 0 ? [...new Set(Array.from({ length: LOOKS + 1 }, (_, k) => Math.round(count ** (k / LOOKS))))] : [];

/** Besides those, some that fill a linear axis. */
function bothSpreads(count: number): number[] {
  const even = Array.from({ length: 12 }, (_, k) => Math.ceil((count * (k + 1)) / 12));
  const few = spread(count).filter((n, k) => n < even[0] && k % 2 === 0);
  return [...new Set([...few, ...even])].filter((n) => n > 0);
}

function* prefixes(model: Model, data: Data, counts: unknown, sizes: typeof spread): Generator<Prefix & { n: number }> {
  if (counts !== undefined) {
    const cause = "Rows with counts are not in the order of arrival, so they have no path";
    throw new AsymbayesError("OPTION", `${cause}. Give a row for each observation.`);
  }
  const points = rowsIn(model, data);
  const looks = sizes(points.count);
  let look = 0;
  for (const prefix of prefixesOf(model, { points }, Float64Array.from(looks))) yield { ...prefix, n: looks[look++] };
}

/**
 * The exponent of `posteriorTail`'s two tails together, after ever more of the rows, beside Fu and Kass's rate. The
 * center is that of all the data throughout, and the truth is by default their mode. A size that fails is left out.
 *
 * @example tailPath(m, data, { parameter: "mu", epsilon: 0.5 })
 */
export function tailPath(model: Model, data: Data, options: PosteriorTailOptions): TailPoint[] {
  const { center } = posteriorTail(model, data, options);
  const { parameter, epsilon, truth, covariates, tolerance, learningRate = 1 } = options;
  const rateOf = (): number => {
    const theta = truth ?? { ...posterior(model, data, { tolerance, learningRate }).mode };
    return learningRate * tailRate(model, { truth: theta, covariates, parameter, epsilon, center }).rate;
  };
  const rate = orNull(rateOf, "CONDITION", "CONVERGENCE", "LIMIT", "OPTION");
  return Array.from(prefixes(model, data, options.counts, bothSpreads), ({ n, data, counts }) => {
    const pointsOf = ({ logOutside, error }: PosteriorTail): TailPoint[] => [
      { n, value: -logOutside / n, error: error / n, rate },
    ];
    return (
      orNull(() => pointsOf(posteriorTail(model, data, { ...options, center, counts })), "CONDITION", "CONVERGENCE") ??
      []
    );
  }).flat();
}

const MOST_HALVINGS = 12;

/** Half of a size, a quarter and so on, in rising order and down to `least`. */
export function halvings(size: number, least = 1, most = MOST_HALVINGS): number[] {
  const sizes = Array.from({ length: most }, (_, k) => Math.floor(size / 2 ** (most - k)));
  return sizes.filter((n) => n >= least);
}

/** An analysis of the first half of the rows, the first quarter and so on. A size that fails is left out. */
export function alongHalvings<Options extends DataOptions, Result>(
  model: Model,
  data: Data,
  options: Options,
  analyse: (model: Model, data: Data, options: Options) => Result,
  onProgress?: (fraction: number) => void,
): Result[] {
  // A posterior on few rows is far from normal, and so the slowest to integrate.
  const sizesOf = (count: number): number[] => halvings(count, model.dimension ** 2 + 1);
  const { length } = sizesOf(rowsIn(model, data).count);
  return Array.from(prefixes(model, data, options.counts, sizesOf), ({ data, counts }, k) => {
    onProgress?.(k / length);
    return orNull(() => [analyse(model, data, { ...options, counts })], "CONDITION", "CONVERGENCE") ?? [];
  }).flat();
}

/** `codeLength` of ever more of the bytes. */
export function codeLengthPath(bytes: Uint8Array, options?: CodingOptions): CodeLengthPoint[];
/** The same for the mixture of any discrete model, on its data. */
export function codeLengthPath(model: Model, data: Data, options?: ModelCodingOptions): CodeLengthPoint[];
export function codeLengthPath(
  first: Uint8Array | Model,
  second?: unknown,
  options?: ModelCodingOptions,
): CodeLengthPoint[] {
  if (isModel(first)) {
    return Array.from(prefixes(first, second as Data, options?.counts, spread), ({ data, counts }) =>
      codeLength(first, data, { ...options, counts }),
    );
  }
  const whole = codeLength(first, second as CodingOptions);
  return spread(whole.n).map((n) => (n < whole.n ? codeLength(first.subarray(0, n), second as CodingOptions) : whole));
}
