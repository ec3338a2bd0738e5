import { Doubles, doubles } from "../arrays";
import { exp, log } from "../math/scalar";
import { Modes } from "../optimize/mode";
import { NEGLIGIBLE, Profile } from "../optimize/profile";
import { Target } from "../optimize/target";
import { ModeNodes } from "./nodes";

/** The distance of the first probes from a mode, in its standard deviations, and the ratio of each further one. */
const NEAR: f64 = 8;
const STRIDE: f64 = 6;
/** The log of a normal density at `NEAR`, less a margin. */
const LOG_EXPECTED: f64 = -36;
/** A rule tells of the density up to this many standard deviations beyond its last node. */
const SIGHT: f64 = 2;
/** The distances from the modes, in whole standard deviations, by which a profile's mass is tallied. */
const SHELLS: i32 = 9;

/**
 * The check that is independent of the rules: the mass that lies beyond their nodes, where their agreement says nothing.
 * It is looked for along each axis of a mode, and along the profile of each nonlinear parameter.
 */
export class UnseenMass {
  /** Set once the mass has been seen to grow outward, which a rule that stops where it is small would miss. */
  levelsOff: bool = false;
  profiles: Profile[] = [];
  /** The density eight standard deviations out, as a share of the mode's mass. */
  private near: f64 = 0;
  /** The mass further out. Where the likelihood levels off, a low plateau may be as wide as the prior. */
  private far: f64 = 0;
  /**
   * A smooth density that falls short of the normal one eight standard deviations out shows a difference of at least
   * this between the low orders. With less, the fall is a cliff that they have not seen, as at the end of a flat top in
   * the likelihood.
   */
  private leastDifference: f64 = 0;
  /** The share of the profiles' mass that lies at least so many standard deviations from every mode. */
  private shells: Doubles = doubles(SHELLS);
  private point: Doubles;

  constructor(
    private target: Target,
    private nodes: ModeNodes,
    private modes: Modes,
  ) {
    this.point = doubles(target.dimension);
  }

  /**
   * The mass that a rule misses if its last nodes lie `reach` standard deviations out, and its estimates have had
   * differences up to `largestDifference`.
   */
  beyond(reach: f64, largestDifference: f64): f64 {
    if (reach + SIGHT < NEAR - 0.5 && largestDifference < this.leastDifference) return Infinity;
    return this.far + (reach + SIGHT < NEAR ? this.near : 0) + this.offRidge(reach + SIGHT);
  }

  /** The profiles' mass further than some standard deviations from every mode. */
  private offRidge(sds: f64): f64 {
    return this.profiles.length > 0 ? this.shells[i32(min(sds, f64(SHELLS - 1)))] : 0;
  }

  /** The mass that a rule misses if it follows the density outward, with nodes that thin out beyond `reach`. */
  beyondLattice(reach: f64): f64 {
    return this.levelsOff ? Infinity : this.offRidge(reach);
  }

  /**
   * Tallies the profiles' cells by their distance from the nearest mode. For a rule that `followsAxes` as far as they have
   * mass, only the distance from there counts, unless peaks may lie anywhere along them.
   */
  tally(followsAxes: bool): void {
    const shells = this.shells;
    const modes = this.modes;
    for (let shell = 0; shell < SHELLS; shell++) shells[shell] = 0;
    for (let p = 0; p < this.profiles.length; p++) {
      const cells = this.profiles[p].cells;
      const axis = this.profiles[p].axis;
      for (let cell = 0; cell < cells.count; cell++) {
        const logShare = cells.logMassOf(cell) - modes.at(0).logMass;
        if (!(logShare > -NEGLIGIBLE)) continue;
        cells.readPoint(cell, this.point);
        let least = f64(SHELLS * SHELLS);
        for (let i = 0; i < modes.count; i++) {
          const mode = modes.at(i);
          const isFollowed = followsAxes && !axis.isGridded;
          const along = isFollowed
            ? (this.point[axis.coordinate] - mode.point[axis.coordinate]) / mode.marginalSd(axis.coordinate)
            : 0;
          least = min(least, max(mode.distanceSquared(this.point) - along * along, 0));
        }
        for (let shell = 0, share = exp(logShare); shell < SHELLS && f64(shell * shell) <= least; shell++)
          shells[shell] += share;
      }
    }
  }

  private probe(sds: f64, fromEdge: f64): i32 {
    const nodes = this.nodes;
    for (let k = nodes.mode.first; k < nodes.mode.size; k++) {
      if (k !== nodes.edge) nodes.pushOnAxis(k, -sds);
      nodes.pushOnAxis(k, k === nodes.edge ? fromEdge : sds);
    }
    return nodes.count;
  }

  /** Probes the axes of `nodes.mode`. `fromEdge` is the distance from an edge that stands for eight standard deviations. */
  measure(fromEdge: f64): void {
    const nodes = this.nodes;
    const target = this.target;
    const count = this.probe(NEAR, fromEdge);
    let density = nodes.evaluate();
    let least = Infinity;
    for (let i = 0; i < count; i++) least = min(least, nodes.whole(i));
    // A cubic term that makes a difference of g moves the log by 190√g there.
    const shortfall = max(0, LOG_EXPECTED - log(least)) / 700;
    // An outlier that changes component, or a step, leaves a shoulder that neither the low orders nor the axes show.
    const hasShoulders = target.mayHaveNarrowFeatures && target.observations < 1000 && target.continuous <= 3;
    this.leastDifference = hasShoulders ? Infinity : shortfall * shortfall;
    this.near = density;
    this.far = 0;
    if (!target.isObserved || target.isConcaveFrom(nodes.mode.first)) return;
    // A polynomial tells nothing of what lies so far out.
    const surrogate = target.surrogate;
    target.surrogate = null;
    for (let times = STRIDE; density > (target.isMultimodal ? 1e-22 : 1e-11) && this.far < 1; times *= STRIDE) {
      this.probe(times * NEAR, times * fromEdge);
      const before = density;
      density = nodes.evaluate();
      this.far += density * times * NEAR * STRIDE;
      if (STRIDE * density > before && before < 1e-6) this.levelsOff = true;
    }
    target.surrogate = surrogate;
  }
}
