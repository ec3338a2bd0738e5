import { addressOf, Doubles, doubles, Integers, integers } from "../arrays";
import { Points } from "../evaluate/points";
import { div, mul, sub } from "../math";
import { SimplexStep } from "./step";
import { addScaled, clear, dotOfDifference } from "./vectors";

const ITERATIONS: i32 = 500;
/** Multiplications that one solution may spend: some ten seconds. */
const BUDGET: f64 = 3e10;

/**
 * The portfolio b that maximises E log b·X, over outcomes with a column for each asset. By Jensen's inequality no
 * portfolio grows faster than b by more than the largest E Xᵢ/(b·X) − 1, which is 0 at the optimum.
 */
export class Optimum {
  readonly weights: Doubles;
  /** That largest excess, at `weights`. */
  gap: f64 = Infinity;
  /** For each asset, E Xᵢ/(b·X) − 1. At the optimum it is 0 for all that are held. */
  readonly excess: Doubles;
  /** The assets in play, but for `pivot`: the heaviest, against which they are bought and sold. */
  private working: Integers;
  private pivot: i32 = 0;
  private step: SimplexStep;
  private probabilities: usize = 0;
  // For each outcome: b·x, p/(b·x), and room to work.
  private wealth: Doubles;
  private prices: Doubles;
  private scratch: Doubles;

  constructor(
    private outcomes: Points,
    readonly assets: i32,
  ) {
    this.weights = doubles(assets);
    this.excess = doubles(assets);
    this.working = integers(assets);
    this.step = new SimplexStep(assets);
    this.wealth = doubles(outcomes.count);
    this.prices = doubles(outcomes.count);
    this.scratch = doubles(outcomes.count);
  }

  private returnOf(asset: i32, row: i32): f64 {
    return load<f64>(this.outcomes.column(asset) + (usize(row) << 3));
  }

  /** Starts from a few assets that no outcome nearly ruins: the optimum seldom holds many. */
  restart(): void {
    const rows = this.outcomes.count;
    clear(addressOf(this.weights), this.assets);
    clear(addressOf(this.wealth), rows);
    for (let row = 0; row < rows; row++) {
      let best = 0;
      for (let i = 1; i < this.assets; i++) if (this.returnOf(i, row) > this.returnOf(best, row)) best = i;
      if (this.wealth[row] >= 0.01 * this.returnOf(best, row)) continue;
      this.weights[best] = 1;
      addScaled(addressOf(this.wealth), 1, this.outcomes.column(best), rows);
    }
  }

  /** Improves the present weights until the excesses meet the tolerance, or rounding or the budget stops it. */
  solve(probabilities: usize, tolerance: f64): void {
    this.probabilities = probabilities;
    this.step.work = 0;
    let least = Infinity;
    for (let iteration = 0, stalls = 0; ; iteration++) {
      const imbalance = this.measure();
      // A tiny weight hardly moves the gap, but decides the wealth where only its asset pays.
      const residual = max(this.gap, imbalance);
      if (this.gap < 1e-11 && residual > 0.9 * least) stalls++;
      least = min(least, residual);
      // Where returns are tiny, so is every residual, and the last period's weights would never move.
      if ((residual <= tolerance && iteration > 0) || stalls === 3 || iteration === ITERATIONS) return;
      if (imbalance > 0.25 && iteration % 2 === 0) this.rescale();
      else if (!this.takeNewtonStep()) return;
    }
  }

  /** Sets `excess` and `gap`, and gives the largest size of an excess among the assets that are held. */
  private measure(): f64 {
    const rows = this.outcomes.count;
    const weights = this.weights;
    const wealth = addressOf(this.wealth);
    const prices = addressOf(this.prices);
    let total: f64 = 0;
    for (let i = 0; i < this.assets; i++) total += weights[i];
    clear(wealth, rows);
    for (let i = 0; i < this.assets; i++) {
      weights[i] /= total;
      if (weights[i] > 0) addScaled(wealth, weights[i], this.outcomes.column(i), rows);
    }
    for (let i: usize = 0; i < usize(rows) << 3; i += 16) {
      v128.store(prices + i, div(v128.load(this.probabilities + i), v128.load(wealth + i)));
    }
    let imbalance: f64 = 0;
    this.gap = 0;
    for (let i = 0; i < this.assets; i++) {
      const excess = dotOfDifference(this.outcomes.column(i), wealth, prices, rows);
      this.excess[i] = excess;
      this.gap = max(this.gap, excess);
      if (weights[i] > 0) imbalance = max(imbalance, abs(excess));
    }
    this.step.work += f64(rows) * f64(this.assets);
    return imbalance;
  }

