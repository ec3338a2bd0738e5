import { Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { Shear } from "./shear";
import { Target } from "./target";

/** The second difference to aim for. Near a mode its step is a fiftieth of a standard deviation. */
const CURVATURE: f64 = 4e-4;
const MOST_TRIALS: i32 = 12;
const MOST_SHEARS: i32 = 3;

/**
 * The gradient and the Hessian by central differences, for a log-density that has no derivatives on the graph. Each
 * coordinate keeps its step for as long as the second difference stays well above rounding and well below 1. Differences
 * across a thin ridge would drown the curvature along it, so they are taken in coordinates that follow the ridge.
 */
export class Differences {
  /** In the order of a target's `slope`: the value, the gradient, and the Hessian's lower triangle. */
  readonly outputs: Doubles;
  private steps: Doubles;
  /** For each coordinate, the second difference over its step. */
  private seconds: Doubles;
  private gradient: Doubles;
  private hessian: Doubles;
  private shear: Shear;
  private move: Doubles;

  constructor(private target: Target) {
    const size = target.continuous;
    const steps = doubles(target.dimension);
    steps.fill(0.01);
    this.outputs = doubles(1 + size + (size * (size + 1)) / 2);
    this.steps = steps;
    this.seconds = doubles(target.dimension);
    this.gradient = doubles(target.dimension);
    this.hessian = doubles(target.dimension * target.dimension);
    this.shear = new Shear(target.dimension);
    this.move = doubles(target.dimension);
  }

  /** Places the point moved by the steps along j and k, and its mirror image, in the batch from `at` on. */
  private placePair(at: i32, point: Doubles, j: i32, k: i32): void {
    const batch = this.target.batch;
    const move = this.move;
    for (let i = 0; i < this.target.dimension; i++) move[i] = i === j || i === k ? this.steps[i] : 0;
    this.shear.pushForward(move);
    for (let i = 0; i < this.target.dimension; i++) {
      batch[i * Size.Batch + at] = point[i] + move[i];
      batch[i * Size.Batch + at + 1] = point[i] - move[i];
    }
  }

  /** Finds a step along one coordinate, and with it the slope and the second difference. */
  private along(point: Doubles, k: i32, logDensity: f64): f64 {
    const values = this.target.values;
    const wanted = max(CURVATURE, 1e-8 * abs(logDensity));
    let short: f64 = 0;
    let long = Infinity;
    let slope: f64 = 0;
    for (let trial = 0, step = this.steps[k]; trial <= MOST_TRIALS; trial++) {
      step = max(step, 1e-15 * abs(point[k]));
      step = point[k] + step - point[k];
      this.steps[k] = step;
      this.placePair(0, point, k, k);
      this.target.evaluate(2);
      const first = 0.5 * (values[0] - values[1]);
      const second = values[0] - logDensity + (values[1] - logDensity);
      // Where the density is straight, the first difference bounds the step.
      const excess = max(sqrt(abs(second) / wanted), abs(first) / (0.1 + 0.01 * abs(logDensity)));
      this.seconds[k] = second;
      slope = first / step;
      if (excess > 0.2 && excess < 3) break;
      if (excess < 1) short = step;
      else long = step;
      if (trial === MOST_TRIALS - 1 && short > 0) step = short;
      else if (short > 0 && long < Infinity) step = sqrt(short * long);
      else step *= excess < Infinity ? max(1e-4, min(1 / excess, 100)) : 1e-4;
    }
    return slope;
  }

  /** Sets `gradient` and `hessian`, in the sheared coordinates. */
  private measure(point: Doubles, from: i32, held: i32, logDensity: f64): void {
    const target = this.target;
    const size = target.dimension;
    const hessian = this.hessian;
    for (let k = from; k < size; k++) {
      if (k === held) continue;
      this.gradient[k] = this.along(point, k, logDensity);
      hessian[k * size + k] = this.seconds[k] / (this.steps[k] * this.steps[k]);
      for (let j = from; j < k; j++) this.placePair(2 * (j - from), point, j === held ? k : j, k);
      if (k > from) target.evaluate(2 * (k - from));
      for (let j = from; j < k; j++) {
        const both = target.values[2 * (j - from)] - logDensity + (target.values[2 * (j - from) + 1] - logDensity);
        hessian[k * size + j] = (both - this.seconds[j] - this.seconds[k]) / (2 * this.steps[j] * this.steps[k]);
        hessian[j * size + k] = hessian[k * size + j];
      }
    }
  }

  /** Differentiates in the coordinates from `from` on, but for `held`, and gives the log-density. */
  at(point: Doubles, from: i32, held: i32): f64 {
    const target = this.target;
    const shear = this.shear;
    const size = target.dimension;
    const first = target.discrete;
    const logDensity = target.valueAt(point);
    if (!(logDensity > -Infinity)) return logDensity;
    shear.restrict(from, held);
    this.measure(point, from, held, logDensity);
    for (let i = 0; i < MOST_SHEARS && shear.follow(this.hessian); i++) this.measure(point, from, held, logDensity);
    shear.pullBack(this.gradient, 0, 1);
    for (let k = from; k < size; k++) shear.pullBack(this.hessian, k, size);
    for (let k = from; k < size; k++) {
      const row = 1 + target.continuous + (((k - first) * (k - first + 1)) >> 1) - first;
      shear.pullBack(this.hessian, k * size, 1);
      this.outputs[1 + k - first] = this.gradient[k];
      for (let j = from; j <= k; j++) this.outputs[row + j] = this.hessian[k * size + j];
    }
    return logDensity;
  }
}
