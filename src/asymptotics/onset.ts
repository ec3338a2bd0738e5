// From which n can the expansion be trusted? The search comes down from a large n, so that a difference which
// crosses zero at a small one cannot pass for agreement.
import { AsymbayesError } from "../errors.js";
import { log } from "../kernel/math.js";
import type { Model } from "../model/model.js";
import { optional, positiveNumber, readOptions, wholeNumber } from "../options.js";
import { methodCheck, SIMULATION_CHECKS, type SimulationOptions } from "../simulation/options.js";
import { TRUTH_CHECKS, type TruthOptions } from "../truth/truth.js";
import { readExpandable } from "./expandable.js";
import { termsOf } from "./expansion.js";
import { type Redundancy, type RedundancyOptions, redundancy } from "./redundancy.js";

export interface ExpansionOnsetOptions extends SimulationOptions, Pick<RedundancyOptions, "method">, TruthOptions {
  /** How far the expansion may lie from D_n, in nats. */
  readonly gap: number;
  /** The largest n to check. Default 10⁹, or 10⁴ where observations must be drawn one by one. */
  readonly upTo?: number;
  /** The standard error to reach at the sizes that a coarser one does not decide. Default: `gap`/20. */
  readonly tolerance?: number;
}

export interface CheckedSize extends Pick<Redundancy, "n" | "standardError" | "error" | "method"> {
  /** D_n less the expansion. */
  readonly difference: number;
  /** Whether that is within the gap; "unknown" where three standard errors and `error` could make it either. */
  readonly within: boolean | "unknown";
}

export interface ExpansionOnset {
  /** From this n to `upTo`, every size that was checked is within the gap. */
  readonly n: number;
  /** The size just below this is outside it, so the least n lies from `atLeast` to `n`. With an exact D_n they are equal, rounding aside. */
  readonly atLeast: number;
  /** The largest n that was checked. */
  readonly upTo: number;
  /** The n at which the next term c/n is as large as the gap. Null where there is no such term. */
  readonly predicted: number | null;
  /** All that were checked, in rising order. */
  readonly sizes: CheckedSize[];
}

const CHECKS = {
  ...SIMULATION_CHECKS,
  ...TRUTH_CHECKS,
  gap: positiveNumber,
  upTo: optional(wholeNumber(1)),
  method: methodCheck,
};

/** Simulated sizes closer than this ratio are not told apart. */
const RESOLUTION = 1.15;
/** The spacing at which a local maximum of the difference is known to well under 1% of itself. */
const HUMP_RESOLUTION = 1.05;

/** The longest step down, and the n below which terms after c/n may be as large as it. */
const [STRIDE, LEAST_STRIDDEN] = [8, 64];

const marginOf = ({ standardError, error }: Omit<CheckedSize, "within">): number => 3 * standardError + error;

/** The size halfway between two in log n, unless they are as close as is worth while. */
function between(a?: CheckedSize, b?: CheckedSize, resolution?: number): number | undefined {
  if (!a || !b) return undefined;
  const isExact = a.method === "exact" && b.method === "exact";
  if (b.n <= Math.max(a.n + 1, a.n * (resolution ?? (isExact ? 1 : RESOLUTION)))) return undefined;
  return Math.min(b.n - 1, Math.max(a.n + 1, Math.round(Math.sqrt(a.n * b.n))));
}

/** A size beside a local maximum of the difference, where that could reach the gap unseen. */
function besideHump(sizes: readonly CheckedSize[], gap: number): number | undefined {
  for (let i = sizes.length - 2; i > 0; i--) {
    const [before, top, after] = sizes.slice(i - 1, i + 2).map(({ difference }) => Math.abs(difference));
    if (top < Math.max(before, after)) continue;
    // Where the difference is concave, it stays below the line that rises to its maximum from the other side.
    const skew = log(sizes[i + 1].n / sizes[i].n) / log(sizes[i].n / sizes[i - 1].n);
    const [right, left] = [(top - before) * skew, (top - after) / skew].map(
      (rise) => top + rise + marginOf(sizes[i]) > gap,
    );
    const next =
      (right && between(sizes[i], sizes[i + 1], HUMP_RESOLUTION)) ||
      (left && between(sizes[i - 1], sizes[i], HUMP_RESOLUTION));
    if (next) return next;
  }
  return undefined;
}

