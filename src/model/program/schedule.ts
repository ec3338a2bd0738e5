import { Shape } from "../../../assembly/evaluate/op.js";
import { hasRow, isReduction, memoised, type Node, nodesOf, Op, Varies } from "../graph/node.js";

export function shapeOf(x: Node): Shape {
  const perPoint = (x.varies & (Varies.Theta | Varies.Data)) !== 0;
  if (!hasRow(x)) return perPoint ? Shape.PerPoint : Shape.Scalar;
  return perPoint ? Shape.Tile : Shape.PerRow;
}

/** One pass over the rows: work on the rows alone, then on tiles, which ends in sums. */
export interface Sweep {
  readonly rows: readonly Node[];
  readonly tiles: readonly Node[];
}

/** The order of a program's work. Between two sweeps lies the work on θ alone that the first has made possible. */
export interface Schedule {
  readonly scalars: readonly Node[];
  readonly points: readonly (readonly Node[])[];
  readonly sweeps: readonly Sweep[];
}

const endsSweep = (x: Node): boolean => isReduction(x) || x.op === Op.Emit;

function sweepFor(ends: readonly Node[]): Sweep {
  const stops = (x: Node): boolean => !hasRow(x) && !ends.includes(x);
  const nodes = nodesOf(ends, stops).filter((x) => !stops(x));
  const onRows = (x: Node): boolean => !endsSweep(x) && shapeOf(x) === Shape.PerRow;
  return { rows: nodes.filter(onRows), tiles: nodes.filter((x) => !onRows(x)) };
}

export function schedule(roots: readonly Node[]): Schedule {
  const sweepsBefore = memoised<number>(
    (x, of) => x.args.reduce((most, arg) => Math.max(most, of(arg)), 0) + (endsSweep(x) ? 1 : 0),
  );
  const nodes = nodesOf(roots);
  const count = roots.reduce((most, root) => Math.max(most, sweepsBefore(root)), 0);
  const ofShape = (shape: Shape): Node[] => nodes.filter((x) => !endsSweep(x) && shapeOf(x) === shape);
  const inPhase = (among: Node[], phase: number): Node[] => among.filter((x) => sweepsBefore(x) === phase);
  const [points, ends] = [ofShape(Shape.PerPoint), nodes.filter(endsSweep)];
  return {
    scalars: ofShape(Shape.Scalar),
    points: Array.from({ length: count + 1 }, (_, phase) => inPhase(points, phase)),
    sweeps: Array.from({ length: count }, (_, phase) => sweepFor(inPhase(ends, phase + 1))),
  };
}
