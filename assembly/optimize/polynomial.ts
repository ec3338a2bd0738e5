import { addressOf, Doubles, doubles, Integers, integers } from "../arrays";
import { Size } from "../evaluate/op";
import { add, mul, splat, sub } from "../math";
import { Tape } from "../tape";
import { Horner, RUN, TERM_COST, termsOfPolynomial } from "./horner";
import { Mode } from "./mode";
import { Surrogate, Target } from "./target";

/** The whitened places at which the log-density is taken along each axis. Those of a low degree come first. */
export const PLACES: StaticArray<f64> = [0, 1.75, -1.75, 3.25, -3.25, 0.875, -0.875, 4.5, -4.5, 2.5, -2.5, 5.5, -5.5];

/**
 * With much data the log-density is nearly a parabola around its mode, and each value of it is expensive. This is that
 * parabola plus the polynomial of some total degree through the rest, in Newton's form. Each degree gains a factor √n.
 */
export class Polynomial extends Surrogate {
  readonly mode: Mode;
  private form: Horner;
  private point: Doubles;
  private waiting: Integers = integers(Size.Batch);
  private exact: Doubles = doubles(Size.Batch);

  constructor(
    private target: Target,
    around: Mode,
  ) {
    super();
    const mode = new Mode(around.size);
    mode.assign(around);
    this.mode = mode;
    const form = new Horner(around.first, around.size, PLACES);
    this.form = form;
    this.point = doubles(around.size);
    form.terms[0].coefficient = target.valueAt(mode.point) - mode.logDensity;
  }

  get degree(): i32 {
    return this.form.degree;
  }

  get cost(): f64 {
    return this.costAt(this.degree);
  }

  costAt(degree: i32): f64 {
    return TERM_COST * this.sizeAt(degree);
  }

  /** The number of terms at a degree. */
  sizeAt(degree: i32): f64 {
    return termsOfPolynomial(this.mode.size - this.mode.first, degree);
  }

  /** Adds the terms up to a degree. Each takes one value, at the point where all others of its degree are 0. */
  raiseTo(degree: i32): void {
    this.raiseForMeanTo(degree);
    this.solve(true);
  }

  /** The same without the last degree's odd terms, whose mean under a normal law is 0. */
  raiseForMeanTo(degree: i32): void {
    while (this.degree < degree) {
      this.solve(true);
      this.form.addDegree();
    }
    this.solve(false);
  }

  describe(): f64[] {
    return this.form.describe();
  }

  restore(description: Tape): void {
    this.form.restore(description);
  }

  /** Finds the missing coefficients of the last degree. */
  private solve(takesOdd: bool): void {
    const terms = this.form.terms;
    let count = 0;
    for (let j = max(this.form.lastDegree, 1); j < terms.length; j++) {
      if (!terms[j].isSolved && (takesOdd || terms[j].oddAxes === 0)) this.waiting[count++] = j;
      if (count < Size.Batch && j + 1 < terms.length) continue;
      if (count > 0) this.solveWaiting(count);
      count = 0;
    }
  }

  /** Places a term's own point in the batch, and gives the term's value there. */
  private placePointOf(term: i32, at: i32): f64 {
    const z = this.point;
    let product: f64 = 1;
    z.fill(NaN);
    for (; term > 0; term = this.form.terms[term].parent) {
      const factor = this.form.terms[term];
      if (isNaN(z[factor.axis])) z[factor.axis] = PLACES[factor.power];
      product *= z[factor.axis] - PLACES[factor.power - 1];
    }
    for (let k = 0; k < this.mode.size; k++) if (isNaN(z[k])) z[k] = 0;
    this.mode.unwhiten(z);
    this.target.place(at, z);
    return product;
  }

  private solveWaiting(count: i32): void {
    const values = this.target.values;
    const divisors = doubles(count);
    for (let i = 0; i < count; i++) divisors[i] = this.placePointOf(this.waiting[i], i);
    this.target.evaluate(count);
    for (let i = 0; i < count; i++) this.exact[i] = values[i];
    this.sumTerms(count, this.form.lastDegree);
    for (let i = 0; i < count; i++) {
      const term = this.form.terms[this.waiting[i]];
      term.coefficient = (this.exact[i] - values[i]) / divisors[i];
      term.isSolved = true;
    }
  }

  evaluate(count: i32): void {
    this.sumTerms(count, this.form.terms.length);
  }

  /** Fills the target's values from its batch, with the terms before `end`. */
  private sumTerms(count: i32, end: i32): void {
    const mode = this.mode;
    for (let first = 0; first < count; first += RUN) {
      this.whiten(first);
      this.form.sumUpTo(end);
      for (let i = 0; i < min(RUN, count - first); i++) {
        let square: f64 = 0;
        for (let k = mode.first; k < mode.size; k++) square += this.form.z[k * RUN + i] * this.form.z[k * RUN + i];
        this.target.values[first + i] =
          mode.logDensity + ((square > this.reach ? 0 : this.form.sums[i]) - 0.5 * square);
      }
    }
  }

  private whiten(first: i32): void {
    const mode = this.mode;
    for (let k = mode.first; k < mode.size; k++) {
      for (let i = 0; i < RUN; i += 2) {
        let sum = splat(0);
        for (let j = mode.first; j <= k; j++) {
          const step = sub(v128.load(addressOf(this.target.batch, j * Size.Batch + first + i)), splat(mode.point[j]));
          sum = add(sum, mul(splat(mode.factor[k * mode.size + j]), step));
        }
        v128.store(addressOf(this.form.z, k * RUN + i), sum);
      }
    }
  }
}
