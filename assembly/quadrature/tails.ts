import { log } from "../math/scalar";
import { Target } from "../optimize/target";
import { ModeNodes } from "./nodes";

const NEAR: f64 = 8;
const STRIDE: f64 = 6;
/** The log of a normal density at `NEAR`, less a margin. */
const LOG_EXPECTED: f64 = -36;

/** What the density does far out along a mode's axes, where a rule around it has no nodes. Masses are shares of the mode's. */
export class Tails {
  /** The density eight widths out, where a shoulder is beyond the sight of the low orders. */
  near: f64 = 0;
  /** The mass further out. Where the likelihood levels off, a low plateau may be as wide as the prior. */
  far: f64 = 0;
  /** Set once the mass has been seen to grow outward, which a rule that stops where it is small would miss. */
  levelsOff: bool = false;
  /**
   * A smooth density that falls short of the normal one eight widths out shows a gap of at least this between the low
   * orders. With less, the fall is a cliff that they have not seen, as at the end of a flat top in the likelihood.
   */
  leastGap: f64 = 0;

  constructor(
    private target: Target,
    private nodes: ModeNodes,
  ) {}

  private probe(widths: f64, fromEdge: f64): i32 {
    const nodes = this.nodes;
    for (let k = nodes.mode.first; k < nodes.mode.size; k++) {
      if (k !== nodes.edge) nodes.pushOnAxis(k, -widths);
      nodes.pushOnAxis(k, k === nodes.edge ? fromEdge : widths);
    }
    return nodes.count;
  }

  /** `fromEdge` is the distance from an edge that stands for eight widths. */
  measure(fromEdge: f64): void {
    const nodes = this.nodes;
    const target = this.target;
    const count = this.probe(NEAR, fromEdge);
    let density = nodes.evaluate();
    let least = Infinity;
    for (let i = 0; i < count; i++) least = min(least, nodes.whole(i));
    // A cubic term that makes a gap of g moves the log by 190√g there.
    const shortfall = max(0, LOG_EXPECTED - log(least)) / 700;
    this.leastGap = shortfall * shortfall;
    this.near = density;
    this.far = 0;
    if (!target.isObserved || target.restarts === 0) return;
    for (let times = STRIDE; density > (target.isRugged ? 1e-22 : 1e-11) && this.far < 1; times *= STRIDE) {
      this.probe(times * NEAR, times * fromEdge);
      const before = density;
      density = nodes.evaluate();
      this.far += density * times * NEAR * STRIDE;
      if (STRIDE * density > before && before < 1e-6) this.levelsOff = true;
    }
  }
}
