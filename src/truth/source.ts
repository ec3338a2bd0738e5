// The law that generates the data, compiled together with the model that is fitted to it.

import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { componentsOf, type Law, logDensityAnywhere } from "../model/distributions/law.js";
import { hasOneDensity } from "../model/distributions/mix.js";
import { variableOn } from "../model/distributions/normalised.js";
import { sum } from "../model/graph/algebra.js";
import { differentiator } from "../model/graph/derivative.js";
import {
  column,
  dependenceOn,
  dependenceOnAny,
  hasRow,
  input,
  is,
  type Node,
  nodesOf,
  Op,
  same,
} from "../model/graph/node.js";
import { withChoicesOutside } from "../model/graph/steps.js";
import { substitution } from "../model/graph/substitute.js";
import { jointLawOf } from "../model/joint-law.js";
import { standaloneLaw } from "../model/standalone.js";
import type { Structure } from "../model/structure.js";
import { hullOf } from "../model/support.js";
import type { Columns } from "./rows/own-columns.js";
import type { Lag, Process } from "./rows/process.js";
import { isDiscrete, type RowLaw } from "./rows/row-law.js";

/**
 * The true law and the model's log-density as expressions in a variable `x` and in inputs. The first d inputs are the
 * true parameters, unless the model is misspecified, and the next d are the θ at which the model is taken. Where a row
 * is more than one plain number, `x` is the first of its columns, and the expressions read the others too.
 */
export interface Source {
  readonly structure: Structure;
  /** Of the observed columns, given the others. */
  readonly law: Law;
  /** The law of the whole row, unless that is one plain number. */
  readonly rows?: RowLaw;
  /** With `rows`, the law of a row given its lags. */
  readonly process?: Process;
  /** Whether a rule lists the truth's own values. */
  readonly isDiscrete: boolean;
  readonly x: Node;
  readonly at: readonly Node[];
  readonly fitted: Law;
  /** log p(x|at) */
  readonly logDensity: Node;
  /** The same for any x: −∞ outside the support. */
  readonly logDensityAnywhere: Node;
  /** Whether the log-density has a kink at an x that moves with θ. */
  readonly kinked: boolean;
  /** Whether it has a jump there, as at the end of a support. */
  readonly jumps: boolean;
  /** Rewrites an expression in `x` as one in a column of data. */
  onRows(f: Node): Node;
}

/** A source's inputs, for the true parameters `values`, or none if the model is misspecified. */
export const inputsAt = (values: readonly number[], at: readonly number[]): number[] => [
  ...at.map((_, k) => values[k] ?? 0),
  ...at,
];

/** The derivatives of a source's log-density by θ. Those of higher order are listed by rising i ≥ j ≥ k. */
export interface Derivatives {
  readonly score: readonly Node[];
  readonly hessian: readonly Node[];
  readonly third: readonly Node[];
}

/** Third derivatives grow in number as d³, and are used only up to this dimension. */
const THIRD_ORDER_DIMENSIONS = 5;

/** Says that the truth has no density with respect to any law of the model. */
export class NoDensity extends AsymbayesError {
  constructor(message: string) {
    super("CONDITION", message);
  }
}

function checkOverlap({ support: truth }: Law, { support: family }: Law): void {
  const [[lower, upper], [least, most]] = [hullOf(truth), hullOf(family)];
  const outruns = (lower === -Infinity && !is(family.lower, lower)) || (upper === Infinity && !is(family.upper, upper));
  const kind = (discrete: boolean): string => (discrete ? "discrete" : "continuous");
  if (truth.discrete !== family.discrete) {
    const cause = `the truth is ${kind(truth.discrete)} and the model ${kind(family.discrete)}`;
    throw new NoDensity(`The divergence is infinite at every θ: ${cause}.`);
  }
  if (
    lower < least ||
    upper > most ||
    outruns ||
    (!family.values && truth.values?.some((value) => !Number.isInteger(value)))
  ) {
    throw new NoDensity("The divergence is infinite at every θ: the truth gives values that the model cannot.");
  }
}

export function movingBreaksOf(logDensity: Node, hasData: (x: Node) => boolean, at: readonly Node[]) {
  const onTheta = dependenceOnAny(at);
  const moves = (...tests: Node[]): boolean => tests.some(hasData) && tests.some(onTheta);
  const nodes = nodesOf([logDensity]);
  return {
    kinked: nodes.some(({ op, args }) => [Op.Abs, Op.Max, Op.Min].includes(op as Op) && moves(...args)),
    jumps: nodes.some(({ op, args }) => op === Op.Select && moves(args[0])),
  };
}

