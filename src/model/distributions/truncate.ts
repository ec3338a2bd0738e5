import { add, floor, logAddExp, max, min, mul, neg, square, sub } from "../graph/algebra.js";
import { hasRow, is, isConstant, type Node, node, nodesOf, Op, same } from "../graph/node.js";
import { rangeOf } from "../graph/range.js";
import { difference } from "../graph/terms.js";
import { type Call, modelError } from "../notation/syntax.js";
import type { Support } from "../support.js";
import type { Family } from "./family.js";
import { logComplement } from "./forms.js";
import type { LogTails } from "./law.js";
import { type Law, predictorsOf } from "./law.js";
import { hasOneDensity } from "./mix.js";
import { endsOf, normalised, variableOn } from "./normalised.js";
import { logTailsOf } from "./tails.js";

function narrowed(whole: Support, ends: Support): Support {
  const [from, to] =
    whole.discrete && !whole.values ? [neg(floor(neg(ends.lower))), floor(ends.upper)] : [ends.lower, ends.upper];
  const [lower, upper] = [max(whole.lower, from), min(whole.upper, to)];
  const open = [whole.open[0] && same(lower, whole.lower), whole.open[1] && same(upper, whole.upper)] as const;
  const within = (value: number): boolean => value >= lower.value && value <= upper.value;
  return { ...whole, lower, upper, open, values: whole.values?.filter(within) };
}

/** The log of a law's mass between the ends of a support. */
function logMassWithin(law: Law, { lower, upper, discrete, values }: Support): Node | undefined {
  const { support: whole, logTails } = law;
  if (!logTails || values || (same(lower, whole.lower) && same(upper, whole.upper))) return undefined;
  const atLower = (): LogTails => (discrete ? logTailsOf(law, sub(lower, 1)) : logTails(lower));
  if (same(upper, whole.upper)) return atLower()[1];
  if (same(lower, whole.lower)) return logTails(upper)[0];
  const [[belowLower, aboveLower], [belowUpper, aboveUpper]] = [atLower(), logTails(upper)];
  // F(b) − F(a) = F(b)·S(a) − F(a)·S(b), and the second product is the smaller in either tail.
  const larger = add(belowUpper, aboveLower);
  return add(larger, logComplement(sub(add(belowLower, aboveUpper), larger)));
}

/** Whether a formula serves as well as one rule for all rows would, which has exact derivatives and no steps. */
const isPreferred = (logMass: Node): boolean =>
  hasRow(logMass) || nodesOf([logMass]).every(({ op }) => op !== Op.Call && op !== Op.Select);

/** Up to this many terms are quicker than a rule at each θ and row. */
const MOST_TERMS = 32;

/** A law's log mass for counts, where only the zero is cut off or few values are kept. */
function logMassOfCounts(whole: Law, { lower, upper, discrete, values }: Support): Node | undefined {
  if (!discrete || values || whole.admits || !is(whole.support.lower, 0) || !isConstant(lower)) return undefined;
  if (is(lower, 1) && same(upper, whole.support.upper)) return logComplement(whole.logDensity(node(0)));
  if (!isConstant(upper) || upper.value - lower.value >= MOST_TERMS) return undefined;
  const terms = Array.from({ length: upper.value - lower.value + 1 }, (_, k) =>
    whole.logDensity(node(lower.value + k)),
  );
  return terms.reduce(logAddExp, node(-Infinity));
}

/**
 * Where the log of the mass is past −1e30, rounding leaves nothing of the density's ratio to it, and false modes
 * appear. This penalty removes them, and is smaller than the rounding down to −1e20.
 */
const sunk = (logMass?: Node): Node | undefined => logMass && add(logMass, square(mul(1e-18, logMass)));

/** Checks that something is left between the ends, or requires it. */
function overlapOf({ place }: Call, { lower, upper }: Support): Node[] {
  if (rangeOf(lower)[0] > rangeOf(upper)[1]) {
    throw modelError(place, "The distribution has no mass between the ends of truncate.");
  }
  return rangeOf(lower)[1] <= rangeOf(upper)[0] ? [] : [difference(upper, lower)];
}

export const truncate: Family = {
  name: "truncate",
  parameters: ["A", "lo", "hi"],
  bind(call, context) {
    const whole = context.lawOf(call.items[0]);
    const support = narrowed(whole.support, endsOf(call, context));
    if (!hasOneDensity(whole))
      throw modelError(call.place, "Truncate the discrete and the continuous part each by itself.");
    if (support.values && !(isConstant(support.lower) && isConstant(support.upper) && support.values.length > 0)) {
      throw modelError(call.place, "A list of values must be truncated at numbers, and keep at least one value.");
    }
    if (whole.measure !== undefined) throw modelError(call.place, `Truncate the distribution within ${whole.family}.`);
    const y = variableOn(support);
    const byTails = logMassWithin(whole, support);
    const requirements = [...whole.requirements, ...overlapOf(call, support)];
    const law = normalised(
      call,
      { support, requirements },
      y,
      whole.logDensity(y),
      sunk(logMassOfCounts(whole, support) ?? (byTails && isPreferred(byTails) ? byTails : undefined)),
    );
    return { ...law, admits: whole.admits, predictors: predictorsOf(whole), shape: whole.shape };
  },
};
