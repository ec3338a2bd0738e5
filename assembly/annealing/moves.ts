// Metropolis–Hastings moves that leave the law ∝ e^(−nH)·prior as it is. Each makes one proposal for a whole batch.
import { addressOf, copy, Doubles, doubles } from "../arrays";
import { Program } from "../evaluate/program";
import { exp as expLanes, log as logLanes, mul, splat } from "../math";
import { exp, log } from "../math/scalar";
import { uniform } from "../random";
import { fillExponential, fillNormal } from "../random/ziggurat";
import { Axis, Batch, SIZE } from "./batch";
import { Outline } from "./outline";
import { randomBelow, Scalings } from "./scalings";

function logUniform(least: f64, most: f64): f64 {
  return least * exp(uniform() * log(most / least));
}

export class Moves {
  /** The present n. */
  size: f64 = 0;
  /** About the longest way in log distance that a scaling can go. */
  reach: f64 = 1;
  private proposal: Batch;
  private scalings: Scalings;
  /** The ratio of the proposal's densities is the product of the second and the exponential of the first. */
  private logRatios: Doubles = doubles(SIZE);
  private ratios: Doubles = doubles(SIZE);
  private normals: Doubles = doubles(SIZE);
  private scratch: Doubles = doubles(SIZE);

  /** Each of the `slopes` gives, after H and the log prior, Σ r ∂r and Σ (∂r)² for H = Σ r² and one coordinate. */
  constructor(
    private value: Program,
    private slopes: StaticArray<Program>,
    private axes: StaticArray<Axis>,
    private outline: Outline,
  ) {
    this.proposal = new Batch(axes.length);
    this.scalings = new Scalings(axes.length);
  }

  /** `others` is a batch that is not being moved. */
  move(batch: Batch, others: Batch): void {
    copy(this.proposal.coordinates, batch.coordinates, batch.dimension * SIZE);
    this.logRatios.fill(0);
    this.ratios.fill(1);
    fillNormal(addressOf(this.normals), SIZE);
    const choice = uniform();
    if (choice < 0.3) this.refresh(batch, randomBelow(batch.dimension), false);
    else if (choice < 0.5 && batch.dimension > 1) this.slide(batch);
    else if (choice < 0.92) this.scale(batch);
    else this.follow(batch, others);
  }

  /** Accepts or rejects each proposal, and gives the share of the normal draws' squares, capped at 1, that was accepted. */
  private decide(batch: Batch): f64 {
    const proposal = this.proposal;
    const slack = this.scratch;
    fillExponential(addressOf(slack), SIZE);
    for (let i = 0; i < SIZE; i += 2)
      v128.store(addressOf(this.ratios, i), logLanes(v128.load(addressOf(this.ratios, i))));
    let way: f64 = 0;
    for (let i = 0; i < SIZE; i++) {
      const gain =
        this.size * (batch.distances[i] - proposal.distances[i]) + proposal.logPriors[i] - batch.logPriors[i];
      if (!(gain + this.logRatios[i] + this.ratios[i] + slack[i] > 0 && proposal.logPriors[i] < Infinity)) continue;
      batch.take(i, proposal, i);
      way += min(this.normals[i] * this.normals[i], 1);
    }
    return way / (0.5 * SIZE);
  }

  /**
   * Draws coordinate k from the Gauss–Newton approximation of its law given the others. Where those `haveMoved` in the
   * proposal, this leads back onto a ridge.
   */
  private refresh(batch: Batch, k: i32, haveMoved: bool): void {
    const program = this.slopes[k];
    const twice = 2 * this.size;
    const spread = this.outline.spreads[k] * logUniform(0.1, 2);
    const least = 1 / (spread * spread);
    const proposed = this.proposal.coordinates;
    const present = batch.coordinates;
    const before = this.scratch;
    program.run(proposed, SIZE);
    for (let i = 0; i < SIZE; i++) {
      const precision = twice * program.output(3, i) + least;
      before[i] = present[k * SIZE + i];
      proposed[k * SIZE + i] += (this.normals[i] * sqrt(precision) - twice * program.output(2, i)) / precision;
      this.ratios[i] /= sqrt(precision);
    }
    this.proposal.evaluate(haveMoved ? this.value : program);
    if (haveMoved) {
      for (let i = 0; i < SIZE; i++) present[k * SIZE + i] = proposed[k * SIZE + i];
      program.run(present, SIZE);
      for (let i = 0; i < SIZE; i++) present[k * SIZE + i] = before[i];
    }
    for (let i = 0; i < SIZE; i++) {
      const precision = twice * program.output(3, i) + least;
      const back = (before[i] - proposed[k * SIZE + i]) * precision + twice * program.output(2, i);
      this.logRatios[i] = 0.5 * (this.normals[i] * this.normals[i] - (back * back) / precision);
      this.ratios[i] *= sqrt(precision);
    }
    this.decide(batch);
  }