export function sourceOf(structure: Structure, misspecified?: Law): Source {
  const { parameters } = structure;
  const law = misspecified ?? structure.likelihoodAt(parameters.map((_, k) => input(k)));
  const at = parameters.map((_, k) => input(parameters.length + k));
  const fitted = structure.likelihoodAt(at);
  const x = variableOn(law.support);
  const anywhere = logDensityAnywhere(fitted, x);
  return {
    structure,
    law,
    x,
    at,
    fitted,
    isDiscrete: law.support.discrete,
    logDensity: fitted.logDensity(x),
    logDensityAnywhere: anywhere,
    ...movingBreaksOf(anywhere, dependenceOn(x), at),
    onRows: substitution(new Map([[x, column(0)]])),
  };
}

/** Refuses a true law that has mass where the model's has no density. */
function checkColumn(truth: Law, fitted: Law): void {
  // Ends that are columns have no range to compare. Where they differ, the rule for the truth finds it out.
  const ends = [truth, fitted].flatMap(({ support }) => [support.lower, support.upper]);
  if (truth.censored && fitted.censored && !truth.support.discrete)
    checkOverlap(truth.censored.whole, fitted.censored.whole);
  else if (!ends.some(hasRow) || truth.support.discrete !== fitted.support.discrete) checkOverlap(truth, fitted);
  const endsOf = (law: Law): Node[] =>
    componentsOf(law).flatMap(({ law: { censored } }) => (censored ? [censored.ends.lower, censored.ends.upper] : []));
  const atoms = truth.support.discrete ? [] : endsOf(truth).filter(({ value }) => Math.abs(value) < Infinity);
  if (hasOneDensity(truth) && atoms.every((atom) => endsOf(fitted).some((end) => same(end, atom)))) return;
  const advice = "The model must be censored at the same ends";
  throw new NoDensity(`A truth with discrete and continuous parts has no density. ${advice}.`);
}

export function sourceOnRows(structure: Structure, own: Columns, process: Process, rows: RowLaw): Source {
  const { parameters, leaves } = own;
  const [x] = leaves;
  const at = parameters.map((_, k) => input(parameters.length + k));
  const columns = own.observedAt(at);
  for (const { leaf, law } of process.observed)
    checkColumn(law, columns.find((each) => each.leaf === leaf)?.law as Law);
  const fitted = jointLawOf(columns);
  const anywhere = sum(columns.map(({ leaf, law }) => logDensityAnywhere(law, leaf)));
  return {
    structure,
    law: jointLawOf(process.observed),
    rows,
    process,
    isDiscrete: isDiscrete(rows),
    x,
    at,
    fitted,
    logDensity: withChoicesOutside(fitted.logDensity(x)),
    logDensityAnywhere: anywhere,
    ...movingBreaksOf(anywhere, hasRow, at),
    onRows: (f) => f,
  };
}

/** The lags of a source's rows. Without any, the rows are independent. */
export const lagsOf = ({ process }: Source): readonly Lag[] => process?.lags ?? [];

export const sourceInFamily = cached((structure: Structure) => sourceOf(structure));

const lastMisspecified = new WeakMap<Structure, { text: string; source: Source }>();

/** Only the last truth's compilation is kept, so that a loop over truths does not fill the memory. */
export function misspecifiedSource(structure: Structure, text: string): Source {
  const last = lastMisspecified.get(structure);
  if (last?.text === text) return last.source;
  const law = standaloneLaw(text);
  if (!hasOneDensity(law) || law.measure !== undefined)
    throw new NoDensity("A truth with discrete and continuous parts has no density.");
  checkOverlap(law, structure.likelihood);
  const source = sourceOf(structure, law);
  lastMisspecified.set(structure, { text, source });
  return source;
}

export const derivativesOf = cached(({ at, logDensity, kinked, jumps }: Source): Derivatives => {
  const by = at.map(differentiator);
  const score = by.map((d) => d(logDensity));
  const pairs = score.flatMap((slope, i) => by.slice(0, i + 1).map((d, j) => ({ j, entry: d(slope) })));
  const wantsThird = at.length <= THIRD_ORDER_DIMENSIONS && !kinked && !jumps;
  return {
    score,
    hessian: pairs.map(({ entry }) => entry),
    third: wantsThird ? pairs.flatMap(({ j, entry }) => by.slice(0, j + 1).map((d) => d(entry))) : [],
  };
});
