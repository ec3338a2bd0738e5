// Where the particles crowd, and how widely they spread.
import { countOf, Doubles, doubles } from "../arrays";
import { Axis, Batch, SIZE } from "./batch";

/** The first of the `count` consecutive values that lie closest together. */
function densest(sorted: Doubles, count: i32): i32 {
  let best = 0;
  for (let i = 1; i + count <= sorted.length; i++) {
    if (sorted[i + count - 1] - sorted[i] < sorted[best + count - 1] - sorted[best]) best = i;
  }
  return best;
}

/** The number with the fewest decimals in an interval. */
function simplest(lower: f64, upper: f64): f64 {
  for (let scale: f64 = 1; scale < 1e18; scale *= 10) {
    const candidate = nearest(0.5 * (lower + upper) * scale) / scale;
    if (candidate >= lower && candidate <= upper) return candidate;
  }
  return 0.5 * (lower + upper);
}

export class Outline {
  /** For each parameter, the value at which it is likely to be singular. */
  readonly centers: Doubles;
  /** Each coordinate's spread. */
  readonly spreads: Doubles;
  private sorted: Doubles = new StaticArray<f64>(SIZE);

  /** A singular point tends to have its coordinates among the `likelyValues`, or else round ones. */
  constructor(
    private axes: StaticArray<Axis>,
    private likelyValues: Doubles,
  ) {
    this.centers = doubles(axes.length);
    this.spreads = doubles(axes.length);
  }

  update(batches: StaticArray<Batch>): void {
    const sorted = this.sorted;
    for (let k = 0; k < this.axes.length; k++) {
      for (let i = 0; i < SIZE; i++) sorted[i] = batches[i % batches.length].coordinates[k * SIZE + i];
      sorted.sort();
      this.spreads[k] = sorted[SIZE - SIZE / 8] - sorted[SIZE / 8];
      for (let i = 0; i < SIZE; i++) sorted[i] = this.axes[k].valueAt(sorted[i]);
      if (sorted[0] > sorted[SIZE - 1]) sorted.reverse();
      this.centers[k] = this.centerOfSorted(this.axes[k].origin);
    }
  }

  private centerOfSorted(origin: f64): f64 {
    const sorted = this.sorted;
    const first = densest(sorted, SIZE / 4);
    const width = sorted[first + SIZE / 4 - 1] - sorted[first];
    const middle = sorted[first] + 0.5 * width;
    let center = simplest(middle - 1.5 * width, middle + 1.5 * width);
    let least = 2.5 * width;
    for (let j = 0; j < countOf(this.likelyValues); j++) {
      if (!(abs(this.likelyValues[j] - origin - middle) <= least)) continue;
      center = this.likelyValues[j] - origin;
      least = abs(center - middle);
    }
    return center;
  }
}
