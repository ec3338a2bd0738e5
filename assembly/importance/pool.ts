import { exp } from "../math/scalar";
import { uniform } from "../random";
import { BLOCK, Columns } from "./columns";

export const POOL_SIZE: i32 = 65536;

/** What the pool knows of a point, in the fields after its coordinates. */
export enum Field {
  /** log(target / proposal) */
  LogWeight,
  Stratum,
  /** The probability with which it was kept. */
  Chance,
  /** The log-density of a proposal that is being fitted. */
  LogFitted,
  Count,
}

/** The sampled points. When there are too many it keeps a random part, in which all the heavy ones are. */
export class Pool {
  count: i32 = 0;
  readonly points: Columns;
  private rate: f64 = 1;
  private logMean: f64 = 0;

  constructor(private dimension: i32) {
    this.points = new Columns(dimension + Field.Count, POOL_SIZE);
  }

  clear(): void {
    this.count = 0;
    this.rate = 1;
  }

  @inline
  get(point: i32, field: Field): f64 {
    return this.points.get(point, this.dimension + field);
  }

  @inline
  addressOf(point: i32, field: Field): usize {
    return this.points.at(point, this.dimension + field);
  }

  get isFull(): bool {
    return this.count + BLOCK > POOL_SIZE;
  }

  private chanceOf(logWeight: f64): f64 {
    return this.rate === 1 ? 1 : min(1, this.rate * (1 + exp(logWeight - this.logMean)));
  }

  /** Offers it the point at an address. */
  offer(point: usize, logWeight: f64, stratum: i32): void {
    const chance = this.chanceOf(logWeight);
    if (logWeight === -Infinity || (chance < 1 && uniform() > chance)) return;
    this.points.take(this.count, point, this.dimension);
    store<f64>(this.addressOf(this.count, Field.LogWeight), logWeight);
    store<f64>(this.addressOf(this.count, Field.Stratum), stratum);
    store<f64>(this.addressOf(this.count++, Field.Chance), chance);
  }

  /** Makes room, given the log of the mean weight. */
  subsample(logMean: f64): void {
    const points = this.points;
    let kept = 0;
    this.rate *= this.rate === 1 ? 0.35 : 0.7;
    this.logMean = logMean;
    for (let i = 0; i < this.count; i++) {
      const before = this.get(i, Field.Chance);
      const chance = min(before, this.chanceOf(this.get(i, Field.LogWeight)));
      if (uniform() * before > chance) continue;
      points.take(kept, points.at(i), points.fields);
      store<f64>(this.addressOf(kept++, Field.Chance), chance);
    }
    this.count = kept;
  }
}
