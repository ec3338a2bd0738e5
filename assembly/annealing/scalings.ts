// A scaling multiplies each parameter's distance from a center by e^(vu), for whole powers v. Where H is
// quasi-homogeneous, some powers run along its arms and cusps, however thin those are. They are found by trial, and
// kept for as long as they work.
import { Integers, integers } from "../arrays";
import { uniform } from "../random";

const KEPT: i32 = 48;
const MOST_POWER: i32 = 7;
const EXPLORING: f64 = 0.35;
/** A scaling works if it makes this share of the way that it proposes. */
const WORKING: f64 = 0.04;

export function randomBelow(count: i32): i32 {
  return min(i32(uniform() * count), count - 1);
}

export class Scaling {
  readonly powers: Integers;
  /** For each parameter, 1 to scale its distance from the crowd's center; 0 for that from 0 or its end, or for its odds. */
  readonly isCentered: Integers;

  constructor(dimension: i32) {
    this.powers = integers(dimension);
    this.isCentered = integers(dimension);
  }

  get largestPower(): i32 {
    let largest = 0;
    for (let k = 0; k < this.powers.length; k++) largest = max(largest, abs(this.powers[k]));
    return largest;
  }
}

export class Scalings {
  private kept: StaticArray<Scaling> = new StaticArray<Scaling>(KEPT);
  private count: i32 = 0;
  private trial: Scaling;
  /** The place of the last one chosen, or −1 for the trial. */
  private chosen: i32 = -1;

  constructor(private dimension: i32) {
    this.trial = new Scaling(dimension);
    for (let j = 0; j < KEPT; j++) this.kept[j] = new Scaling(dimension);
  }

  get isExploring(): bool {
    return this.chosen < 0;
  }

  choose(): Scaling {
    this.chosen = this.count > 0 && uniform() > EXPLORING ? randomBelow(this.count) : -1;
    if (this.chosen >= 0) return this.kept[this.chosen];
    do {
      if (this.count > 0 && uniform() < 0.4) this.combine();
      else this.invent();
    } while (this.trial.largestPower === 0 || this.trial.largestPower > MOST_POWER);
    return this.trial;
  }

  private invent(): void {
    const reach = uniform() < 0.6 ? 1 : 2 + randomBelow(2);
    const isPositive = uniform() < 0.4;
    const share = uniform() < 0.5 ? 1 : 2.5 / this.dimension;
    for (let k = 0; k < this.dimension; k++) {
      const power = randomBelow(2 * reach + 1) - reach;
      this.trial.powers[k] = uniform() > share ? 0 : isPositive ? abs(power) : power;
      this.trial.isCentered[k] = i32(uniform() < 0.6);
    }
  }

  /** The powers that work form a lattice, so the sum of two is likely to, and so is a neighbour of one. */
  private combine(): void {
    const first = this.kept[randomBelow(this.count)];
    const second = this.kept[randomBelow(this.count)];
    const sign = randomBelow(3) - 1;
    for (let k = 0; k < this.dimension; k++) {
      this.trial.powers[k] = first.powers[k] + sign * second.powers[k];
      this.trial.isCentered[k] = first.powers[k] !== 0 ? first.isCentered[k] : second.isCentered[k];
    }
    if (sign === 0) this.trial.powers[randomBelow(this.dimension)] += 2 * randomBelow(2) - 1;
  }

  /** Tells how well the last one did, on steps of a moderate size. */
  judge(success: f64): void {
    if (this.isExploring === success < WORKING) return;
    if (this.isExploring) {
      const place = this.count < KEPT ? this.count++ : randomBelow(KEPT);
      const spare = this.kept[place];
      this.kept[place] = this.trial;
      this.trial = spare;
    } else {
      const spare = this.kept[this.chosen];
      this.kept[this.chosen] = this.kept[--this.count];
      this.kept[this.count] = spare;
    }
  }
}
