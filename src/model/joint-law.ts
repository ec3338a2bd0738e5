import { constraintsOf, type Law, predictorsOf } from "./distributions/law.js";
import { sum } from "./graph/algebra.js";
import { substitution } from "./graph/substitute.js";
import type { Observed } from "./structure.js";

/** The joint law of the observed columns, as a function of the first. */
export function jointLawOf(observed: readonly Observed[]): Law {
  const first = observed.find(({ leaf }) => leaf.value === 0) as Observed;
  const others = observed.filter((each) => each !== first);
  if (others.length === 0) return first.law;
  const { support, requirements, admits, draw } = first.law;
  const logDensity = sum(observed.map(({ leaf, law }) => law.logDensity(leaf)));
  return {
    family: "the observed columns' laws",
    args: observed.flatMap(({ law }) => predictorsOf(law)),
    support,
    requirements: [...requirements, ...others.flatMap(({ leaf, law }) => constraintsOf(law, leaf))],
    logDensity: (x) => substitution(new Map([[first.leaf, x]]))(logDensity),
    admits,
    draw,
    measure: observed.find(({ law }) => law.measure !== undefined)?.law.measure,
    lacksLaw: observed.find(({ law }) => law.lacksLaw)?.law.lacksLaw,
  };
}
