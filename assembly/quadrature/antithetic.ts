import { addressOf, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp, log } from "../math/scalar";
import { Draw, fillDraws } from "../random";
import { ModeRule } from "./convergence";
import { ModeNodes } from "./nodes";
import { UnseenMass } from "./unseen";

/** The first level has one batch of pairs, and each further one doubles them. */
const PAIRS: i32 = Size.Batch / 2;
/** The variance of the draws exceeds the mode's by this over the dimension, so that skewed tails are met often enough. */
const WIDENING: f64 = 3;
/** The standard errors that count beside the differences between levels, and how far out the draws are taken to reach. */
const STANDARD_ERRORS: f64 = 3;
const REACH: f64 = 3;

/**
 * Importance sampling with antithetic pairs (Geweke 1988), for a nearly normal density in more dimensions than a product
 * rule can reach. With r the ratio of the density to the mode's normal approximation, the integral is Laplace's times
 * the mean of (r(z) + r(−z))/2. The pairs cancel the cubic term, so their scatter falls as 1/n, and with much data a few
 * hundred values are enough.
 */
export class Antithetic extends ModeRule {
  tolerance: f64 = 0;
  private draws: Doubles;
  private weights: Doubles = doubles(PAIRS);
  /** Over the pairs so far, with weight w and mean ratio 1 + e: the sums of w, we, w², w²e and w²e². */
  private sums: Doubles = doubles(5);

  constructor(
    private nodes: ModeNodes,
    private check: UnseenMass,
    private dimension: i32,
  ) {
    super();
    this.draws = doubles(dimension);
    this.start = f64(dimension) * LOG_SQRT_2PI;
    this.levels = 8;
    this.patience = 0;
  }

  private addPairs(): void {
    const nodes = this.nodes;
    const sums = this.sums;
    const variance = 1 + WIDENING / f64(this.dimension);
    for (let pair = 0; pair < PAIRS; pair++) {
      let squares: f64 = 0;
      fillDraws(Draw.Normal, addressOf(this.draws), this.dimension, 0, 0, 0, 0);
      for (let k = 0; k < this.dimension; k++) squares += this.draws[k] * this.draws[k];
      this.weights[pair] = exp(-0.5 * (variance - 1) * squares);
      for (let sign: f64 = -1; sign <= 1; sign += 2) {
        for (let k = 0; k < this.dimension; k++) nodes.z[nodes.mode.first + k] = sign * sqrt(variance) * this.draws[k];
        nodes.push(0.5 * variance * squares);
      }
    }
    nodes.evaluate();
    for (let pair = 0; pair < PAIRS; pair++) {
      const weight = this.weights[pair];
      const excess = weight * (0.5 * (nodes.terms[2 * pair] + nodes.terms[2 * pair + 1]) - 1);
      sums[0] += weight;
      sums[1] += excess;
      sums[2] += weight * weight;
      sums[3] += weight * excess;
      sums[4] += excess * excess;
    }
  }

  private get standardError(): f64 {
    const sums = this.sums;
    const mean = sums[1] / sums[0];
    return sqrt(max(sums[4] - 2 * mean * sums[3] + mean * mean * sums[2], 0)) / (sums[0] + sums[1]);
  }

  estimate(level: i32, _lastDifference: f64): f64 {
    // Each level takes the error down by √2, and the differences count for about as much again.
    const left = f64(1 << (this.levels - level));
    if (level > 0 && !(2 * STANDARD_ERRORS * this.standardError < this.tolerance * sqrt(left))) return NaN;
    if (level === 0) this.sums.fill(0);
    for (let batches = max(1, (1 << level) >> 1); batches > 0; batches--) this.addPairs();
    return this.start + log(1 + this.sums[1] / this.sums[0]);
  }

  neighbour(): f64 {
    return NaN;
  }

  unseen(largestDifference: f64): f64 {
    return STANDARD_ERRORS * this.standardError + this.check.beyond(REACH, max(largestDifference, this.standardError));
  }
}
