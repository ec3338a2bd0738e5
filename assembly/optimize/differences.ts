import { Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { Target } from "./target";

/** The second difference to aim for. Near a mode its step is a fiftieth of a standard deviation. */
const CURVATURE: f64 = 4e-4;
const MOST_TRIALS: i32 = 12;

/**
 * The gradient and the Hessian by central differences, for a log-density that has no derivatives on the graph. Each
 * coordinate keeps its step for as long as the second difference stays well above rounding and well below 1.
 */
export class Differences {
  /** In the order of a target's `slope`: the value, the gradient, and the Hessian's lower triangle. */
  readonly outputs: Doubles;
  private steps: Doubles;
  /** For each coordinate, the second difference over its step. */
  private seconds: Doubles;

  constructor(private target: Target) {
    const size = target.continuous;
    const steps = doubles(target.dimension);
    steps.fill(0.01);
    this.outputs = doubles(1 + size + (size * (size + 1)) / 2);
    this.steps = steps;
    this.seconds = doubles(target.dimension);
  }

  /** Places the point moved by the steps along j and k, and its mirror image, in the batch from `at` on. */
  private placePair(at: i32, point: Doubles, j: i32, k: i32): void {
    const batch = this.target.batch;
    for (let side = 0; side < 2; side++) {
      this.target.place(at + side, point);
      batch[j * Size.Batch + at + side] = point[j] + (side ? -this.steps[j] : this.steps[j]);
      batch[k * Size.Batch + at + side] = point[k] + (side ? -this.steps[k] : this.steps[k]);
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

  /** Differentiates in the coordinates from `from` on, but for `held`, and gives the log-density. */
  at(point: Doubles, from: i32, held: i32): f64 {
    const target = this.target;
    const outputs = this.outputs;
    const first = target.discrete;
    const logDensity = target.valueAt(point);
    for (let k = from; k < target.dimension && logDensity > -Infinity; k++) {
      if (k === held) continue;
      const row = 1 + target.continuous + (((k - first) * (k - first + 1)) >> 1) - first;
      outputs[1 + k - first] = this.along(point, k, logDensity);
      outputs[row + k] = this.seconds[k] / (this.steps[k] * this.steps[k]);
      for (let j = from; j < k; j++) this.placePair(2 * (j - from), point, j === held ? k : j, k);
      if (k > from) target.evaluate(2 * (k - from));
      for (let j = from; j < k; j++) {
        const both = target.values[2 * (j - from)] - logDensity + (target.values[2 * (j - from) + 1] - logDensity);
        outputs[row + j] = (both - this.seconds[j] - this.seconds[k]) / (2 * this.steps[j] * this.steps[k]);
      }
    }
    return logDensity;
  }
}
