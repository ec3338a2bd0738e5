// A derived quantity as a parameter of the same model, in the place of one that it can be solved for. Its tails then end at
// a plain bound, and it has a density: that of the replaced parameter times the Jacobian.
import { cached } from "../../cached.js";
import { definedness } from "../../model/distributions/family.js";
import { hasAtoms, type Law, mapped } from "../../model/distributions/law.js";
import { abs, add, div, exp, log, logit, mul, sqrt, square, sub } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { coordinate, dependenceOn, type Node, Op } from "../../model/graph/node.js";
import { isNonNegative, signOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Parameter } from "../../model/structure.js";
import { hullOf, interval, margins } from "../../model/support.js";
import { type Quantity, quantityOf } from "./quantity.js";

/** The leaf as a function of an expression's value, where it occurs once and every step on the way is one-to-one. */
function inverseOf(x: Node, leaf: Node, target: Node): Node | undefined {
  if (x === leaf) return target;
  const depends = dependenceOn(leaf);
  if (x.args.filter(depends).length !== 1) return undefined;
  const isFirst = depends(x.args[0]);
  const [inner, other] = isFirst ? x.args : [...x.args].reverse();
  const steps: Partial<Record<number, () => Node | false>> = {
    [Op.Add]: () => sub(target, other),
    [Op.Sub]: () => (isFirst ? add(target, other) : sub(other, target)),
    [Op.Mul]: () => div(target, other),
    [Op.Div]: () => (isFirst ? mul(target, other) : div(other, target)),
    [Op.Exp]: () => log(target),
    [Op.Log]: () => exp(target),
    [Op.Sigmoid]: () => logit(target),
    [Op.Square]: () => isNonNegative(inner) && sqrt(target),
    [Op.Sqrt]: () => isNonNegative(target) && square(target),
  };
  const next = steps[x.op]?.();
  return next ? inverseOf(inner, leaf, next) : undefined;
}

function inPlaceOf(
  { structure, name, value, range }: Quantity,
  { leaf, prior }: Parameter,
  isRegular: boolean,
): Quantity | undefined {
  const own = coordinate(leaf.value, range);
  const inverse = inverseOf(value, leaf, own);
  if (!inverse || prior.components || prior.admits) return undefined;
  const jacobian = differentiator(own)(inverse);
  if (isRegular && signOf(jacobian) === 0) return undefined;
  const logDensity = add(prior.logDensity(inverse), log(abs(jacobian)));
  const law: Law = {
    family: "derived",
    args: [],
    support: interval(...range),
    requirements: [...prior.requirements, ...definedness(inverse), ...margins(prior.support, inverse)],
    logDensity: (x) => substitution(new Map([[own, x]]))(logDensity),
    draw: () => substitution(new Map([[leaf, prior.draw()]]))(value),
    isImproper: prior.isImproper,
  };
  const rewrite = substitution(new Map([[leaf, inverse]]));
  const parameters = structure.parameters.map((each) =>
    each.leaf === leaf ? { name, leaf: own, prior: law } : { ...each, prior: mapped(each.prior, rewrite) },
  );
  const indexed = structure.indexed.map((each) => ({ ...each, prior: mapped(each.prior, rewrite) }));
  return quantityOf(
    { ...structure, parameters, indexed, likelihood: mapped(structure.likelihood, rewrite) },
    name,
    own,
  );
}

/**
 * The quantity as a parameter, if it can be one. A parameter on the whole line is the first to give way. If the change
 * `isRegular`, its Jacobian keeps one sign, which that of a ratio does not.
 */
export const asParameter = cached((quantity: Quantity, isRegular: boolean): Quantity => {
  if (!quantity.isDerived || quantity.atoms) return quantity;
  const { parameters } = quantity.structure;
  const used = parameters.filter(({ leaf }) => dependenceOn(leaf)(quantity.value));
  // The new prior depends on the other parameters of the quantity, so none of these may depend on the replaced one.
  const isParent = ({ leaf }: Parameter): boolean =>
    parameters.some(
      (other) => other.leaf !== leaf && used.length > 1 && dependenceOn(leaf)(other.prior.logDensity(other.leaf)),
    );
  const endsOf = ({ prior }: Parameter): number => hullOf(prior.support).filter(Number.isFinite).length;
  for (const parameter of used
    .filter((each) => !hasAtoms(each.prior) && !isParent(each))
    .sort((a, b) => endsOf(a) - endsOf(b))) {
    const found = inPlaceOf(quantity, parameter, isRegular);
    if (found) return found;
  }
  return quantity;
});
