// Sums over the rows. Whatever separates into a part in θ and a part in the data is summed once, so an
// exponential family comes down to its sufficient statistics without being named.
import { abs, add, deviance, div, mul, neg, select, square, sub, sum } from "./algebra.js";
import { hasRow, hasTheta, make, type Node, Op } from "./node.js";
import { signOf } from "./range.js";
import { factorsOf, isResidual, type LinearForm, linearFormOf, termsOf } from "./terms.js";

/** Keeps a quotient of two zeros at zero. */
const TINY = 1e-300;

/** Σ wⱼ f(xⱼ, θ), where `count` is Σ wⱼ. */
export function total(f: Node, count: Node): Node {
  if (!hasRow(f)) return mul(count, f);
  if (!hasTheta(f)) return make(Op.Total, [f, count]);
  const keepsWhole = (x: Node): boolean => isResidual(x) || (hasRow(x) && !hasTheta(x));
  return sum([...termsOf(f, keepsWhole)].map(([term, coefficient]) => mul(coefficient, totalOfTerm(term, count))));
}

function totalOfTerm(term: Node, count: Node): Node {
  const [common, f] = factorsOf(term);
  if (!hasTheta(f)) return mul(common, total(f, count));
  if (isResidual(f)) return mul(common, totalOfLinear(linearFormOf(f) as LinearForm, count));
  if (f.op === Op.Add || f.op === Op.Sub) return mul(common, total(f, count));
  const separated =
    (f.op === Op.Square && totalOfSquare(f.args[0], count)) ||
    (f.op === Op.Select && totalOfChoice(f, count)) ||
    (f.op === Op.Deviance && totalOfDeviance(f.args[0], f.args[1], count));
  return mul(common, separated || make(Op.Total, [f, count]));
}

/** A choice that the row makes between two values in θ needs only its counts. A value that no row takes may be infinite. */
function totalOfChoice({ args: [test, ...sides] }: Node, count: Node): Node | undefined {
  if (hasTheta(test) || sides.some(hasRow)) return undefined;
  const counts = [select(test, 1, 0), select(test, 0, 1)].map((indicator) => total(indicator, count));
  return sum(sides.map((side, k) => select(neg(counts[k]), 0, mul(counts[k], side))));
}

/** The same form, with features of mean zero (up to rounding). */
function centred({ constant, coefficients }: LinearForm, count: Node): LinearForm {
  const form: LinearForm = { constant, coefficients: new Map() };
  for (const [feature, coefficient] of coefficients) {
    // The second pass gives a feature that never changes that very value as its mean.
    const rough = div(total(feature, count), count);
    const mean = add(rough, div(total(sub(feature, rough), count), count));
    form.constant = add(mul(coefficient, mean), form.constant);
    form.coefficients.set(sub(feature, mean), coefficient);
  }
  return form;
}

/** What the rounding of the means has left in the sum of a centred form's features. */
function leftover({ coefficients }: LinearForm, count: Node): Node {
  return sum([...coefficients].map(([feature, coefficient]) => mul(coefficient, total(feature, count))));
}

function totalOfLinear(linear: LinearForm, count: Node): Node {
  const form = centred(linear, count);
  return mul(count, add(form.constant, div(leftover(form, count), count)));
}

/** A sum of squared residuals, through the features' Gram–Schmidt factors: no large squares cancel. */
function totalOfSquare(argument: Node, count: Node): Node | undefined {
  const [scale, residual] = factorsOf(argument);
  const linear = linearFormOf(residual);
  if (!linear) return undefined;
  const form = centred(linear, count);
  // Every part is a square, or rounding could leave the sum below 0, which a vanishing scale would magnify without end.
  const parts = [mul(count, square(mul(scale, add(form.constant, div(leftover(form, count), count)))))];

  // Features are brought to size 1, so that an outlier's square does not overflow.
  const axes = [...form.coefficients].map(([feature, coefficient]) => {
    const unit = add(largest(abs(feature)) as Node, TINY);
    return { feature: mul(feature, div(1, unit)), coefficient: mul(coefficient, unit) };
  });
  axes.forEach((axis, index) => {
    const norm = total(square(axis.feature), count);
    let coefficient = axis.coefficient;
    for (const later of axes.slice(index + 1)) {
      const overlap = div(total(mul(axis.feature, later.feature), count), add(norm, TINY));
      later.feature = sub(later.feature, mul(overlap, axis.feature));
      coefficient = add(coefficient, mul(overlap, later.coefficient));
    }
    parts.push(mul(norm, square(mul(scale, coefficient))));
  });
  return sum(parts);
}

/** Σ dev(αf, βg) = α Σ dev(f, ρg) + dev(αΣf, βΣg) with ρ = Σf/Σg. The last term is of order 1 at the mode. */
function totalOfDeviance(x: Node, m: Node, count: Node): Node | undefined {
  const [[alpha, f], [beta, g]] = [factorsOf(x), factorsOf(m)];
  if (hasTheta(f) || hasTheta(g)) return undefined;
  const [totalF, totalG] = [total(f, count), total(g, count)];
  const within = total(deviance(f, mul(div(totalF, add(totalG, TINY)), g)), count);
  return add(mul(alpha, within), deviance(mul(alpha, totalF), mul(beta, totalG)));
}

/** The largest f of any row, where one statistic of the data gives it for every θ. */
export function largest(f: Node): Node | undefined {
  if (!hasRow(f)) return f;
  if (!hasTheta(f)) return make(Op.Largest, [f]);
  const form = linearFormOf(f);
  if (form?.coefficients.size !== 1) return undefined;
  const [[feature, coefficient]] = form.coefficients;
  const sign = signOf(coefficient);
  if (sign === 0) return undefined;
  return add(mul(mul(sign, coefficient), make(Op.Largest, [mul(sign, feature)])), form.constant);
}

export function smallest(f: Node): Node | undefined {
  const negated = largest(neg(f));
  return negated && neg(negated);
}
