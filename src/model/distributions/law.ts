import { abs, max, neg, select, sub } from "../graph/algebra.js";
import { is, type Node, node } from "../graph/node.js";
import { isNonNegative } from "../graph/range.js";
import { simplified } from "../graph/terms.js";
import type { Support } from "../support.js";
import { margins } from "../support.js";

/** log P(X ≤ x) and log P(X > x) */
export type LogTails = [below: Node, above: Node];

/** A distribution with its arguments filled in. */
export interface Law {
  /** Its name in the notation. */
  readonly family: string;
  readonly args: readonly Node[];
  /** Where the law has no `args` of its own: the expressions in the parameters and covariates that it is made from. */
  readonly predictors?: readonly Node[];
  /** The log-density as the user has written it out, if that is how the law is given. */
  readonly shape?: Node;
  readonly support: Support;
  /** Expressions that are not negative where the arguments are in range. */
  readonly requirements: readonly Node[];
  /** The log-density, for x within the support's ends. */
  logDensity(x: Node): Node;
  /** A new random value in every row. */
  draw(): Node;
  /** For x in the support, where they have a formula. */
  logTails?(x: Node): LogTails;
  /** An expression that is not negative where x is in the support, if the support has gaps. */
  admits?(x: Node): Node;
  /** Whether it has no finite mass, as a flat prior. */
  readonly isImproper?: boolean;
  /** Where its values are no plain density or probability, as under censoring: what they are, or "" if that is unknown. */
  readonly measure?: string;
  /** Under `censor`: the law before it, and the ends that its values are moved to. */
  readonly censored?: { readonly whole: Law; readonly ends: Support };
  /** Why it does not say how data arises, if it does not. */
  readonly lacksLaw?: string;
  /** A mixture's parts, none of which is a mixture. */
  readonly components?: readonly Component[];
}

export interface Component {
  readonly logWeight: Node;
  readonly law: Law;
}

export function componentsOf(law: Law): readonly Component[] {
  return law.components ?? [{ logWeight: node(0), law }];
}

export const predictorsOf = (law: Law): readonly Node[] =>
  componentsOf(law).flatMap((part) => part.law.predictors ?? part.law.args);

/** 0 where x is one of the values, and negative elsewhere. */
export function closeness(x: Node, values: readonly number[]): Node {
  if (values.length === 1) return neg(abs(sub(x, values[0])));
  const half = values.length >> 1;
  return max(closeness(x, values.slice(0, half)), closeness(x, values.slice(half)));
}

/** The log-density for any x: −∞ outside the support. */
export function logDensityAnywhere(law: Law, x: Node): Node {
  const inside = law.admits ? select(law.admits(x), law.logDensity(x), -Infinity) : law.logDensity(x);
  const { lower, upper, open } = law.support;
  const within = (margin: Node, strictly: boolean, value: Node): Node =>
    strictly ? select(neg(margin), -Infinity, value) : select(margin, value, -Infinity);
  const aboveLower = is(lower, -Infinity) ? inside : within(sub(x, lower), open[0], inside);
  return is(upper, Infinity) ? aboveLower : within(sub(upper, x), open[1], aboveLower);
}

/** The log-density for x within the support's ends: −∞ in its gaps. */
export const withGaps = (law: Law, x: Node): Node => (law.admits ? logDensityAnywhere(law, x) : law.logDensity(x));

/** Whether some values have a probability of their own. */
export const hasAtoms = (law: Law): boolean => componentsOf(law).some((part) => part.law.support.discrete);

/** The same law with all its expressions rewritten. */
export function mapped(law: Law, rewrite: (x: Node) => Node): Law {
  const { args, predictors, support, requirements, admits, censored, components } = law;
  const moved = (ends: Support): Support => ({ ...ends, lower: rewrite(ends.lower), upper: rewrite(ends.upper) });
  return {
    family: law.family,
    args: args.map(rewrite),
    predictors: predictors?.map(rewrite),
    support: moved(support),
    requirements: requirements.map(rewrite),
    logDensity: (x) => rewrite(law.logDensity(x)),
    draw: () => rewrite(law.draw()),
    admits: admits && ((x) => rewrite(admits(x))),
    isImproper: law.isImproper,
    censored: censored && { whole: mapped(censored.whole, rewrite), ends: moved(censored.ends) },
    components: components?.map((part) => ({ logWeight: rewrite(part.logWeight), law: mapped(part.law, rewrite) })),
  };
}

/** What must not be negative for x to have a density under a law. */
export function constraintsOf(law: Law, x: Node): Node[] {
  const all = [...law.requirements, ...margins(law.support, x), ...(law.admits ? [law.admits(x)] : [])];
  return all.map(simplified).filter((constraint) => !isNonNegative(constraint));
}

/** The families on the whole line whose last two arguments are a location and a scale. */
export const LOCATION_SCALE: readonly string[] = ["normal", "student_t", "cauchy", "logistic", "laplace", "gumbel"];

/** With `lognormal`, whose location and scale are those of the log. */
export const LOCATION_SCALE_OR_LOG: readonly string[] = [...LOCATION_SCALE, "lognormal"];

export const locationAndScaleOf = ({ family, args }: Law): readonly Node[] | undefined =>
  LOCATION_SCALE.includes(family) ? args.slice(-2) : undefined;
