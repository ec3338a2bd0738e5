// The density of the marginal prior, w(θ) = ∫ w(θ, h) dh, where there are hyperparameters h.
import type { Bounded } from "../bounded.js";
import { cached } from "../cached.js";
import { AsymbayesError, attempt } from "../errors.js";
import { Integral } from "../inference/integral.js";
import { NO_POINTS } from "../kernel/memory.js";
import { abs, add, floor, neg, sub, sum } from "../model/graph/algebra.js";
import type { Node } from "../model/graph/node.js";
import type { Structure } from "../model/structure.js";
import { logIndicatorOf } from "../model/target/joint.js";

/** The tolerances for up to three hyperparameters, and for more. Where one is out of reach, the next serves. */
const TOLERANCES = [[1e-9, 1e-6, 1e-3], [1e-3]];

/** Its inputs are θ. With a `place` of 0 or more, it takes the discrete parts of that parameter's prior and any of the others'. */
const integralFor = cached(
  (structure: Structure, place: number) =>
    new Integral(structure, (inputs) => {
      const theta = structure.parameters.map(() => inputs.add());
      return {
        held: new Map(theta.entries()),
        eliminates: () => true,
        terms({ branch, logPrior, logJacobian }) {
          const margins = theta.flatMap((value, k): (Node | number)[] => {
            const { discrete, values } = branch[k].law.support;
            if (discrete !== (k === place) && (place < 0 || k === place)) return [-1];
            return discrete && !values ? [neg(abs(sub(floor(value), value)))] : [];
          });
          return { once: sum([logPrior, logJacobian, logIndicatorOf(margins.map((margin) => add(margin, 0)))]) };
        },
      };
    }),
);

function integrate(structure: Structure, theta: readonly number[], place: number): Bounded {
  const tolerances = TOLERANCES[Number((structure.hyperparameters?.length ?? 0) > 3)];
  let failure: AsymbayesError | undefined;
  for (const tolerance of tolerances) {
    const accuracy = { tolerance, subject: "the prior's density, with the hyperparameters integrated out," };
    const found = attempt(
      () => integralFor(structure, place).evaluate({ n: 0, points: NO_POINTS }, theta, accuracy),
      "CONDITION",
      "CONVERGENCE",
    );
    if (!(found instanceof AsymbayesError)) return { value: found.logValue, error: found.error };
    if (found.code === "CONDITION") return { value: Infinity, error: 0 };
    failure = found;
  }
  throw failure;
}

/** log w(θ), of the priors' continuous parts. */
export const marginalLogDensity = (structure: Structure, theta: readonly number[]): Bounded =>
  integrate(structure, theta, -1);

/** Whether the value of the parameter at `place` has a probability of its own. */
export const isMarginalAtom = (structure: Structure, theta: readonly number[], place: number): boolean =>
  integrate(structure, theta, place).value > -Infinity;