/** The next size on the way down. Where c/n has been right so far, and will stay well within the gap, the step is long. */
function below({ n, difference, ...rest }: CheckedSize, gap: number, coefficient: number | null): number {
  if (coefficient === null || Math.abs(difference - coefficient / n) > gap / 100 + marginOf({ n, difference, ...rest }))
    return Math.floor(n / 2);
  return Math.min(
    Math.floor(n / 2),
    Math.ceil(Math.max(n / STRIDE, (2 * Math.abs(coefficient)) / gap, LEAST_STRIDDEN)),
  );
}

function nextSize(sizes: readonly CheckedSize[], gap: number, coefficient: number | null): number | undefined {
  const outside = sizes.findLastIndex(({ within }) => within === false);
  const doubtful = sizes.findLastIndex(({ within }) => within !== true);
  if (outside < 0 && sizes[0].n > 1) return below(sizes[0], gap, coefficient);
  return (
    besideHump(sizes.slice(Math.max(0, doubtful)), gap) ??
    between(sizes[doubtful], sizes[doubtful + 1]) ??
    between(sizes[outside], sizes[outside + 1])
  );
}

function notReached(top: CheckedSize, gap: number): AsymbayesError {
  const [difference, margin] = [top.difference, marginOf(top)].map((x) => x.toPrecision(2));
  const found = `At n = ${top.n}, D_n less the expansion is ${difference} ± ${margin}`;
  const rest = top.within
    ? `which may be beyond the gap of ${gap}. Widen gap, lower tolerance or change upTo`
    : `which is beyond the gap of ${gap}. Raise upTo or widen gap`;
  return new AsymbayesError("CONVERGENCE", `${found}, ${rest}.`, { estimate: top.difference, error: marginOf(top) });
}

/**
 * The least n beyond which the expansion is within `gap` of D_n, as far as `upTo`. It throws `CONDITION` where
 * `expansion` does.
 *
 * @example (await expansionOnset(m, { truth: { p: 0.3 }, gap: 0.01 })).n
 */
export async function expansionOnset(model: Model, options: ExpansionOnsetOptions): Promise<ExpansionOnset> {
  const { gap, upTo: given, tolerance = gap / 20, ...settings } = readOptions(options, CHECKS);
  const truth = readExpandable(model, settings.truth, settings);
  const upTo = given ?? (truth.hasCounts() ? 1e9 : 1e4);

  async function check(n: number, accuracy = Math.max(tolerance, gap / 4)): Promise<CheckedSize> {
    // n times the divergence stands in both, and so does its error.
    const { divergence: _, ...terms } = termsOf(truth, n);
    const result = await redundancy(model, { ...settings, n, tolerance: accuracy } as RedundancyOptions);
    const difference = Object.values(terms).reduce((rest, term) => rest - term, result.excess);
    const { standardError, method } = result;
    const size = { n, difference, standardError, error: result.error - n * truth.divergenceError, method };
    const room = gap - Math.abs(difference);
    if (Math.abs(room) > marginOf(size)) return { ...size, within: room > 0 };
    const canRefine = method !== "exact" && accuracy > tolerance && settings.replicates === undefined;
    return canRefine ? check(n, Math.max(tolerance, accuracy / 3)) : { ...size, within: "unknown" };
  }

  const sizes = [await check(upTo)];
  if (sizes[0].within !== true) throw notReached(sizes[0], gap);
  const coefficient = truth.nextCoefficient();
  for (let n = nextSize(sizes, gap, coefficient); n !== undefined; n = nextSize(sizes, gap, coefficient)) {
    sizes.push(await check(n));
    sizes.sort((a, b) => a.n - b.n);
  }
  return {
    n: sizes[sizes.findLastIndex(({ within }) => within !== true) + 1].n,
    atLeast: (sizes.findLast(({ within }) => within === false)?.n ?? 0) + 1,
    upTo,
    predicted: coefficient === null ? null : Math.ceil(Math.abs(coefficient) / gap),
    sizes,
  };
}
