// One quantity's marginal distribution. Its density is an integral with the quantity held fixed, and a tail is one with
// the quantity constrained.

import { cached } from "../../cached.js";
import { AsymbayesError, attempt, orNull } from "../../errors.js";
import { findModes } from "../../kernel/integral.js";
import { exp } from "../../kernel/math.js";
import { floor, mul, sub, sum } from "../../model/graph/algebra.js";
import type { Node } from "../../model/graph/node.js";
import { logIndicatorOf } from "../../model/target/joint.js";
import { parametersAt } from "../coordinates.js";
import { Integral } from "../integral.js";
import type { Ready, Solution } from "../solution.js";
import { complementOf, type Fit, type Ratio } from "./fit.js";
import { rangeOfCut, tailRegion } from "./pieces.js";
import type { Quantity, Side } from "./quantity.js";
import { shearOf, slopesOn } from "./shear.js";

/**
 * Its inputs are the value, and 1 for the branches in which the quantity is discrete or −1 for the others. That the value
 * `isInside` the quantity's range may show the integrand to be concave.
 */
export const heldIntegral = cached(
  ({ structure, place, range, holding }: Quantity, isInside: boolean) =>
    new Integral(structure, (inputs) => {
      const [value, kind] = [inputs.add(isInside ? range : undefined), inputs.add()];
      return {
        held: new Map([[place, holding(value)]]),
        eliminates: () => true,
        terms({ branch, logPrior, logJacobian }) {
          const { discrete, values } = branch[place].law.support;
          const whole = discrete && !values ? [sub(floor(value), value)] : [];
          return { once: sum([logPrior, logJacobian, logIndicatorOf([mul(discrete ? 1 : -1, kind), ...whole])]) };
        },
      };
    }),
);

/** The log of the marginal density, or of the probability at a value that has one. */
export function logDensityOf(fit: Fit, quantity: Quantity, value: number): Ratio {
  const { name, atoms, range } = quantity;
  const integral = heldIntegral(quantity, value > range[0] && value < range[1]);
  const integralOf = (kind: number): Ratio => fit.evaluate(integral, [value, kind], `the density of ${name}`, true);
  const atom = atoms && integralOf(1);
  return atom && (atoms.only || atom.logValue > -Infinity) ? atom : integralOf(-1);
}

export type { Side };

/** What is not negative from a cut on. */
export const beyond = ({ value }: Quantity, cut: Node, side: Side): Node =>
  side > 0 ? sub(value, cut) : sub(cut, value);

/** The inputs of a tail and of its pieces are the cut, and the slopes of any shear. */
const tailIntegral = cached(
  (quantity: Quantity, side: Side) =>
    new Integral(quantity.structure, (inputs) => ({
      constraints: [beyond(quantity, inputs.add(), side)],
      shear: shearOf(quantity, inputs),
      eliminates: () => true,
    })),
);

const pieceIntegrals = cached((quantity: Quantity, side: Side, sign: number) =>
  tailRegion(quantity, side, sign, true).map(
    (wallsAt) =>
      new Integral(quantity.structure, (inputs) => ({
        constraints: wallsAt(inputs.add(rangeOfCut(sign))),
        shear: shearOf(quantity, inputs),
        eliminates: () => true,
      })),
  ),
);

/** A piece whose modes hold this much less log mass than another is left out, as its integral may be slow to settle. */
const NEGLIGIBLE = 50;
/** A light piece may take this share of the error that the heavier ones have left, since its mass is only a guess. */
const SPARE_SHARE = 0.2;
const ROUGHEST = 0.01;

/** Laplace's approximation of an integral's log, or infinity where no mode is found. */
function logMassOfModes(fit: Fit, integral: Integral, inputs: readonly number[]): number {
  const starts = (ready: Ready): ArrayLike<number>[] => [
    ...findModes(ready, [], { search: true, precision: 1e-3 }).map(({ point }) => point),
    new Float64Array(ready.target.dimension),
  ];
  const goal = { tolerance: Infinity, starts, optimisesOnly: true };
  const logMass = orNull(() => integral.evaluate(fit.data, inputs, goal).logValue, "CONVERGENCE");
  return Number.isFinite(logMass) ? (logMass as number) : Infinity;
}

/** A derived quantity's tail, as a sum over its smooth pieces. */
function byPieces(fit: Fit, quantity: Quantity, inputs: readonly number[], side: Side, subject: string): Ratio {
  const [cut] = inputs;
  const pieces = pieceIntegrals(quantity, side, Math.sign(cut))
    .map((integral, _, { length }) => ({ integral, logMass: length > 1 ? logMassOfModes(fit, integral, inputs) : 0 }))
    .sort((a, b) => b.logMass - a.logMass || 0);
  const solutions: Solution[] = [];
  for (const { integral, logMass } of pieces) {
    if (solutions.some(({ logValue }) => logValue > logMass + NEGLIGIBLE)) break;
    const { logValue, error } = fit.shareOf(solutions);
    const spare = Math.max(0, fit.tolerance - error) * exp(logValue + fit.evidence.logValue - logMass) || 0;
    const tolerance = Math.max(fit.tolerance, Math.min(ROUGHEST, SPARE_SHARE * spare));
    solutions.push(...fit.within(tolerance).evaluate(integral, inputs, subject).solutions);
  }
  return fit.shareOf(solutions);
}

/** A cut just past this one, so that a value on it is left out. Only a discrete quantity needs that. */
export function past({ atoms }: Quantity, cut: number, side: number, size = cut): number {
  return atoms ? cut + side * Math.max(2 * Number.EPSILON * Math.abs(size), 1e-300) : cut;
}

function integrateTail(fit: Fit, quantity: Quantity, cut: number, side: Side, isReported = false): Ratio {
  const room = side * (quantity.range[side > 0 ? 1 : 0] - cut);
  if (!(room > 0 || (room === 0 && quantity.atoms))) return fit.shareOf([]);
  const subject = `the probability that ${quantity.name} is ${side > 0 ? "above" : "below"} ${cut}`;
  const inputs = [cut, ...slopesOn(fit, quantity)];
  const inPieces = quantity.isDerived
    ? orNull(() => byPieces(fit, quantity, inputs, side, subject), "CONVERGENCE", "LIMIT")
    : null;
  const tail = inPieces ?? fit.evaluate(tailIntegral(quantity, side), inputs, subject, isReported);
  return { ...tail, logValue: Math.min(tail.logValue, 0) };
}

/**
 * The posterior probability from a cut on, the cut included. It is integrated in the log of the distance from the cut.
 * A tail that holds most of the mass is found as the complement of the other, which keeps more digits. So is a tail
 * whose own integral fails.
 */
export function tailOf(fit: Fit, quantity: Quantity, cut: number, side: Side, isReported = false): Ratio {
  const [heaviest] = fit.evidence.solutions;
  const other = (): Ratio => integrateTail(fit, quantity, past(quantity, cut, -side), -side as Side);
  const holdsMode = side * (quantity.at(parametersAt(heaviest, heaviest.globalMode.point)) - cut) > 0;
  const early = holdsMode ? orNull(other, "CONVERGENCE") : null;
  if (early && early.logValue <= -Math.LN2) return complementOf(early);
  const direct = attempt(() => integrateTail(fit, quantity, cut, side, isReported), "CONVERGENCE");
  if (!(direct instanceof AsymbayesError)) return direct;
  const late = holdsMode ? early : orNull(other, "CONVERGENCE");
  const complement = late && complementOf(late);
  if (complement && complement.error <= 2 * fit.tolerance) return complement;
  throw direct;
}