  /** The step of Cover (1984). It takes a weight across many powers of ten, where Newton's only doubles it. */
  private rescale(): void {
    for (let i = 0; i < this.assets; i++) this.weights[i] *= max(1 + this.excess[i], 1e-12);
  }

  /** Lists the assets that are held, and as many again of those that would add most. Gives their number. */
  private choose(): i32 {
    const weights = this.weights;
    const excess = this.excess;
    let count = 0;
    for (let i = 0; i < this.assets; i++) if (weights[i] > weights[this.pivot]) this.pivot = i;
    for (let i = 0; i < this.assets; i++) if (weights[i] > 0 && i !== this.pivot) this.working[count++] = i;
    const held = count;
    for (let i = 0; i < this.assets; i++) {
      if (weights[i] > 0 || excess[i] <= 0) continue;
      let place = count;
      for (; place > held && excess[this.working[place - 1]] < excess[i]; place--) {
        this.working[place] = this.working[place - 1];
      }
      this.working[place] = i;
      count = min(count + 1, 2 * held + 2);
    }
    return count;
  }

  private differentiate(size: i32): void {
    const rows = this.outcomes.count;
    const step = this.step;
    const pivot = this.outcomes.column(this.pivot);
    const scratch = addressOf(this.scratch);
    step.resize(size);
    for (let a = 0; a < size; a++) {
      const column = this.outcomes.column(this.working[a]);
      step.weights[a] = this.weights[this.working[a]];
      step.gradient[a] = this.excess[this.working[a]] - this.excess[this.pivot];
      for (let i: usize = 0; i < usize(rows) << 3; i += 16) {
        const lead = div(sub(v128.load(column + i), v128.load(pivot + i)), v128.load(addressOf(this.wealth) + i));
        v128.store(scratch + i, mul(lead, v128.load(addressOf(this.prices) + i)));
      }
      for (let b = 0; b <= a; b++) {
        const entry = dotOfDifference(this.outcomes.column(this.working[b]), pivot, scratch, rows);
        step.curvature[a * size + b] = entry;
        step.curvature[b * size + a] = entry;
      }
    }
  }

  /** Takes a Newton step, and says whether there was one that gains. */
  private takeNewtonStep(): bool {
    const step = this.step;
    const size = this.choose();
    step.work += f64(size) * f64(size) * 0.5 * f64(this.outcomes.count + size);
    if (step.work > BUDGET) return false;
    this.differentiate(size);
    step.solve(this.weights[this.pivot], BUDGET);
    const length = this.lengthOf(size);
    if (length === 0) return false;
    for (let a = 0; a < size; a++) this.weights[this.working[a]] = max(0, step.weights[a] + length * step.change[a]);
    this.weights[this.pivot] = max(0, this.weights[this.pivot] + length * step.restChange);
    return true;
  }

  /**
   * Halves the step until it surely gains, with no logarithm taken. If it multiplies wealth by 1 + u, it gains where
   * the slope at its end is still positive, and also by log(1 + u) ≥ u − 0.65u² for u ≥ −0.3.
   */
  private lengthOf(size: i32): f64 {
    const rows = this.outcomes.count;
    const step = this.step;
    const gains = this.scratch;
    let slope: f64 = 0;
    clear(addressOf(gains), rows);
    addScaled(addressOf(gains), step.restChange, this.outcomes.column(this.pivot), rows);
    for (let a = 0; a < size; a++) {
      addScaled(addressOf(gains), step.change[a], this.outcomes.column(this.working[a]), rows);
      slope += step.change[a] * step.gradient[a];
    }
    for (let length: f64 = 1; length > 1e-18 && slope > 0; length *= 0.5) {
      let lowest: f64 = 0;
      let squares: f64 = 0;
      let lost: f64 = 0;
      for (let row = 0; row < rows; row++) {
        const p = load<f64>(this.probabilities + (usize(row) << 3));
        const u = (length * gains[row]) / this.wealth[row];
        if (p === 0) continue;
        lowest = min(lowest, u);
        squares += p * u * u;
        lost += (p * u * u) / (1 + u);
      }
      const loss = lowest >= -0.3 ? 0.65 * squares : lowest > -1 + 1e-14 ? lost : Infinity;
      if (length * slope > loss) return length;
    }
    return 0;
  }
}
