// Both errors of the test with no sampling, for one parameter and one sufficient statistic z. The ratio m/p₀ is a
// mixture of exponentials in z, and so convex: the test keeps the null on one interval of z.
import { type Statistic, statisticOf } from "../../asymptotics/exact/statistic.js";
import { type StatisticLaw, statisticLawOf } from "../../asymptotics/exact/summed.js";
import { cached } from "../../cached.js";
import { orNull } from "../../errors.js";
import { exp, log } from "../../kernel/math.js";
import { emit, ruleOf } from "../../kernel/programs.js";
import { variableOn } from "../../model/distributions/normalised.js";
import { mul } from "../../model/graph/algebra.js";
import { input } from "../../model/graph/node.js";
import { definitionOf } from "../../model/model.js";
import type { Structure } from "../../model/structure.js";
import { interval } from "../../model/support.js";
import { Rule } from "../../model/target/expectation.js";
import type { Hypothesis } from "./hypothesis.js";
import { pointOf } from "./limits.js";
import type { Errors, Probability } from "./simulated-errors.js";

/** Past this relative error the figures are left to the simulation. */
const COARSEST = 1e-3;
/** Of a rule. The rounding of a density at a huge n would keep a finer one from settling. */
const TOLERANCE = 1e-7;

/** Rules for z on an interval. Their inputs are θ₀, n, the θ that gives the data, the two ends, and a power of the density. */
const rulesFor = cached((structure: Structure) => {
  const [atNull, atTheta] = [0, 2].map((k) => structure.likelihoodAt([input(k)]).args);
  const statistic = statisticOf(structure.likelihood, atNull, input(1, [1, Infinity])) as Statistic;
  const discrete = statistic.most !== undefined;
  const [lower, upper] = [3, 4].map((k) => input(k, [discrete ? 0 : -Infinity, Infinity]));
  const support = { ...interval(lower, upper), discrete };
  const z = variableOn(support);
  const rule = new Rule(z, support, mul(input(5, [0, 1]), statistic.logDensity(z, atTheta)), []);
  return {
    places: rule.leaves.map(({ value }) => value),
    fine: rule.compileLaw([0], { tolerance: TOLERANCE }),
    coarse: rule.compileLaw([0], { tolerance: 2e-6, coarse: true }),
    nodes: rule.tabulator([z]),
  };
});

/** The log of an interval's mass, and the mean of a function of z within it. */
function within(structure: Structure, values: readonly number[], kind: "fine" | "coarse" = "fine") {
  const rules = rulesFor(structure);
  const inputs = rules.places.map((place) => values[place]);
  const { result: logMass, rule } = ruleOf(rules[kind], inputs);
  const meanOf = (f: (z: number) => number): number => {
    const [, nodes] = emit(rules.nodes, 2, { inputs, points: rule });
    const mass = rule.weights.reduce((a, b) => a + b, 0);
    return (
      rule.weights.reduce((sum, weight, j) => sum + (Math.abs(weight) > 1e-14 * mass ? weight * f(nodes[j]) : 0), 0) /
      mass
    );
  };
  return { logMass, meanOf };
}

/** On one side of `middle`: the last z at which the null is kept, and the z beyond which the null has no mass. */
function sideOf(law: StatisticLaw, middle: number, direction: number, keeps: (z: number) => boolean, floor: number) {
  const { sd, most } = law;
  const isCount = most !== undefined;
  const step = isCount ? Math.ceil(sd) : sd;
  const onRange = (z: number): number => (isCount ? Math.max(0, Math.min(most, z)) : z);
  let [edge, rejected, far] = [middle, NaN, middle];
  for (let reach = step; onRange(far + direction * step) !== far && law.logDensityAt(far) > floor; reach *= 2) {
    far = onRange(middle + direction * reach);
    if (!Number.isNaN(rejected)) continue;
    if (keeps(far)) edge = far;
    else rejected = far;
  }
  while (Math.abs(rejected - edge) > (isCount ? 1 : 1e-10 * sd)) {
    const half = edge + (isCount ? Math.trunc(0.5 * (rejected - edge)) : 0.5 * (rejected - edge));
    if (keeps(half)) edge = half;
    else rejected = half;
  }
  return { edge, tail: Number.isNaN(rejected) ? undefined : [rejected, far].sort((a, b) => a - b) };
}

