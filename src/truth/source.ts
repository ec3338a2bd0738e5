// The law that generates the data, compiled together with the model that is fitted to it.

import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { type Law, logDensityAnywhere } from "../model/distributions/law.js";
import { hasOneDensity } from "../model/distributions/mix.js";
import { variableOn } from "../model/distributions/normalised.js";
import { differentiator } from "../model/graph/derivative.js";
import { column, dependenceOn, input, is, type Node, nodesOf, Op } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { standaloneLaw } from "../model/standalone.js";
import type { Structure } from "../model/structure.js";
import { hullOf } from "../model/support.js";

/**
 * The true law and the model's log-density as expressions in a variable `x` and in inputs. The first d inputs are the
 * true parameters, unless the model is misspecified, and the next d are the θ at which the model is taken.
 */
export interface Source {
  readonly structure: Structure;
  readonly law: Law;
  readonly x: Node;
  readonly at: readonly Node[];
  readonly fitted: Law;
  /** log p(x|at) */
  readonly logDensity: Node;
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

function checkOverlap({ support: truth }: Law, { support: family }: Law): void {
  const [[lower, upper], [least, most]] = [hullOf(truth), hullOf(family)];
  const outruns = (lower === -Infinity && !is(family.lower, lower)) || (upper === Infinity && !is(family.upper, upper));
  const kind = (discrete: boolean): string => (discrete ? "discrete" : "continuous");
  if (truth.discrete !== family.discrete) {
    const cause = `the truth is ${kind(truth.discrete)} and the model ${kind(family.discrete)}`;
    throw new AsymbayesError("CONDITION", `The divergence is infinite at every θ: ${cause}.`);
  }
  if (
    lower < least ||
    upper > most ||
    outruns ||
    (!family.values && truth.values?.some((value) => !Number.isInteger(value)))
  ) {
    throw new AsymbayesError(
      "CONDITION",
      "The divergence is infinite at every θ: the truth gives values that the model cannot.",
    );
  }
}

export function sourceOf(structure: Structure, misspecified?: Law): Source {
  const { parameters } = structure;
  const law = misspecified ?? structure.likelihoodAt(parameters.map((_, k) => input(k)));
  const at = parameters.map((_, k) => input(parameters.length + k));
  const fitted = structure.likelihoodAt(at);
  const x = variableOn(law.support);
  const onTheta = at.map(dependenceOn);
  const moves = (test: Node): boolean => dependenceOn(x)(test) && onTheta.some((depends) => depends(test));
  const nodes = nodesOf([logDensityAnywhere(fitted, x)]);
  return {
    structure,
    law,
    x,
    at,
    fitted,
    logDensity: fitted.logDensity(x),
    kinked: nodes.some(({ op, args }) => op === Op.Abs && moves(args[0])),
    jumps: nodes.some(({ op, args }) => op === Op.Select && moves(args[0])),
    onRows: substitution(new Map([[x, column(0)]])),
  };
}

export const sourceInFamily = cached((structure: Structure) => sourceOf(structure));

const lastMisspecified = new WeakMap<Structure, { text: string; source: Source }>();

/** Only the last truth's compilation is kept, so that a loop over truths does not fill the memory. */
export function misspecifiedSource(structure: Structure, text: string): Source {
  const last = lastMisspecified.get(structure);
  if (last?.text === text) return last.source;
  const law = standaloneLaw(text);
  if (!hasOneDensity(law) || law.measure !== undefined)
    throw new AsymbayesError("CONDITION", "A truth with discrete and continuous parts has no density.");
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
