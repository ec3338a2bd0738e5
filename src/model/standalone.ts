import type { Context } from "./distributions/family.js";
import type { Law } from "./distributions/law.js";
import { lawOf } from "./distributions/registry.js";
import { CONSTANTS } from "./notation/expression.js";
import { parseDistribution } from "./notation/parser.js";
import { modelError, namesIn, type Syntax } from "./notation/syntax.js";

/** The law of a distribution that is no part of a model, and must be one that values can be drawn from. */
export function lawOutsideModel(syntax: Syntax, statement: Omit<Context, "lawOf" | "likelihoodAt">): Law {
  const law = lawOf(syntax, {
    ...statement,
    likelihoodAt({ place }) {
      throw modelError(place, "jeffreys is a prior, and needs a model.");
    },
  });
  const cause = law.isImproper ? `${law.family} is improper, so it can only be a prior` : law.lacksLaw;
  if (cause) throw modelError(syntax.place, `${cause}.`);
  return law;
}

/** Reads a distribution with no parameters, such as "gamma(2.5, 1)". In a `density`, its one name is the variable. */
export function standaloneLaw(text: string): Law {
  const syntax = parseDistribution(text);
  return lawOutsideModel(syntax, {
    variable: namesIn(syntax).find(({ name }) => !CONSTANTS.has(name))?.name ?? "x",
    scope({ name, place }) {
      throw modelError(place, `This distribution stands alone, so it needs a number in the place of ${name}.`);
    },
  });
}