function errorsOf(
  hypothesis: Hypothesis,
  structure: Structure,
  law: StatisticLaw,
  { n, alpha, t }: Level,
): Errors | undefined {
  const [theta] = hypothesis.theta;
  const isCount = law.most !== undefined;
  const middle = isCount ? Math.round(law.center) : law.center;
  if (!(law.sd > 0) || !(Math.abs(middle) + 100 * law.sd < 2 ** 53)) return undefined;
  let blur = 0;
  const logRatioAt = (z: number): number => {
    const { value, error } = law.logRatioAt(z, 1e-8);
    if (Math.abs(value - t) < 20) blur = Math.max(blur, error);
    return value;
  };
  const keeps = (z: number): boolean => logRatioAt(z) > t;
  if (!keeps(middle)) return undefined;

  const floor = law.logDensityAt(middle) + log(alpha) - 60;
  const sides = [-1, 1].map((direction) => sideOf(law, middle, direction, keeps, floor));
  const tails = sides.map(({ tail }) => (tail ? exp(within(structure, [theta, n, theta, ...tail, 1]).logMass) : 0));
  const point = pointOf(hypothesis.model);
  // Under m the kept values are about equally likely, so at a small level the rule needs a flatter law than the null.
  const power = point ? 1 : Math.min(1, -3 / log(alpha));
  const kept = (at: number, kind?: "coarse") =>
    within(structure, [theta, n, at, sides[0].edge, sides[1].edge, power], kind);
  const [logFine, logCoarse] = [undefined, "coarse" as const].map((kind) => {
    if (point) return kept(point[0], kind).logMass;
    const { logMass, meanOf } = kept(theta, kind);
    return logMass + log(meanOf((z) => exp(t - logRatioAt(z) + (1 - power) * law.logDensityAt(z)))) - t;
  });
  if (!isCount) for (const { edge, tail } of sides) if (tail) blur = Math.max(logRatioAt(edge) - t, blur);
  const typeI = tails[0] + tails[1];
  const rounding = TOLERANCE + 4 * blur + 8 * Number.EPSILON * Math.abs(t);
  // What the rules leave out has next to no mass under the null, and m/p₀ is below e^−t there.
  const error =
    rounding +
    Math.abs(logFine - logCoarse) +
    exp((point ? -46 : Math.max(-20 / power, log(alpha) - 46)) - t - logFine);
  if (!(error < COARSEST + rounding && typeI <= 1)) return undefined;
  const exactly = async (value: number, error: number, logUnit: number): Promise<Probability> => ({
    value,
    error,
    logUnit,
    onTarget: true,
    standardError: 0,
    replicates: 0,
  });
  return {
    method: "exact",
    typeI: () => exactly(typeI, rounding * typeI + 1e-20 * alpha, 0),
    typeII: () => exactly(1, error, logFine),
  };
}

interface Level {
  readonly n: number;
  readonly alpha: number;
  /** The critical value. */
  readonly t: number;
}

/** It is `undefined` where the model has no such statistic, and where the test rejects its most typical value. */
export function exactErrors(hypothesis: Hypothesis, level: Level): Errors | undefined {
  const { structure } = definitionOf(hypothesis.model);
  const law = structure && statisticLawOf(structure, hypothesis.theta, level.n);
  // An integral that cannot be had to this tolerance may still serve a simulation.
  return law && (orNull(() => errorsOf(hypothesis, structure, law, level), "CONVERGENCE") ?? undefined);
}
