// The chances at one n, for a test with one statistic: the mass of two intervals, averaged over the design's priors.
import { Edge } from "../../../../assembly/trial/edge.js";
import type { Bounded } from "../../../bounded.js";
import { cached } from "../../../cached.js";
import { Integral } from "../../../inference/integral.js";
import { exp as exponential } from "../../../kernel/math.js";
import { NO_POINTS } from "../../../kernel/memory.js";
import { flat } from "../../../model/distributions/flat.js";
import { logGammaTerm } from "../../../model/distributions/forms.js";
import type { LogTails } from "../../../model/distributions/law.js";
import { add, div, exp, expm1, log, logNormalCdf, mul, neg, sqrt, sub, sum } from "../../../model/graph/algebra.js";
import { coordinate, input, type Node, node } from "../../../model/graph/node.js";
import { structureOf } from "../../../model/model.js";
import type { Structure } from "../../../model/structure.js";
import { EDGE_ERROR } from "./edges.js";
import { type Statistic, statisticOf, sumUnder } from "./statistic.js";
import { type Chances, exactly, type Study } from "./study.js";
import type { Sum } from "./sums.js";

const TOLERANCE = 1e-6;

/** The tails of the statistic given the parameters of a structure, for the n in input 1. */
interface Conditional {
  readonly structure: Structure;
  tailsAt(value: Node): LogTails;
  /** The log-density of any parameter that has been added with a flat prior. */
  readonly logWeight: Node;
}

/** Student's t is (Z + λ)/s, so it is normal given s. The added parameter is log s in its standard deviations. */
function givenSpread(design: Structure, { term }: Statistic): Conditional {
  const n = input(1, [2, Infinity]);
  const [mean, sigma] = design.likelihood.args;
  const leaf = coordinate(design.parameters.length);
  const shape = mul(0.5, sub(n, 1));
  const logVariance = div(leaf, sqrt(shape));
  return {
    structure: { ...design, parameters: [...design.parameters, { name: "spread", leaf, prior: flat.of({}) }] },
    tailsAt(t) {
      const z = sub(mul(t, exp(mul(0.5, logVariance))), mul(sqrt(n), div(term(mean), sigma)));
      return [logNormalCdf(z), logNormalCdf(neg(z))];
    },
    logWeight: sub(logGammaTerm(shape, mul(shape, exp(logVariance))), mul(0.5, log(shape))),
  };
}

function conditionalOf({ composite, design }: Study): Conditional {
  const statistic = statisticOf(composite) as Statistic;
  if (statistic.kind === "t") return givenSpread(structureOf(design), statistic);
  const { law } = sumUnder(composite.model, design) as Sum;
  return { structure: structureOf(design), tailsAt: (z) => law.logTails?.(z) as LogTails, logWeight: node(0) };
}

/** F(b) − F(a) is F(b)S(a) − F(a)S(b), which keeps its digits in both tails. */
function logBetween([belowA, aboveA]: LogTails, [belowB, aboveB]: LogTails): Node {
  const most = add(belowB, aboveA);
  return add(most, log(neg(expm1(sub(add(belowA, aboveB), most)))));
}

/** Its inputs are n and the two ends. */
const massIntegral = cached((study: Study, hasLower: boolean, hasUpper: boolean) => {
  const { structure, tailsAt, logWeight } = conditionalOf(study);
  return new Integral(structure, (inputs) => {
    const [, lower, upper] = [0, 1, 2].map(() => inputs.add());
    const logMass =
      hasLower && hasUpper
        ? logBetween(tailsAt(lower), tailsAt(upper))
        : hasLower
          ? tailsAt(lower)[1]
          : tailsAt(upper)[0];
    return {
      terms: (joint) => ({
        once: sum([joint.logPrior, joint.logJacobian, joint.inCoordinates(add(logMass, logWeight))]),
      }),
    };
  });
});

function massOf(study: Study, n: number, [lower, upper]: Float64Array): Bounded {
  const [hasLower, hasUpper] = [lower > -Infinity, upper < Infinity];
  if (!(lower < upper) || !(hasLower || hasUpper)) return { value: Number(lower < upper), error: 0 };
  const values = [n, hasLower ? lower : 0, hasUpper ? upper : 0];
  // As a part of a whole of 1, a negligible mass needs no digits of its own.
  const goal = { tolerance: TOLERANCE, logWhole: 0 };
  const { logValue, error } = massIntegral(study, hasLower, hasUpper).evaluate(
    { n: 0, points: NO_POINTS },
    values,
    goal,
  );
  const value = Math.min(1, exponential(logValue));
  return { value, error: value * error };
}

/** It throws `CONVERGENCE` where an integral does not settle. */
export function chancesAtOneLook(study: Study, { kind }: Statistic, n: number, edges: Float64Array): Chances {
  const ends = kind === "count" ? edges.map((edge) => (edge < 0 ? -Infinity : Math.floor(edge))) : edges;
  const [short, forNull] = [Edge.ModelBelow, Edge.NullFrom].map((k) => massOf(study, n, ends.subarray(k, k + 2)));
  const ofEdges = kind === "count" && n < 1e6 ? 0 : EDGE_ERROR;
  return exactly(
    Float64Array.of(1 - short.value),
    Float64Array.of(forNull.value),
    short.error + forNull.error + ofEdges + 1e-12,
  );
}
