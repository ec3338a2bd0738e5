// Jeffreys' prior ∝ √det I on a box. Each name of a vector has its law given the earlier ones, with the later ones
// integrated out. Those integrals cancel in the product of the laws, which leaves √det I over its total.
import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { integrate } from "../../kernel/integral.js";
import { NO_POINTS } from "../../kernel/memory.js";
import { LIMITS } from "../../limits.js";
import { add, sub, sum } from "../graph/algebra.js";
import { dependenceOnAny, isConstant, type Node, node } from "../graph/node.js";
import { substitution } from "../graph/substitute.js";
import { type Call, modelError, type Syntax } from "../notation/syntax.js";
import { hullOf } from "../support.js";
import { interpolantOf } from "../target/chebyshev.js";
import { openEndOf } from "../target/ends.js";
import { integrateOut } from "../target/expectation.js";
import { featuresOf } from "../target/features.js";
import { fisherOf } from "../target/fisher.js";
import { compileTarget } from "../target/target.js";
import { type Transform, transformOf } from "../target/transform.js";
import type { Context, Family } from "./family.js";
import type { Law } from "./law.js";
import { normalised, rangeIn, variableOn } from "./normalised.js";

/** The error in the log of the total over several parameters. It is far below any tolerance that they can meet. */
const TOLERANCE = 1e-9;

type Range = Pick<Law, "support" | "requirements">;

interface Box {
  readonly ranges: readonly Range[];
  readonly theta: readonly Node[];
  /** The log of √det I with all but the first k parameters integrated out, for k from 0. One parameter has no total. */
  readonly marginals: readonly (Node | undefined)[];
}

function rangesIn(call: Call, context: Context): Range[] {
  const size = context.vector?.size ?? 1;
  const [lowers, uppers] = call.items.map((item): readonly Syntax[] => (item.kind === "list" ? item.items : [item]));
  if (lowers.length !== size || uppers.length !== size) {
    const form = "[a, b] ~ jeffreys([loA, loB], [hiA, hiB])";
    throw modelError(call.place, `jeffreys needs a lower and an upper end for each name, as in "${form}".`);
  }
  if (size > LIMITS.jeffreysDimension)
    throw new AsymbayesError("LIMIT", `jeffreys can be the prior of at most ${LIMITS.jeffreysDimension} parameters.`);
  return lowers.map((lower, k) => rangeIn({ ...call, items: [lower, uppers[k]] }, context));
}

function logTotalOf({ place }: Call, logDensity: Node, transforms: readonly Transform[]): Node {
  const target = compileTarget({ transforms, logDensity, features: featuresOf(logDensity, transforms) });
  const { logValue, error } = integrate({ target, inputs: [], points: NO_POINTS }, TOLERANCE);
  if (error <= 10 * TOLERANCE && Number.isFinite(logValue)) return node(logValue);
  throw modelError(
    place,
    "This jeffreys has no mass that can be found. The information may be singular; or narrow the box.",
  );
}

function boxOf(call: Call, context: Context): Box {
  const ranges = rangesIn(call, context);
  if (!ranges.every(({ support }) => isConstant(support.lower) && isConstant(support.upper)))
    throw modelError(call.place, "The ends of jeffreys must be numbers.");
  const theta = ranges.map(({ support }) => variableOn(support));
  const likelihood = context.likelihoodAt(call, theta);
  const { support } = likelihood;
  if ([support.lower, support.upper].some(dependenceOnAny(theta)))
    throw modelError(call.place, "Jeffreys' prior needs a likelihood whose support does not move with the parameter.");
  const x = variableOn(support);
  const transforms = ranges.map((range, k) => transformOf(range.support, k));
  const inCoordinates = substitution(new Map(theta.map((each, k) => [each, transforms[k].value])));
  const { logRoot } = fisherOf(x, support, inCoordinates(likelihood.logDensity(x)), transforms);
  if (
    openEndOf(
      logRoot,
      transforms,
      theta.map((_, k) => 0.37 - 0.61 * k),
    )?.level
  )
    throw modelError(call.place, "This jeffreys does not integrate, so it is improper. Give it a narrower range.");
  const logJacobian = sum(transforms.map((each) => each.logJacobian));
  const asWritten = substitution(
    new Map(transforms.map(({ coordinate, inverse }, k) => [coordinate, inverse(theta[k])])),
  );
  const exact = asWritten(sub(logRoot, logJacobian));
  if (theta.length === 1) return { ranges, theta, marginals: [undefined, exact] };
  // Every value of the information is an integral, and there are further integrals around it.
  const box = ranges.map((range) => hullOf(range.support));
  const quick = interpolantOf(exact, theta, box, TOLERANCE / 10);
  const marginals = [quick ?? exact];
  for (let k = theta.length - 1; k > 0; k--)
    marginals.unshift(integrateOut(theta[k], ranges[k].support, marginals[0]).logIntegral);
  const logTotal = logTotalOf(call, quick ? add(inCoordinates(quick), logJacobian) : logRoot, transforms);
  return { ranges, theta, marginals: [logTotal, ...marginals] };
}

/** The names of a statement share one box, so that their integrals are the same nodes. */
const shared = cached((_: Call): { box?: Box } => ({}));

export const jeffreys: Family = {
  name: "jeffreys",
  parameters: ["lo", "hi"],
  isVector: true,
  bind(call, context) {
    shared(call).box ??= boxOf(call, context);
    const { ranges, theta, marginals } = shared(call).box as Box;
    const earlier = context.vector?.earlier ?? [];
    const given = substitution(new Map(earlier.map((leaf, j) => [theta[j], leaf])));
    const k = earlier.length;
    const [logMass, shape] = marginals.slice(k).map((each) => each && given(each));
    return normalised(call, ranges[k], theta[k], shape as Node, logMass);
  },
};
