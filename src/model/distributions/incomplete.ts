// The incomplete gamma and beta functions (assembly/math/tails.ts), as the log tails of laws.
import { TailFunction } from "../../../assembly/evaluate/tail-function.js";
import { add, div, exp, log, log1p, logGamma, min, mul, neg, sqrt, square, sub, sum } from "../graph/algebra.js";
import { make, type Node, newId, node, Op, type Operand, type Subroutine } from "../graph/node.js";
import { logBetaTerm, logGammaTerm } from "./forms.js";
import type { LogTails } from "./law.js";

/** The step of a difference in a shape, as a share of the distance over which the tails change with it. */
const STEP = 4e-3;

/** The slope in a shape has no closed form. A central difference of fourth order gives it to about 1e-10. */
function slopeInShape(f: (shape: Node) => Node, shape: Node): Node {
  const step = mul(STEP, min(shape, sqrt(shape)));
  const across = (steps: number): Node => sub(f(add(shape, mul(steps, step))), f(sub(shape, mul(steps, step))));
  return div(sub(mul(8, across(1)), across(2)), mul(12, step));
}

/**
 * The first `shapes` arguments are shapes, and the next is the value. Any further one only restates the value. Without a
 * density, the function has no derivatives.
 */
function tailsBy(law: TailFunction, shapes = 0, logDensity?: (...args: Node[]) => Node) {
  const tail = (result: number, args: readonly Node[]): Node => make(Op.Call, args, result, subroutine);
  const slope: Subroutine["slope"] =
    logDensity &&
    ((result, argument, at) => {
      if (argument < shapes) return slopeInShape((shape) => tail(result, at.with(argument, shape)), at[argument]);
      return argument > shapes ? node(0) : mul(result === 0 ? 1 : -1, exp(sub(logDensity(...at), tail(result, at))));
    });
  const subroutine: Subroutine = { id: newId(), record: (results) => ({ tails: { law, results } }), slope };
  return (...operands: Operand[]): LogTails => {
    const args = operands.map((operand) => node(operand));
    return [tail(0, args), tail(1, args)];
  };
}

export const gammaTails: (shape: Operand, x: Operand) => LogTails = tailsBy(TailFunction.Gamma, 1, (shape, x) =>
  sub(logGammaTerm(shape, x), log(x)),
);

export const betaTails: (a: Operand, b: Operand, x: Operand, complement: Operand) => LogTails = tailsBy(
  TailFunction.Beta,
  2,
  (a, b, x, complement) => sub(logBetaTerm(a, b, x, complement), add(log(x), log(complement))),
);

export const studentTails: (nu: Operand, z: Operand) => LogTails = tailsBy(TailFunction.Student, 1, (nu, z) => {
  const power = mul(0.5, add(nu, 1));
  const logConstant = sum([logGamma(power), neg(logGamma(mul(0.5, nu))), mul(-0.5, log(mul(Math.PI, nu)))]);
  return sub(logConstant, mul(power, log1p(div(square(z), nu))));
});

export const swapped = ([below, above]: LogTails): LogTails => [above, below];

const normalMoment = tailsBy(TailFunction.NormalMoment);

/** log E (Z + a)₊^(ν − 1) for a standard normal Z, less its value at a = 0. */
export const logNormalMomentRatio = (nu: Operand, a: Operand): Node => normalMoment(nu, a)[0];
