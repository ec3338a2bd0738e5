// Finds the singularities of a summand. The check of a summary needs them to know that the summand is smooth between
// the nodes of a segment.
import type { SummandRecord } from "../../kernel/jobs.js";
import { add, sub } from "../../model/graph/algebra.js";
import { hasRow, type Node, nodesOf, Op, Symbolic } from "../../model/graph/node.js";
import { compile } from "../../model/program/compile.js";

/**
 * An expression near whose zero the summand may turn too sharply for the nodes to show it. In a segment it must vary by
 * at most `width`, or else stay `margin` times its variation away from 0, so that it cannot dip there between two
 * nodes.
 */
interface Singularity {
  readonly value: Node;
  readonly width: number;
  readonly margin: number;
}

const kink = (value: Node): Singularity => ({ value, width: 0, margin: 0.02 });
const pole = (value: Node): Singularity => ({ value, width: 0, margin: 0.1 });
const bend = (value: Node): Singularity => ({ value, width: 6, margin: 0.1 });

function singularityOf(x: Node): Singularity | undefined {
  const [a, b] = x.args;
  switch (x.op) {
    case Op.Abs:
    case Op.Select:
      return kink(a);
    case Op.Max:
    case Op.Min:
      return kink(sub(a, b));
    case Op.Log:
    case Op.Sqrt:
    case Op.LogGamma:
      return pole(a);
    case Op.Log1p:
    case Op.FactorialRest:
      return pole(add(1, a));
    case Op.Div:
      return pole(b);
    case Op.Exp:
    case Op.Expm1:
    case Op.Sigmoid:
    case Op.Softplus:
    case Op.Log1pSquare:
    case Op.Damp:
    case Op.LogNormalCdf:
      return bend(a);
    case Symbolic.LogAddExp:
      return bend(sub(a, b));
    case Op.Sin:
    case Op.Cos:
      return { value: a, width: 6, margin: Infinity };
    case Op.Floor:
      return { value: x, width: 0, margin: Infinity };
    default:
      return undefined;
  }
}

/** The job of assembly/summary/check.ts for a summand. */
export function compileSummand(summand: Node): SummandRecord {
  const singularities = nodesOf([summand], (x) => !hasRow(x))
    .flatMap((x) => (hasRow(x) && singularityOf(x)) || [])
    .filter(({ value }) => hasRow(value));
  return {
    program: compile([], { emits: [summand, ...singularities.map(({ value }) => value)] }),
    widths: singularities.map(({ width }) => width),
    margins: singularities.map(({ margin }) => margin),
  };
}
