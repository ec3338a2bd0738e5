import { Doubles, doubles } from "../arrays";

/** Nodes of a panel: its two ends and the 15 of the Gauss–Kronrod rule. */
export const NODES: i32 = 17;

/** One side of a peak, out to `limit` in the stretched coordinate t. */
export class Side {
  /** How far in t it is followed, however small the integrand. */
  leastReach: f64 = 0;
  /** The distance for which that was asked at the start. */
  span: f64 = 0;
  center: f64 = 0;
  /** Negative on the lower side. */
  scale: f64 = 1;
  limit: f64 = 0;
  /** The position at `limit`. */
  until: f64 = 0;
  /** Where its last panel ends. */
  reached: f64 = 0;
  /** Whether the side goes on beyond `limit`, where doubles cannot follow. */
  isOpen: bool = false;
}

/** A stretch of a side. Its mass and error are relative to the `shift` of its line. */
export class Panel {
  side: Side = new Side();
  start: f64 = 0;
  end: f64 = 0;
  /** Whether it stands for all of the side that has not been looked at. Such a panel has only an error. */
  isTail: bool = false;
  /** Whether splitting it can do no more. */
  isFinal: bool = false;
  mass: f64 = 0;
  /** The error of the rule, which splitting reduces. */
  error: f64 = 0;
  /** The error that came with the integrand's values. */
  inherited: f64 = 0;
  /** The largest density beside a node at which it cannot be computed. */
  cliff: f64 = 0;
  /** That place, or where a tail begins; and the sign of the way from the mass to there. */
  lossPosition: f64 = 0;
  outward: f64 = 0;
  /** The t of an inner node that towers over its neighbours, or NaN. Halves that are cut elsewhere may not see it again. */
  spike: f64 = NaN;
  count: i32 = 0;
  readonly positions: Doubles = doubles(NODES);
  /** Weight times density at each node. The ends of a continuous panel have no weight. */
  readonly terms: Doubles = doubles(NODES);

  /** The mass that lies where doubles cannot follow, roughly. */
  get lost(): f64 {
    return this.cliff + (this.isTail && this.isFinal ? this.error : 0);
  }

  clear(): void {
    this.isTail = false;
    this.isFinal = false;
    this.mass = 0;
    this.error = 0;
    this.inherited = 0;
    this.cliff = 0;
    this.spike = NaN;
    this.count = 0;
  }

  rescale(factor: f64): void {
    this.mass *= factor;
    if (this.error < Infinity) this.error *= factor;
    this.inherited *= factor;
    this.cliff *= factor;
    for (let i = 0; i < this.count; i++) this.terms[i] *= factor;
  }
}

/** How a line is cut into panels and summed: over real numbers, or over whole ones. */
export abstract class PanelRule {
  /** The t of each node of the panel that was placed last. */
  readonly abscissae: Doubles = doubles(NODES);
  /** dx/dt at those nodes. */
  readonly stretches: Doubles = doubles(NODES);

  /** The t at which a side reaches a position. */
  abstract abscissaOf(side: Side, position: f64): f64;
  /** The end of the panel that follows one ending at t. */
  abstract nextEdge(side: Side, t: f64): f64;
  /** Where to halve a panel, or NaN where it cannot be. */
  abstract middleOf(panel: Panel): f64;
  /** Sets the panel's count and positions. */
  abstract place(panel: Panel): void;
  /** Sets the panel's terms and error from the densities in t at its nodes. */
  abstract weigh(panel: Panel, densities: Doubles): void;
}
