// The forecasts of a model: by a quadrature rule where θ is one number, and else by a sample.
import { AsymbayesError } from "../../errors.js";
import { log } from "../../kernel/math.js";
import { joined, type Points } from "../../kernel/memory.js";
import { LIMITS } from "../../limits.js";
import { type Model, structureOf } from "../../model/model.js";
import { expOfEach } from "../../model/program/each.js";
import type { Source } from "../../truth/source.js";
import type { Forecast, Market } from "./market.js";
import { mixtureOf, type OutcomeLaws, refined, startsOf, type WeightedThetas } from "./mixture.js";
import { nodesFor } from "./nodes.js";
import type { Payoffs } from "./payoff.js";
import { nodeSampler, PARTS } from "./sampled-nodes.js";

/** The laws of the returns at some nodes: as they are used, and by any coarser rule. */
export interface LawMaker {
  fine(nodes: WeightedThetas): OutcomeLaws;
  coarse?(nodes: WeightedThetas): OutcomeLaws;
  /** What a node costs in a period, in outcomes. */
  readonly cost: number;
}

/** Each kink of a likelihood is one in the posterior, and a rule cannot give them all an edge. */
const KINKED_TOLERANCE = 1e-3;

export function forecastsByRule(
  { structure, kinked }: Source,
  payoffs: Payoffs,
  laws: LawMaker,
): Market["forecastFor"] {
  const recordOf = mixtureOf(structure, payoffs);
  return (histories, wanted) => {
    const tolerance = kinked ? Math.max(wanted, KINKED_TOLERANCE) : wanted;
    function make(samples: readonly Points[]): Forecast {
      const { theta, logWeights, coarseLogWeights } = nodesFor(
        structure,
        samples.map(({ columns }) => columns[0]),
        0.1 * tolerance,
      );
      const thetas = { count: theta.length, columns: [theta] };
      const fine = laws.fine({ thetas, logWeights });
      const coarse = laws.coarse?.({ thetas, logWeights }) ?? fine;
      const weightErrors = expOfEach(coarseLogWeights.map((value, j) => value - logWeights[j])).map(
        (ratio) => 1 - ratio,
      );
      return {
        fine: recordOf({ thetas, logWeights }, fine, weightErrors),
        coarse: recordOf({ thetas, logWeights: coarseLogWeights }, coarse, weightErrors),
      };
    }
    return refined(make, startsOf(histories[0], 4), histories, tolerance);
  };
}

/** The fewest and the most points for one posterior. Between them, a history takes about `WORK` outcomes in all. */
const [FEWEST, MOST] = [512, 4096];
const [WORK, MOST_WORK] = [3e7, 3e9];
/** A posterior gets points of its own where those of the others have a smaller effective size. */
const LEAST_EFFECTIVE = 100;

function pooled(parts: readonly WeightedThetas[]): WeightedThetas {
  const logWeights = joined(parts.map((part) => part.logWeights)).map((value) => value - log(PARTS));
  const columns = parts[0].thetas.columns.map((_, k) => joined(parts.map(({ thetas }) => thetas.columns[k])));
  return { thetas: { count: logWeights.length, columns }, logWeights };
}

export function forecastsBySample(model: Model, payoffs: Payoffs, laws: LawMaker): Market["forecastFor"] {
  const recordOf = mixtureOf(structureOf(model), payoffs);
  return (histories, _, effort = 1) => {
    const first = startsOf(histories[0], 3);
    const workOfPoint = laws.cost * first.length * Math.max(histories[0].count, 100);
    const size = effort * (histories.length > 1 ? FEWEST : Math.max(FEWEST, Math.min(WORK / workOfPoint, MOST)));
    if (size * workOfPoint > MOST_WORK || size * laws.cost * first.length > LIMITS.returns) {
      const cause = `With ${model.columns.length} observed variables and ${model.dimension} parameters, this many periods take too long`;
      throw new AsymbayesError("LIMIT", `${cause}. Use fewer periods or variables, or universalPortfolio.`);
    }
    const partsFor = nodeSampler(model, size);
    function make(samples: readonly Points[]) {
      const parts = partsFor(samples);
      const whole = pooled(parts);
      return { parts, whole, fine: recordOf(whole, laws.fine(whole)) };
    }
    const { parts, whole, fine } = refined(
      make,
      first,
      histories,
      1 / LEAST_EFFECTIVE,
      Math.ceil(4 / histories.length),
    );
    return {
      fine,
      coarse: laws.coarse && recordOf(whole, laws.coarse(whole)),
      parts: parts.map((part) => recordOf(part, laws.fine(part))),
    };
  };
}
