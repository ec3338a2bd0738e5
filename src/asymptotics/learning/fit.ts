// Reads λ and the multiplicity m off the slopes of −log Z in L = log n, which are λ − (m − 1)/(L + c) but for terms that
// fade like powers of n. Neither c nor those terms are known, so they are averaged over, and each m gets a probability.
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { exp, log } from "../../kernel/math.js";
import type { Annealed } from "../../kernel/results.js";
import { symmetric } from "../../truth/information.js";
import { dot, times } from "../../truth/vectors.js";

export interface Fit {
  readonly lambda: number;
  /** The standard deviation of λ, given the multiplicity. */
  readonly deviation: number;
  readonly multiplicity: number;
  /** The probability that it is another. */
  readonly doubt: number;
  /** Whether the slopes have this form at all. */
  readonly holds: boolean;
}

const BINS = 7;
/** The offsets c, with their prior probabilities. */
const OFFSETS = [-2, 1, 3, 5, 7, 9, 11, 14, 17, 21, 26, 32].map((c) => ({ c, weight: c > 0 && c < 15 ? 1 : 0.3 }));
/** The rates at which other terms fade, which are the gaps to the next λ. A term starts at about its rate. */
const FADING = [1 / 3, 1 / 6, 1 / 12, 1 / 20];
/** Gaps so small that the two λ look like one with a higher multiplicity, and the prior odds of each. */
const [NEAR_TIES, NEAR_TIE] = [[0.01, 0.02, 0.035], 0.015];
/** Multiples of those terms, with their prior probabilities. */
const STRENGTHS = [
  [0.05, 0.5],
  [0.3, 0.4],
  [1.5, 0.15],
  [5, 0.03],
];

/** λ is a fraction unless a prior has odd powers. These are the denominators that count as simple, and the share of such λ. */
const [MOST_DENOMINATOR, SIMPLE] = [12, 0.7];

const isReduced = (p: number, q: number): boolean => (p === 0 ? q === 1 : isReduced(q % Math.abs(p), Math.abs(p)));

/** The prior density of λ, blurred by an estimate's variance. A fraction has a mass in proportion to 1/q². */
function plausibilityOf(lambda: number, variance: number): number {
  let density = 0;
  for (let q = 1; q <= MOST_DENOMINATOR; q++) {
    const p = Math.round(q * lambda);
    if (isReduced(p, q)) density += exp(-((lambda - p / q) ** 2) / (2 * variance)) / (2.2 * q * q);
  }
  return 1 - SIMPLE + (SIMPLE * density) / Math.sqrt(2 * Math.PI * variance);
}

const meanOf = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0) / values.length;

/** The depth that most of the runs have reached. */
const depthOf = (runs: readonly Annealed[]): number =>
  runs.map(({ depths }) => depths.at(-1) ?? 0).sort((a, b) => a - b)[Math.floor(0.35 * runs.length)];

/** Mean slopes in bins from `from` on, the depths in each bin, and the covariance that the scatter of the runs gives. */
function binned(all: readonly Annealed[], from: number, to: number) {
  const edges = Array.from({ length: BINS + 1 }, (_, k) => from + (to - from) * (k / BINS) * (0.5 + (0.5 * k) / BINS));
  const within = ({ depths, slopes }: Annealed, k: number) =>
    [...depths.keys()]
      .filter((i) => depths[i] >= edges[k] && depths[i] < edges[k + 1])
      .map((i) => [depths[i], slopes[i]]);
  const bins = [...Array(BINS).keys()];
  const runs = all.map((run) => bins.map((k) => within(run, k))).filter((run) => run.every(({ length }) => length > 0));
  const table = runs.map((run) => run.map((points) => meanOf(points.map(([, slope]) => slope))));
  const slopes = bins.map((k) => meanOf(table.map((row) => row[k])));
  const depths = bins.map((k) => runs.flatMap((run) => run[k].map(([depth]) => depth)));
  const counts = depths.map(({ length }) => length / runs.length);
  const total = counts.reduce((a, b) => a + b);
  const residuals = table.map((row) => row.map((slope, k) => slope - slopes[k]));
  const levels = residuals.map((row) => dot(row, counts) / total);
  const scatter = residuals.map(
    (row, r) =>
      dot(
        row.map((each) => (each - levels[r]) ** 2),
        counts,
      ) /
      (BINS - 1),
  );
  const [ofPoint, ofRun] = [scatter, levels.map((level) => level * level)].map(
    (each) => meanOf(each) / (runs.length - 1),
  );
  // Few runs underrate their scatter, and neighbouring bins are not quite independent.
  const caution = 1.2 + 4 / runs.length;
  const shared = Math.max(0, ofRun - ofPoint / total);
  return {
    slopes,
    depths,
    covariance: (j: number, k: number) => caution * (shared + (j === k ? ofPoint / counts[k] + 1e-10 : 0)),
  };
}

