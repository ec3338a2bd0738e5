import { Doubles, Integers, integers } from "../arrays";
import { BLOCK, Columns } from "../importance/columns";
import { Importance } from "../importance/importance";
import { Field } from "../importance/pool";
import { MOST_COMPONENTS } from "../importance/proposal";
import { exp } from "../math/scalar";
import { uniform } from "../random";
import { fillUniform } from "../random/generator";

/** The share of the mass that may lie above the bound on the weights, where it is drawn too seldom. */
const EXCESS: f64 = 3e-4;

/** Independent draws by rejection from a proposal that importance sampling has fitted. */
export class Rejection {
  /** A block of candidates for each component, with their log weights, and how many of them are left. */
  private candidates: Columns;
  private left: Integers = integers(MOST_COMPONENTS);
  private logMean: f64 = 0;
  private bound: f64 = 1;

  /** `point` holds the discrete coordinates, and takes the draws. */
  constructor(
    private importance: Importance,
    private point: Doubles,
  ) {
    this.candidates = new Columns(importance.proposal.dimension + 1, MOST_COMPONENTS * BLOCK);
  }

  private excessOver(bound: f64): f64 {
    const sampler = this.importance.sampler;
    let excess: f64 = 0;
    for (let i = 0; i < sampler.pool.count; i++) {
      excess += sampler.shareOf(i) * max(exp(sampler.pool.get(i, Field.LogWeight) - this.logMean) - bound, 0);
    }
    return excess;
  }

  /** Sets the bound from the last sample, whose estimate is given, with room to spare. */
  prepare(logMean: f64): void {
    this.logMean = logMean;
    this.bound = 1;
    while (this.excessOver(this.bound) > EXCESS) this.bound *= 1.5;
    this.bound *= 2;
    for (let c = 0; c < MOST_COMPONENTS; c++) this.left[c] = 0;
  }

  /** The place of a fresh candidate. */
  private propose(): i32 {
    const proposal = this.importance.proposal;
    let c = proposal.count - 1;
    for (let rest = uniform() - proposal.at(c).share; rest > 0 && c > 0; ) rest -= proposal.at(--c).share;
    if (this.left[c] === 0) {
      const block = this.candidates.at(c * BLOCK);
      fillUniform(block, proposal.dimension * BLOCK);
      proposal.weigh(proposal.at(c), this.point, block, this.candidates.at(c * BLOCK, proposal.dimension));
      this.left[c] = BLOCK;
    }
    return c * BLOCK + --this.left[c];
  }

  /** Puts a draw into `point`, unless the budget runs out. */
  next(): bool {
    const target = this.importance.proposal.target;
    while (target.budget > 0) {
      const place = this.propose();
      if (uniform() * this.bound > exp(this.candidates.get(place, target.continuous) - this.logMean)) continue;
      for (let k = 0; k < target.continuous; k++) this.point[target.order[k]] = this.candidates.get(place, k);
      return true;
    }
    return false;
  }
}
