// The incomplete gamma and beta functions (assembly/math/tails.ts), as the log tails of laws.
import { TailFunction } from "../../../assembly/evaluate/tail-function.js";
import { make, type Node, newId, node, Op, type Operand, type Subroutine } from "../graph/node.js";
import type { LogTails } from "./law.js";

function tailsBy(law: TailFunction): (...args: Operand[]) => LogTails {
  const subroutine: Subroutine = { id: newId(), record: (results) => ({ tails: { law, results } }) };
  return (...operands) => {
    const args = operands.map((operand) => node(operand));
    return [make(Op.Call, args, 0, subroutine), make(Op.Call, args, 1, subroutine)];
  };
}

export const gammaTails: (shape: Operand, x: Operand) => LogTails = tailsBy(TailFunction.Gamma);
export const betaTails: (a: Operand, b: Operand, x: Operand, complement: Operand) => LogTails = tailsBy(
  TailFunction.Beta,
);
export const studentTails: (nu: Operand, z: Operand) => LogTails = tailsBy(TailFunction.Student);

export const swapped = ([below, above]: LogTails): LogTails => [above, below];

const normalMoment = tailsBy(TailFunction.NormalMoment);

/** log E (Z + a)₊^(ν − 1) for a standard normal Z, less its value at a = 0. */
export const logNormalMomentRatio = (nu: Operand, a: Operand): Node => normalMoment(nu, a)[0];