  /** Proposes a parameter's value, where the step to it was taken in the parameter and not in its coordinate. */
  private propose(axis: Axis, at: i32, from: f64, to: f64): void {
    this.proposal.coordinates[at] = axis.coordinateOf(to);
    this.ratios[at & (SIZE - 1)] *= axis.slopeAt(from) / axis.slopeAt(to);
  }

  /** Proposes to multiply a parameter's distance from its center by e^(`rate`·z), for the normal draws z. */
  private stretch(k: i32, rate: f64, isCentered: bool): void {
    const axis = this.axes[k];
    const center = isCentered ? this.outline.centers[k] : -axis.origin;
    const factors = this.scratch;
    const proposed = this.proposal.coordinates;
    if (axis.isBounded && !(isCentered && center > axis.lower && center < axis.upper)) {
      for (let i = 0; i < SIZE; i++) proposed[k * SIZE + i] += rate * this.normals[i];
      return;
    }
    for (let i = 0; i < SIZE; i += 2) {
      v128.store(addressOf(factors, i), expLanes(mul(splat(rate), v128.load(addressOf(this.normals, i)))));
    }
    for (let i = 0; i < SIZE; i++) {
      const from = axis.isBounded ? axis.valueAt(proposed[k * SIZE + i]) : proposed[k * SIZE + i];
      const to = center + (from - center) * factors[i];
      if (axis.isBounded) this.propose(axis, k * SIZE + i, from, to);
      else proposed[k * SIZE + i] = to;
      // A distance that rounding has blurred has no way back.
      const isResolved = min(abs(from - center), abs(to - center)) > 4e-15 * abs(center);
      this.ratios[i] *= isResolved ? factors[i] : 0;
    }
  }

  private scale(batch: Batch): void {
    const scaling = this.scalings.choose();
    const step = this.scalings.isExploring ? 1.5 : logUniform(0.6, uniform() < 0.5 ? 3 : this.reach);
    for (let k = 0; k < batch.dimension; k++) {
      const rate = (step * scaling.powers[k]) / scaling.largestPower;
      if (rate !== 0) this.stretch(k, rate, scaling.isCentered[k] !== 0);
    }
    this.proposal.evaluate(this.value);
    const success = this.decide(batch);
    if (step < 2) this.scalings.judge(success);
  }

  /** Stretches one coordinate, and lets another make up for it. This follows a ridge that is curved. */
  private slide(batch: Batch): void {
    const k = randomBelow(batch.dimension);
    this.stretch(k, logUniform(0.2, 3), uniform() < 0.6);
    fillNormal(addressOf(this.normals), SIZE);
    this.refresh(batch, (k + 1 + randomBelow(batch.dimension - 1)) % batch.dimension, true);
  }

  /** Steps along the difference of two other particles (ter Braak 2006), which follows a straight ridge. */
  private follow(batch: Batch, others: Batch): void {
    const share = logUniform(0.1, 1.5);
    const first = randomBelow(SIZE);
    const second = randomBelow(SIZE);
    const isInParameters = uniform() < 0.5;
    const values = this.scratch;
    for (let k = 0; k < batch.dimension; k++) {
      const axis = this.axes[k];
      const converts = isInParameters && axis.isBounded;
      for (let i = 0; i < SIZE; i++) {
        values[i] = converts ? axis.valueAt(others.coordinates[k * SIZE + i]) : others.coordinates[k * SIZE + i];
      }
      for (let i = 0; i < SIZE; i++) {
        const step = share * this.normals[i] * (values[(i + first) & (SIZE - 1)] - values[(i + second) & (SIZE - 1)]);
        const from = converts ? axis.valueAt(batch.coordinates[k * SIZE + i]) : 0;
        if (converts) this.propose(axis, k * SIZE + i, from, from + step);
        else this.proposal.coordinates[k * SIZE + i] += step;
      }
    }
    this.proposal.evaluate(this.value);
    this.decide(batch);
  }
}
