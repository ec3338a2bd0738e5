import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { BLOCK, BLOCK_BYTES, Columns, combineColumns } from "../importance/columns";
import { RUN, SHIFTS } from "../importance/sequence";
import { add, firstLane, mul, secondLane, splat, sumOfLanes } from "../math";
import { log } from "../math/scalar";
import { Tape } from "../tape";

/** Standard errors in the error of a sampled fund: Student's quantile at 15 degrees of freedom, for 0.1%. */
const QUANTILE: f64 = 4.1;

/**
 * Money that is spread over constant portfolios and left there. With the points of an integral for the portfolios
 * and its weights for the stakes, the fund's wealth is that integral, carried on through later periods.
 */
export class Fund {
  /** The relative error of the last valuation. */
  error: f64 = 0;
  /** The most by which any portfolio has outgrown the fund. */
  lead: f64 = 0;
  private count: i32;
  /** Whether the points are draws, in the independent runs of importance/sequence.ts, and not the nodes of a rule. */
  private sampled: bool;
  /** A portfolio's weights; its stake, and what a coarser rule's differs by; its growth so far and after one more period. */
  private points: Columns;
  private current: i32;
  private next: i32;
  /** 0, then the returns of a period. */
  private coefficients: Doubles;
  private runs: Doubles = doubles(SHIFTS);

  constructor(
    tape: Tape,
    private assets: i32,
  ) {
    const count = tape.integer();
    const points = new Columns(assets + 4, count);
    this.count = count;
    this.sampled = tape.flag();
    this.points = points;
    this.current = assets + 2;
    this.next = assets + 3;
    this.coefficients = doubles(assets + 1);
    for (let field = 0; field < assets + 2; field++)
      for (let i = 0; i < count; i++) points.set(i, field, tape.double());
    for (let i = 0; i < count; i++) points.set(i, assets + 2, 1);
  }

  /** The wealth after a period with the returns in `coefficients`. */
  private value(): f64 {
    const points = this.points;
    const runs = this.runs;
    let doubt = splat(0);
    let lead = splat(0);
    for (let run = 0; run < SHIFTS; run++) runs[run] = 0;
    for (let first = 0; first < this.count; first += BLOCK) {
      const stakes = points.at(first, this.assets);
      const current = points.at(first, this.current);
      const next = points.at(first, this.next);
      combineColumns(addressOf(this.coefficients), points.at(first), this.assets, next);
      for (let run = 0, i: usize = 0; run < SHIFTS; run++) {
        let sum = splat(0);
        for (const end = i + usize(RUN << 3); i < end; i += 16) {
          const growth = mul(v128.load(current + i), v128.load(next + i));
          v128.store(next + i, growth);
          sum = add(sum, mul(growth, v128.load(stakes + i)));
          doubt = add(doubt, mul(growth, v128.load(stakes + BLOCK_BYTES + i)));
          lead = f64x2.pmax(lead, growth);
        }
        runs[run] += sumOfLanes(sum);
      }
    }
    let wealth: f64 = 0;
    let squares: f64 = 0;
    for (let run = 0; run < SHIFTS; run++) wealth += runs[run];
    for (let run = 0; run < SHIFTS; run++) squares += (runs[run] - wealth / SHIFTS) * (runs[run] - wealth / SHIFTS);
    const spread = this.sampled ? QUANTILE * sqrt((squares * SHIFTS) / (SHIFTS - 1)) : abs(sumOfLanes(doubt));
    this.error = spread / wealth;
    this.lead = max(firstLane(lead), secondLane(lead)) / wealth;
    return wealth;
  }

  /**
   * Goes through periods for as long as the error stays within `tolerance` and the lead within `mostLead`. Gives the
   * largest error, the lead at the last look and the number of periods done; the log wealth after each; and
   * after the last of all, each asset's share of the fund and the error of that.
   */
  carry(periods: Points, tolerance: f64, mostLead: f64): f64[] {
    const out: f64[] = [0, 0, 0];
    const coefficients = this.coefficients;
    for (let i = 1; i <= this.assets; i++) coefficients[i] = 1;
    // Growth is kept as a multiple of the fund's, by a division of the next period's returns.
    let last = this.value();
    let logWealth = log(last);
    out[0] = this.error;
    for (let period = 0; period < periods.count; period++) {
      for (let i = 0; i < this.assets; i++)
        coefficients[i + 1] = load<f64>(periods.column(i) + (usize(period) << 3)) / last;
      const wealth = this.value();
      out[1] = this.lead;
      if (!(this.error <= tolerance && this.lead <= mostLead)) return out;
      const done = this.current;
      this.current = this.next;
      this.next = done;
      last = wealth;
      logWealth += log(wealth);
      out[0] = max(out[0], this.error);
      out[2] = period + 1;
      out.push(logWealth);
    }
    for (let asset = 1; asset <= this.assets; asset++) {
      for (let i = 1; i <= this.assets; i++) coefficients[i] = i === asset ? 1 / last : 0;
      const share = this.value();
      out.push(share);
      out.push(share > 0 ? share * (this.error + out[0]) : 0);
    }
    return out;
  }
}
