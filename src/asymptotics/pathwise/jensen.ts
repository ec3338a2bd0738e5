// Section V's bound (5.1), which needs no derivative of the likelihood: Jensen's inequality under the normal density
// about θ₀ with covariance (nJ)⁻¹, cut off at N_δ.
import { logChiSquareTail } from "../../inference/chi-square.js";
import { log, log1p } from "../../kernel/math.js";
import { priorAt } from "../../truth/prior.js";
import { sample } from "../../truth/sample.js";
import { type Neighbourhood, scattered } from "./neighbourhood.js";
import { averageOf } from "./sample-figures.js";

export interface JensenBound {
  /** A lower bound on log m/p_θ₀ that holds for every sample. */
  readonly lower: number;
  /** Of `lower`, whose integral is a mean over random θ. */
  readonly standardError: number;
  /** log c_n, between the bounds (5.3) with K = nδ². */
  readonly logNormaliser: {
    /** log c_n itself. */
    readonly value: number;
    /** The lower bound, which is −∞ until K exceeds d. */
    readonly lower: number;
    /** The upper bound. */
    readonly upper: number;
  };
}

const PAIRS = 256;

/** `logRatios` gives log p(xⁿ|θ)/p(xⁿ|θ₀) at each θ. It is left out where N_δ reaches beyond the prior. */
export function jensenBound(
  { truth, delta, whitening, thetaAt }: Neighbourhood,
  n: number,
  logRatios?: (thetas: number[][]) => Float64Array,
): JensenBound {
  const d = truth.theta.length;
  const K = n * delta * delta;
  const upper = 0.5 * (d * log((2 * Math.PI) / n) - whitening.logDeterminant);
  const value = upper + logChiSquareTail(d, K, "lower");
  const logNormaliser = { value, lower: K > d ? upper + log1p(-d / K) : -Infinity, upper };
  const trivial = { lower: -Infinity, standardError: 0, logNormaliser };
  if (!logRatios) return trivial;

  // Opposite points cancel the term in the score, which leaves little to vary.
  const shares = sample(`truncate(gamma(${d / 2}, ${K / 2}), 0, 1)`, { n: PAIRS, seed: 1 });
  const points = scattered(d, shares.map(Math.sqrt), 2);
  const thetas = points.flatMap((point) => [point, point.map((x) => -x)]).map(thetaAt);
  const logDensities = logRatios(thetas).map(
    (ratio, i) => ratio + priorAt(truth.source.structure, thetas[i]).logDensity,
  );
  if (!logDensities.every(Number.isFinite)) return trivial;
  const mean = averageOf(
    Array.from(shares, (share, i) => 0.5 * (logDensities[2 * i] + logDensities[2 * i + 1] + K * share)),
    0,
  );
  return { lower: value + mean.value, standardError: mean.standardError, logNormaliser };
}
