import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Carried } from "../generated/results";
import { BLOCK, BLOCK_BYTES, Columns, combineColumns } from "../importance/columns";
import { RUN, SHIFTS } from "../importance/sequence";
import { add, firstLane, mul, secondLane, splat, sumOfLanes } from "../math";
import { log } from "../math/scalar";
import { Slice } from "../tape";
import { clear } from "./vectors";

/** Standard errors in the error of a sampled fund: Student's quantile at 15 degrees of freedom, for 0.1%. */
const QUANTILE: f64 = 4.1;
/** A block of points goes through this many periods at a time, and so stays in the cache. */
const STRETCH: i32 = 32;
/** A period's sums: the wealth of each run, the difference from the coarser rule, and the largest growth. */
const SUMS: i32 = SHIFTS + 2;

/**
 * Money that is spread over constant portfolios and left there. With the points of an integral for the portfolios
 * and its weights for the stakes, the fund's wealth is that integral, carried on through later periods.
 */
export class Fund {
  /** The relative error of the last wealth that was read. */
  private error: f64 = 0;
  /** The most by which any portfolio had outgrown the fund there. */
  private lead: f64 = 0;
  private count: i32;
  /** Whether the points are draws, in the independent runs of importance/sequence.ts, and not the nodes of a rule. */
  private sampled: bool;
  /** A portfolio's weights, its stake, what a coarser rule's stake differs by, and its growth so far. */
  private points: Columns;
  /** For each period of a stretch: 0, then the returns. */
  private returns: Doubles;
  private sums: Doubles = doubles(STRETCH * SUMS);
  private gains: Doubles = doubles(BLOCK);

  /** The weights of the `portfolios` are the stakes. `weightErrors` is the address of their differences, or 0 for draws. */
  constructor(
    portfolios: Points,
    weightErrors: usize,
    private assets: i32,
  ) {
    const count = portfolios.count;
    const points = new Columns(assets + 3, count);
    this.count = count;
    this.sampled = weightErrors === 0;
    this.points = points;
    this.returns = doubles(STRETCH * (assets + 1));
    for (let field = 0; field < assets + 2; field++) {
      const column =
        field < assets ? portfolios.column(field) : field > assets && weightErrors ? weightErrors : portfolios.weights;
      for (let i = 0; i < count; i++) points.set(i, field, load<f64>(column + (usize(i) << 3)));
    }
    for (let i = 0; i < count; i++) points.set(i, assets + 2, 1);
  }

  /** Fills `sums` for the first `periods` of `returns`. Unless the growth is kept, it is only a trial. */
  private advance(periods: i32, keeps: bool): void {
    const sums = this.sums;
    const gains = addressOf(this.gains);
    clear(addressOf(sums), periods * SUMS);
    for (let first = 0; first < this.count; first += BLOCK) {
      const stakes = this.points.at(first, this.assets);
      const growths = stakes + 2 * BLOCK_BYTES;
      const kept = keeps ? growths : gains;
      for (let period = 0, at = 0; period < periods; period++, at += SUMS) {
        let ruleError = splat(0);
        let lead = splat(sums[at + SHIFTS + 1]);
        combineColumns(addressOf(this.returns, period * (this.assets + 1)), this.points.at(first), this.assets, gains);
        for (let run = 0, i: usize = 0; run < SHIFTS; run++) {
          let sum = splat(0);
          for (const end = i + usize(RUN << 3); i < end; i += 16) {
            const growth = mul(v128.load(growths + i), v128.load(gains + i));
            v128.store(kept + i, growth);
            sum = add(sum, mul(growth, v128.load(stakes + i)));
            ruleError = add(ruleError, mul(growth, v128.load(stakes + BLOCK_BYTES + i)));
            lead = f64x2.pmax(lead, growth);
          }
          sums[at + run] += sumOfLanes(sum);
        }
        sums[at + SHIFTS] += sumOfLanes(ruleError);
        sums[at + SHIFTS + 1] = max(firstLane(lead), secondLane(lead));
      }
    }
  }

  /** Reads the wealth after a period of the last stretch, and sets `error` and `lead`. */
  private wealthAfter(period: i32): f64 {
    const sums = this.sums;
    const at = period * SUMS;
    let wealth: f64 = 0;
    let squares: f64 = 0;
    for (let run = 0; run < SHIFTS; run++) wealth += sums[at + run];
    for (let run = 0; run < SHIFTS; run++) {
      const deviation = sums[at + run] / wealth - 1 / f64(SHIFTS);
      squares += deviation * deviation;
    }
    this.error = this.sampled ? QUANTILE * sqrt((squares * SHIFTS) / (SHIFTS - 1)) : abs(sums[at + SHIFTS]) / wealth;
    this.lead = wealth > 1e-250 ? sums[at + SHIFTS + 1] / wealth : Infinity;
    return wealth;
  }

  /** Takes a period's returns as multiples of their mean times `divisor`, which keeps growth in range. Gives the mean. */
  private take(periods: Points, period: i32, place: i32, divisor: f64): f64 {
    const returns = this.returns;
    const at = place * (this.assets + 1) + 1;
    let mean: f64 = 0;
    for (let i = 0; i < this.assets; i++) {
      returns[at + i] = load<f64>(periods.column(i) + (usize(period) << 3));
      mean += returns[at + i] / f64(this.assets);
    }
    for (let i = 0; i < this.assets; i++) returns[at + i] = returns[at + i] / mean / divisor;
    return mean;
  }

  /** Goes through periods for as long as the error stays within `tolerance` and the lead within `mostLead`. */
  carry(periods: Points, tolerance: f64, mostLead: f64): Carried {
    const means = doubles(STRETCH);
    for (let i = 1; i <= this.assets; i++) this.returns[i] = 1;
    this.advance(1, false);
    let last = this.wealthAfter(0);
    let logWealth = log(last);
    let error = this.error;
    const path: f64[] = [];
    for (let first = 0; first < periods.count; first += STRETCH) {
      const count = min(STRETCH, periods.count - first);
      for (let t = 0; t < count; t++) means[t] = this.take(periods, first + t, t, t === 0 ? last : 1);
      this.advance(count, true);
      for (let t = 0; t < count; t++) {
        const wealth = this.wealthAfter(t);
        if (!(this.error <= tolerance && this.lead <= mostLead)) {
          const none = new Slice(0, 0);
          return { logWealth: Slice.all(path), error, shares: none, shareErrors: none };
        }
        logWealth += log(means[t] * (t === 0 ? wealth : wealth / last));
        last = wealth;
        error = max(error, this.error);
        path.push(logWealth);
      }
    }
    const shares: f64[] = [];
    const shareErrors: f64[] = [];
    for (let asset = 1; asset <= this.assets; asset++) {
      for (let i = 1; i <= this.assets; i++) this.returns[i] = i === asset ? 1 / last : 0;
      this.advance(1, false);
      const share = this.wealthAfter(0);
      shares.push(share);
      shareErrors.push(share > 0 ? share * (this.error + error) : 0);
    }
    return { logWealth: Slice.all(path), error, shares: Slice.all(shares), shareErrors: Slice.all(shareErrors) };
  }
}
