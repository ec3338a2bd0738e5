import { evaluate } from "../../kernel/programs.js";
import { add, sub } from "../graph/algebra.js";
import { coordinate, isLeaf, type Node, node, nodesOf } from "../graph/node.js";
import { substitution } from "../graph/substitute.js";
import { type Call, modelError } from "../notation/syntax.js";
import { compile } from "../program/compile.js";
import { hullOf, interval, type Support } from "../support.js";
import { logNormaliser, quantileOf } from "../target/expectation.js";
import { uniformDraw } from "./draws.js";
import { argumentOf, type Context, extended, orderOf } from "./family.js";
import type { Law } from "./law.js";
import { standardForm } from "./standard-form.js";

/** Reads the last two arguments of a call as the ends of an interval. */
export function endsOf(call: Call, { scope }: Context): Support {
  const [lower, upper] = call.items
    .slice(-2)
    .map((item) => argumentOf(item, scope, extended, `An end of ${call.name}`));
  return interval(lower.value, upper.value);
}

/** The same, for a continuous law that fills the interval. */
export function rangeIn(call: Call, context: Context): Pick<Law, "support" | "requirements"> {
  const support = endsOf(call, context);
  return { support, requirements: orderOf(call, support) };
}

/** A leaf that stands for a value within a support. */
export const variableOn = (support: Support): Node => coordinate(-1, hullOf(support));

/**
 * The law whose log-density in `y` is `shape` up to a constant, which is found by quadrature unless it is given.
 * A constant that is the same for all θ is worked out at once, so that an improper density is refused.
 */
export function normalised(
  call: Call,
  { support, requirements }: Pick<Law, "support" | "requirements">,
  y: Node,
  shape: Node,
  knownLogMass?: Node,
): Law {
  const form = knownLogMass ? undefined : standardForm(y, support, shape);
  let logMass = form ? logNormaliser(form.variable, form.support, form.shape) : (knownLogMass as Node);
  if (!nodesOf([logMass]).some(isLeaf)) {
    const [value] = evaluate(compile([logMass]));
    if (value === Infinity) {
      throw modelError(call.place, `This ${call.name} does not integrate, so it is improper. Give it a finite range.`);
    }
    if (!Number.isFinite(value)) {
      const advice = "so it is empty or improper. Check its formula and its range.";
      throw modelError(call.place, `This ${call.name} has no mass that is finite and above 0, ${advice}`);
    }
    logMass = node(value);
  }
  return {
    family: call.name,
    args: [],
    support,
    requirements,
    logDensity: (x) => sub(substitution(new Map([[y, x]]))(shape), add(logMass, form?.logFactor ?? 0)),
    draw: () => quantileOf(y, support, shape, uniformDraw()),
  };
}