function fitFrom(runs: readonly Annealed[], from: number, to: number, dimension: number): Fit | undefined {
  // Only a prior with a logarithm in it gives a multiplicity above the dimension.
  const most = dimension + 1;
  const { slopes, depths, covariance } = binned(runs, from, to);
  if (!slopes.every(Number.isFinite) || !Number.isFinite(covariance(0, 0))) return undefined;
  const shapeOf = (f: (depth: number) => number): number[] => depths.map((each) => meanOf(each.map(f)));
  const fading = FADING.map((rate) => shapeOf((depth) => rate * Math.exp(-rate * (depth + 8))));
  const forms = OFFSETS.flatMap(({ c, weight }) => {
    const ofTie = shapeOf((depth) => 1 / (depth + c));
    const ofGaps = NEAR_TIES.map((gap) => shapeOf((depth) => gap / Math.expm1(gap * (depth + c))));
    return Array.from({ length: most }, (_, logs) => {
      const logPrior = log(weight) - 0.7 * logs - (logs === dimension ? 3 : 0);
      const shape = ofTie.map((each) => logs * each);
      const nearly = (logs + 1 < dimension ? ofGaps : []).map((more) => shape.map((each, k) => each + more[k]));
      return [shape, ...nearly].map((each, j) => ({
        multiplicity: logs + 1,
        shape: each,
        logPrior: logPrior + (j > 0 ? log(NEAR_TIE) : 0),
      }));
    }).flat();
  });
  const candidates = STRENGTHS.flatMap(([strength, probability]) => {
    const faded = (j: number, k: number): number => fading.reduce((sum, shape) => sum + shape[j] * shape[k], 0);
    const factor = new CholeskyDecomposition(
      symmetric(BINS, (j, k) => covariance(j, k) + strength * strength * faded(j, k)),
    );
    const inverse = factor.solve(Matrix.eye(BINS)).to2DArray();
    const weights = inverse.map((row) => row.reduce((a, b) => a + b));
    const precision = weights.reduce((a, b) => a + b);
    const logScale = factor.lowerTriangularMatrix.diag().reduce((sum, entry) => sum + log(entry), 0.5 * log(precision));
    return forms.map(({ multiplicity, shape, logPrior }) => {
      const levelled = slopes.map((slope, k) => slope + shape[k]);
      const lambda = dot(weights, levelled) / precision;
      const residuals = levelled.map((each) => each - lambda);
      const chiSquare = dot(residuals, times(inverse, residuals));
      const logWeight = logPrior + log(probability) - logScale - chiSquare / 2;
      return { multiplicity, lambda, variance: 1 / precision, chiSquare, logWeight };
    });
  });
  const top = Math.max(...candidates.map(({ logWeight }) => logWeight));
  const sumOver = (multiplicity: number, f: (each: (typeof candidates)[0]) => number): number =>
    candidates.reduce(
      (sum, each) => sum + (multiplicity === each.multiplicity ? exp(each.logWeight - top) * f(each) : 0),
      0,
    );
  // Simple fractions help to choose the multiplicity, but do not draw the estimate toward them.
  const odds = Array.from({ length: most }, (_, logs) =>
    sumOver(logs + 1, (each) => plausibilityOf(each.lambda, each.variance)),
  );
  const multiplicity = odds.indexOf(Math.max(...odds)) + 1;
  const mass = sumOver(multiplicity, () => 1);
  const lambda = sumOver(multiplicity, (each) => each.lambda) / mass;
  return {
    lambda,
    deviation: Math.sqrt(sumOver(multiplicity, (each) => each.variance + (each.lambda - lambda) ** 2) / mass),
    multiplicity,
    doubt: 1 - odds[multiplicity - 1] / odds.reduce((a, b) => a + b),
    holds: sumOver(multiplicity, (each) => each.chiSquare) / mass < 3 * BINS,
  };
}

/** The fit on the longest of some last stretches on which it holds. */
export function fitOf(runs: readonly Annealed[], dimension: number): Fit | undefined {
  const depth = depthOf(runs);
  const fits = [0.18, 0.33, 0.5].flatMap((share) => fitFrom(runs, Math.max(8, share * depth), depth, dimension) ?? []);
  return fits.find(({ holds }) => holds) ?? fits.at(-1);
}
