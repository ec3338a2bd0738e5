import { Shape, Size } from "../../../assembly/evaluate/op.js";
import { isReduction, type Node, Op } from "../graph/node.js";
import { shapeOf } from "./schedule.js";

/** The bytes that a sampler may write past its values. */
const OVERRUN = 64;

/** Hands out registers, and hands a freed one out again so that the work stays in the cache. */
export class Registers {
  /** The bytes in use. */
  size = 0;
  private readonly assigned = new Map<Node, number>();
  private readonly free = new Map<number, number[]>();

  /** `capacity` is the most θ in a batch. */
  constructor(private readonly capacity: number) {}

  /** The offset of a node's register, with its shape in the low bits. */
  of(x: Node): number {
    return this.assigned.get(x) ?? 0;
  }

  take(x: Node): number {
    const register = this.pool(x).pop() ?? this.reserve(x);
    this.assigned.set(x, register);
    return register;
  }

  share(x: Node, owner: Node): void {
    this.assigned.set(x, this.of(owner));
  }

  release(x: Node): void {
    if (shapeOf(x) !== Shape.Scalar) this.pool(x).push(this.of(x));
  }

  private pool(x: Node): number[] {
    const kind = isReduction(x) ? -1 : x.op === Op.Draw && shapeOf(x) === Shape.PerPoint ? -2 : shapeOf(x);
    if (!this.free.has(kind)) this.free.set(kind, []);
    return this.free.get(kind) as number[];
  }

  private reserve(x: Node): number {
    const shape = shapeOf(x);
    const batch = 16 * Math.ceil(this.capacity / 2);
    const register = this.size + shape;
    if (shape === Shape.Scalar) this.size += 16;
    // A sum keeps its rounding error behind it.
    else if (shape === Shape.PerPoint)
      this.size += isReduction(x) ? 2 * batch : batch + (x.op === Op.Draw ? OVERRUN : 0);
    else this.size += 8 * Size.Block + OVERRUN;
    return register;
  }
}
