import { copy, Doubles, doubles } from "../arrays";
import { LOG_SQRT_2PI } from "../math/gamma";
import { log } from "../math/scalar";
import { divide } from "./cholesky";

/** Room for one value of each coordinate. A literal lies in static memory, and so outlives the heap. */
const SCRATCH: Doubles = [
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
];

/** A peak over the coordinates from `first` on, with the normal shape that fits it. */
export class Mode {
  readonly size: i32;
  first: i32 = 0;
  /** A later coordinate that the optimiser leaves as it is, or −1. Its standard deviation is then 1. */
  held: i32 = -1;
  readonly point: Doubles;
  logDensity: f64 = -Infinity;
  /** R, which whitens: z = R·(θ − point). */
  readonly factor: Doubles;
  /** Whether the gradient vanishes here and the Hessian is negative definite. */
  regular: bool = false;
  /** The log of the volume of a unit cube in z. */
  logVolume: f64 = 0;
  /** Whether a search has looked around from here. A copy starts without it. */
  isSearched: bool = false;

  constructor(size: i32) {
    this.size = size;
    this.point = doubles(size);
    this.factor = doubles(size * size);
  }

  /** Laplace's approximation of the log of the mass. */
  get logMass(): f64 {
    return this.logDensity + this.logVolume + f64(this.size - this.first) * LOG_SQRT_2PI;
  }

  /** The standard deviation of a coordinate, given the earlier ones. */
  conditionalSd(coordinate: i32): f64 {
    return 1 / this.factor[coordinate * this.size + coordinate];
  }

  /** The standard deviation of a coordinate, with the others from `first` on integrated out. */
  marginalSd(coordinate: i32): f64 {
    const row = SCRATCH;
    let variance: f64 = 0;
    for (let j = coordinate; j >= this.first; j--) {
      row[j] = f64(j === coordinate);
      for (let k = j + 1; k <= coordinate; k++) row[j] -= row[k] * this.factor[k * this.size + j];
      row[j] *= this.conditionalSd(j);
      variance += row[j] * row[j];
    }
    return sqrt(variance);
  }

  /** Whether the peak is as wide as one in the log of the distance from an end at which the density is positive. */
  mayBeEdge(coordinate: i32): bool {
    return this.conditionalSd(coordinate) > 0.35 && this.conditionalSd(coordinate) < 1.05;
  }

  /** Whether doubles are fine enough here to sample the peak along every coordinate. */
  isResolved(): bool {
    for (let k = this.first; k < this.size; k++) if (this.conditionalSd(k) < 1e-14 * abs(this.point[k])) return false;
    return true;
  }

  /** Must be called after a change to `factor`. */
  measure(): void {
    this.logVolume = 0;
    for (let k = this.first; k < this.size; k++) this.logVolume -= log(this.factor[k * this.size + k]);
  }

  assign(other: Mode): void {
    this.first = other.first;
    this.logDensity = other.logDensity;
    this.regular = other.regular;
    this.isSearched = false;
    this.logVolume = other.logVolume;
    copy(this.point, other.point, this.size);
    copy(this.factor, other.factor, this.size * this.size);
  }

  /** |z|² at the θ whose coordinate k is `theta[first + k·stride]`. */
  distanceSquared(theta: Doubles, first: i32 = 0, stride: i32 = 1): f64 {
    let sum: f64 = 0;
    for (let k = this.first; k < this.size; k++) {
      let z: f64 = 0;
      for (let j = this.first; j <= k; j++) {
        z += this.factor[k * this.size + j] * (theta[first + j * stride] - this.point[j]);
      }
      sum += z * z;
    }
    return sum;
  }

  /** Writes the step in θ that raises one whitened coordinate by 1. */
  axis(coordinate: i32, out: Doubles): void {
    for (let k = 0; k < this.size; k++) out[k] = k === coordinate ? 1 : 0;
    divide(this.factor, this.size, this.first, out);
  }

  /** Turns whitened coordinates into θ, in place. */
  @inline
  unwhiten(z: Doubles): void {
    divide(this.factor, this.size, this.first, z);
    for (let k = 0; k < this.size; k++) z[k] = k < this.first ? this.point[k] : this.point[k] + z[k];
  }
}

/** A list of modes that keeps its storage when it is emptied. */
export class Modes {
  count: i32 = 0;
  private list: Mode[] = [];

  constructor(private size: i32) {}

  at(index: i32): Mode {
    return this.list[index];
  }

  static startingAt(points: StaticArray<Doubles>, size: i32): Modes {
    const starts = new Modes(size);
    const start = new Mode(size);
    for (let i = 0; i < points.length; i++) {
      for (let k = 0; k < size; k++) start.point[k] = points[i][k];
      starts.add(start);
    }
    return starts;
  }

  copy(): Modes {
    const copy = new Modes(this.size);
    for (let i = 0; i < this.count; i++) copy.add(this.list[i]);
    return copy;
  }

  /** Adds a copy, and keeps the list in order of falling mass. */
  add(mode: Mode): void {
    if (this.count === this.list.length) this.list.push(new Mode(this.size));
    const added = this.list[this.count];
    added.assign(mode);
    let place = this.count++;
    for (; place > 0 && this.list[place - 1].logMass < added.logMass; place--) this.list[place] = this.list[place - 1];
    this.list[place] = added;
  }

  remove(index: i32): void {
    const removed = this.list[index];
    for (let i = index + 1; i < this.count; i++) this.list[i - 1] = this.list[i];
    this.list[--this.count] = removed;
  }

  /** The mode to judge others by. A regular one is preferred, as a spike's mass is only a guess. */
  leader(): Mode {
    for (let i = 0; i < this.count; i++) if (this.list[i].regular) return this.list[i];
    return this.list[0];
  }

  /**
   * Whether one mode lies within |z|² < `reach` of a far wider one. A rule on the wide one's scale would step over
   * whatever narrow ridges lead away from it.
   */
  hasNarrowWithinWide(reach: f64): bool {
    for (let i = 0; i < this.count; i++) {
      const wide = this.list[i];
      for (let j = 0; j < this.count; j++) {
        const narrow = this.list[j];
        for (let k = wide.first; k < wide.size; k++) {
          if (wide.conditionalSd(k) > 5 * narrow.conditionalSd(k) && wide.distanceSquared(narrow.point) < reach)
            return true;
        }
      }
    }
    return false;
  }

  /** Drops the modes whose log mass is more than `logRatio` below the first's. */
  keepWithin(logRatio: f64): void {
    while (this.count > 1 && this.list[this.count - 1].logMass < this.list[0].logMass - logRatio) this.count--;
  }

  /** |z|² of a point, from the mode that is nearest to it. */
  leastDistanceSquared(point: Doubles): f64 {
    let least = Infinity;
    for (let i = 0; i < this.count; i++) least = min(least, this.list[i].distanceSquared(point));
    return least;
  }

  /** The index of a mode that is the same peak as this one, or −1. */
  indexOf(mode: Mode): i32 {
    for (let i = 0; i < this.count; i++) {
      const known = this.list[i];
      const near = known.regular && mode.regular ? 0.25 : 1.0;
      const alike = !known.regular || !mode.regular || abs(known.logVolume - mode.logVolume) < 0.5;
      if (alike && known.distanceSquared(mode.point) < near && mode.distanceSquared(known.point) < near) return i;
    }
    return -1;
  }
}
