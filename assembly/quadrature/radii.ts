import { addressOf, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { LOG_SQRT_2PI } from "../math/gamma";
import { Recurrence } from "../math/gauss";
import { Edge } from "./edge";
import { ModeNodes } from "./nodes";

/** The terms in n⁻ʲ have degree 3j in t, so each of these numbers of radii gains a power of n. */
const RADII: StaticArray<i32> = [1, 3, 5, 7];
/** The same beside an edge, and the orders of its rule. With a further level, a direction would not fit a batch. */
const EDGE_RADII: StaticArray<i32> = [2, 3, 5];
const EDGE_ORDERS: StaticArray<i32> = [3, 4, 6];

/**
 * The nodes that a level of a spherical–radial rule has in each direction. Each is at |z|²/2 = t from the mode, or where the
 * density has an edge, from a node of the edge's rule.
 */
export class Radii {
  count: i32 = 0;
  readonly levels: i32;
  /** Pairs of t and weight. A weight applies to a node's term less that of its center, where t is 0. */
  readonly rule: Doubles = doubles(Size.Batch);
  readonly centers: Doubles = doubles(Size.Batch / 2);
  /** The distance from the edge, and the log of its weight. */
  readonly distances: Doubles = doubles(Size.Batch / 2);
  readonly logWeights: Doubles = doubles(Size.Batch / 2);
  /** What the level adds through the centers alone. */
  central: f64 = 0;

  /** `dimension` is that of the spheres. */
  constructor(
    private nodes: ModeNodes,
    private dimension: i32,
    private edge: Edge | null,
  ) {
    this.levels = edge ? EDGE_ORDERS.length : RADII.length;
  }

  /** Makes it the rule of a level, less that of the one before. */
  setLevel(level: i32): void {
    this.count = 0;
    this.central = 0;
    this.addRule(level, 1);
    if (level > 0) this.addRule(level - 1, -1);
  }

  private addRule(level: i32, sign: f64): void {
    const nodes = this.nodes;
    const edge = this.edge;
    const order = edge ? EDGE_ORDERS[level] : 1;
    const radii = edge ? EDGE_RADII[level] : RADII[level];
    for (let j = 0, rule: usize = edge ? edge.ruleOf(order) : 0; j < order; j++, rule += 16) {
      const distance = edge ? load<f64>(rule) : 0;
      const logWeight = edge ? load<f64>(rule, 8) - LOG_SQRT_2PI : 0;
      nodes.pushOnAxis(nodes.edge, distance, logWeight);
      const center = nodes.evaluate();
      this.central += sign * center;
      for (let i = this.count; i < this.count + radii; i++) {
        this.centers[i] = center;
        this.distances[i] = distance;
        this.logWeights[i] = logWeight;
      }
      this.addLaguerre(radii, sign);
    }
  }

  /**
   * At the mode the ratio to the normal density is known, and level as well, so a single radius can take a factor t² into its
   * weight function. More take only t, and so put the Hessian to the test.
   */
  private addLaguerre(order: i32, sign: f64): void {
    const half = 0.5 * f64(this.dimension);
    const isLevel = order === 1;
    const shape = half + (isLevel ? 2 : 1);
    const recurrence = new Recurrence(order);
    for (let k = 0; k < order; k++) {
      recurrence.a[k] = f64(2 * k) + shape;
      recurrence.b[k + 1] = sqrt(f64(k + 1) * (f64(k) + shape));
    }
    recurrence.writeRule(order, addressOf(this.rule, 2 * this.count));
    for (let k = 0; k < order; k++, this.count++) {
      const t = this.rule[2 * this.count];
      this.rule[2 * this.count + 1] *= ((sign * half) / t) * (isLevel ? (half + 1) / t : 1);
    }
  }
}
