import { cached } from "../cached.js";
import { evidenceIntegral } from "../inference/evidence.js";
import { emit } from "../kernel/programs.js";
import { compile } from "../model/program/compile.js";
import { type Information, informationAt, whiten } from "./information.js";
import { expectedPoints, modesOf, populationOf } from "./population.js";
import { priorAt } from "./prior.js";
import { inputsAt, type Source } from "./source.js";
import { meanOver, plainTable, type Table } from "./table.js";
import { inverseOf, squareUnder, times } from "./vectors.js";

/** A θ at which the divergence from the truth has a local minimum within the prior's support. */
export interface Minimum {
  readonly theta: readonly number[];
  readonly information: Information;
  /** Whether the divergence is level there, and not stopped by an end of the support. */
  readonly stationary: boolean;
  /** A direction in which J vanishes at the minimum, which `theta` may only have neared. */
  readonly flat?: readonly number[];
}

/** So many observations that the prior moves a mode by next to nothing. */
const MANY = 1e8;
export const MOST_CANDIDATES = 128;
/** Toward a singular point each step halves J or more, however little it changes the law. */
const DRIFT = 0.1;

/**
 * Refines a minimum by Fisher scoring. The rule is made anew at each θ, so that a kink always lies between two of its
 * panels.
 */
function polish(source: Source, truth: readonly number[], start: readonly number[]): Minimum | undefined {
  const isInside = (theta: readonly number[]): boolean =>
    priorAt(source.structure, theta).standings.every((standing) => standing !== "zero" && standing !== "discrete");
  let theta = start;
  let best: Minimum | undefined;
  let logDeterminant = NaN;
  for (let round = 0; round < 20; round++) {
    const information = informationAt(source, truth, theta, false, round > 1 ? best?.information : undefined);
    if (!information || (best && information.divergence > best.information.divergence + 1e-10)) return best;
    const whitening = whiten(information.J);
    if ("flat" in whitening || source.jumps) return best ?? { theta, information, stationary: false };
    if (best?.stationary && Math.abs(whitening.logDeterminant - logDeterminant) > DRIFT) {
      const last = best.theta;
      return { theta, information, stationary: true, flat: theta.map((value, k) => value - last[k]) };
    }
    logDeterminant = whitening.logDeterminant;
    const step = times(inverseOf(whitening.matrix), information.meanScore);
    const next = theta.map((value, k) => value + step[k]);
    const length = Math.sqrt(squareUnder(whitening.matrix)(information.meanScore));
    const settled =
      length < (best ? 1e-10 : 1e-14) || step.every((size, k) => Math.abs(size) <= 4e-16 * Math.abs(theta[k]));
    best = { theta, information, stationary: settled || length < 1e-7 };
    if (settled || !isInside(next)) return best;
    theta = next;
  }
  return best;
}

/** The distance between two θ in the metric of the information at a table's θ. */
export function separation(table: Table, a: readonly number[], b: readonly number[]): number {
  const change = (j: number): number => table.score.reduce((sum, column, k) => sum + (a[k] - b[k]) * column[j], 0);
  return Math.sqrt(meanOver(table, (j) => change(j) * change(j)));
}

const logDensityProgram = cached(({ logDensityAnywhere, onRows }: Source) =>
  compile([], { emits: [onRows(logDensityAnywhere)] }),
);

/** The variance under the truth of log p(X|a)/p(X|b). It is 0 where the two give one law. */
export function logRatioVariance(source: Source, table: Table, a: readonly number[], b: readonly number[]): number {
  const points = expectedPoints(table, 1);
  const [atA, atB] = [a, b].map(
    (theta) =>
      emit(logDensityProgram(source), 1, { inputs: inputsAt([], theta.slice(0, source.at.length)), points })[0],
  );
  const mean = meanOver(table, (j) => atA[j] - atB[j]);
  return meanOver(table, (j) => (atA[j] - atB[j] - mean) * (atA[j] - atB[j] - mean));
}

/** A rule for rows on which a search is quick. */
const MOST_SEARCHED = 4096;

/** `table`, or a coarse rule where that has too many nodes to search on. */
export const searchTable = (source: Source, truth: readonly number[], table: Table): Table =>
  source.rows && table.weights.length > MOST_SEARCHED ? plainTable(source, truth, true) : table;

/**
 * The lowest minima of the divergence, lowest first. `table` is a rule for the truth. A minimum that cannot be told
 * from `known`, given the pull of the prior and the error of the rule, is left out.
 */
export function minimaOf(source: Source, truth: readonly number[], table: Table, known?: readonly number[]): Minimum[] {
  const searched = searchTable(source, truth, table);
  const candidates = evidenceIntegral(source.structure)
    .problems()
    .flatMap((problem) => {
      const population = populationOf(problem, searched, MANY);
      return modesOf(population).map(({ theta, logDensity }) => ({
        theta: theta.slice(0, source.at.length),
        level: (population.offset + logDensity) / MANY,
      }));
    })
    .sort((a, b) => b.level - a.level);
  const blur = source.kinked || source.jumps || searched !== table ? 0.05 : 1e-5;
  return candidates
    .filter(({ level }) => level > candidates[0].level - blur)
    .slice(0, MOST_CANDIDATES)
    .flatMap(({ theta }) =>
      known && separation(table, theta, known) < blur ? [] : (polish(source, truth, theta) ?? []),
    )
    .sort((a, b) => a.information.divergence - b.information.divergence);
}
