// One quantity's distribution: its density, by holding it, and its tails, by constraining it.
import { cached } from "../../cached.js";
import { exp, expm1, log, log1p } from "../../kernel/math.js";
import { floor, mul, sub, sum } from "../../model/graph/algebra.js";
import { guardFor } from "../../model/target/joint.js";
import { parametersAt, Question } from "../question.js";
import type { Fit, Ratio } from "./fit.js";
import type { Quantity } from "./quantity.js";

/** Its inputs are the value, and 1 for the branches in which the quantity is discrete or −1 for the others. */
export const heldQuestion = cached(
  ({ structure, place, holding }: Quantity) =>
    new Question(structure, (inputs) => {
      const [value, kind] = [inputs.add(), inputs.add()];
      return {
        held: new Map([[place, holding(value)]]),
        terms({ branch, logPrior, logJacobian }) {
          const { discrete, values } = branch[place].law.support;
          const whole = discrete && !values ? [sub(floor(value), value)] : [];
          return { once: sum([logPrior, logJacobian, guardFor([mul(discrete ? 1 : -1, kind), ...whole])]) };
        },
      };
    }),
);

/** The log of the marginal density, or of the probability at a value that has one. */
export function logDensityOf(fit: Fit, quantity: Quantity, value: number): Ratio {
  const { name, atoms } = quantity;
  const ask = (kind: number): Ratio => fit.ask(heldQuestion(quantity), [value, kind], `the density of ${name}`);
  const atom = atoms && ask(1);
  return atom && (atoms.only || atom.logValue > -Infinity) ? atom : ask(-1);
}

/** 1 for the values above a cut, and −1 for those below. */
export type Side = 1 | -1;

/** Its input is the cut, which belongs to the tail. */
export const tailQuestion = cached(
  ({ structure, value }: Quantity, side: Side) =>
    new Question(structure, (inputs) => {
      const cut = inputs.add();
      return { constraints: [side > 0 ? sub(value, cut) : sub(cut, value)] };
    }),
);

/** log(1 − eˣ) */
export const logComplement = (x: number): number => (x > -1 ? log(-expm1(x)) : log1p(-exp(x)));

/** A cut just past this one, so that a value on it is left out. Only a discrete quantity needs that. */
export function past({ atoms }: Quantity, cut: number, side: number, size = cut): number {
  return atoms ? cut + side * Math.max(2 * Number.EPSILON * Math.abs(size), 1e-300) : cut;
}

/** The posterior probability from a cut on, integrated from there. */
export function integrateTail(fit: Fit, quantity: Quantity, cut: number, side: Side): Ratio {
  const subject = `the probability that ${quantity.name} is ${side > 0 ? "above" : "below"} ${cut}`;
  const tail = fit.ask(tailQuestion(quantity, side), [cut], subject);
  return { ...tail, logValue: Math.min(tail.logValue, 0) };
}

/** The same, but a tail that holds most of the mass is found from the other, which keeps more digits. It has no solutions. */
export function tailOf(fit: Fit, quantity: Quantity, cut: number, side: Side): Ratio {
  const [heaviest] = fit.evidence.solutions;
  if (side * (quantity.at(parametersAt(heaviest, heaviest.summit.point)) - cut) > 0) {
    const other = integrateTail(fit, quantity, past(quantity, cut, -side), -side as Side);
    const logValue = logComplement(other.logValue);
    if (other.logValue <= logValue)
      return { logValue, error: other.error * exp(other.logValue - logValue), solutions: [] };
  }
  return integrateTail(fit, quantity, cut, side);
}
