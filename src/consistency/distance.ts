// The distance d_G of Clarke and Barron's Proposition 6.2, from a null law, on half-lines that end at its quantiles.

import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import type { ProgramWithInputs } from "../kernel/jobs.js";
import { evaluate } from "../kernel/programs.js";
import type { Law } from "../model/distributions/law.js";
import { withGaps } from "../model/distributions/law.js";
import { variableOn } from "../model/distributions/normalised.js";
import { select, sub } from "../model/graph/algebra.js";
import { column, input, type Node } from "../model/graph/node.js";
import { total } from "../model/graph/total.js";
import { compile } from "../model/program/compile.js";
import { Rule } from "../model/target/expectation.js";
import { plainTable } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { noRule } from "./divergence.js";

/** A law with the values of its inputs. */
export interface Distribution {
  readonly law: Law;
  readonly values: readonly number[];
}

export interface Metric {
  /** The upper ends of the half-lines, from the heaviest in the sum to the lightest. */
  readonly cuts: readonly number[];
  /** Their masses under the null. */
  readonly expected: readonly number[];
  /** The distance from the null of a law or sample that has these masses on the half-lines, out of `whole`. */
  distance(masses: ArrayLike<number>, whole: number): number;
}

/** ½, ¼, ¾, ⅛, … The sets after these 31 would weigh 2⁻³¹ together. */
const LEVELS = [2, 4, 8, 16, 32].flatMap((parts) => Array.from({ length: parts / 2 }, (_, i) => (2 * i + 1) / parts));

const isAtMost = (x: Node, cut: Node): Node => select(sub(cut, x), 1, 0);

/** The cut is the input after the law's own. */
const distributionProgram = cached((law: Law, inputs: number) => {
  const x = variableOn(law.support);
  const below = isAtMost(x, input(inputs));
  return compile([new Rule(x, law.support, withGaps(law, x), [below]).mean(below)]);
});

/** P(X ≤ cut) for each cut, to about 1e-11. */
export function massesOf({ law, values }: Distribution, cuts: readonly number[]): number[] {
  const masses = cuts.map((cut) => evaluate(distributionProgram(law, values.length), { inputs: [...values, cut] })[0]);
  if (!masses.every(Number.isFinite)) throw noRule();
  return masses;
}

/** Counts the observations on each half-line. */
export function counterOf({ cuts }: Metric): ProgramWithInputs {
  const count = input(cuts.length);
  return { program: compile(cuts.map((_, i) => total(isAtMost(column(0), input(i)), count))), inputs: [...cuts, 0] };
}

export function metricOf({ source, values }: Truth): Metric {
  const { columns, weights } = plainTable(source, values);
  const [x] = columns;
  const isDiscrete = source.law.support.discrete;
  let mass = 0;
  // A half-line that holds everything would tell nothing, so the last node is left out.
  const steps = [...x.keys()]
    .sort((a, b) => x[a] - x[b])
    .map((j) => {
      mass += weights[j];
      return { cut: x[j], level: isDiscrete ? mass : mass - weights[j] / 2 };
    })
    .slice(0, -1);
  if (steps.length === 0) {
    throw new AsymbayesError("CONDITION", "The null gives only one value, so any other value refutes it with no test.");
  }
  const cuts = LEVELS.map(
    (level) => steps.reduce((a, b) => (Math.abs(b.level - level) < Math.abs(a.level - level) ? b : a)).cut,
  );
  const expected = massesOf({ law: source.law, values }, cuts);
  return {
    cuts,
    expected,
    distance: (masses, whole) => expected.reduceRight((rest, p, i) => (rest + Math.abs(masses[i] / whole - p)) / 2, 0),
  };
}
