import { addressOf, Doubles, doubles, Integers, integers } from "../arrays";
import { Size } from "../evaluate/op";
import { add, mul, splat, sub } from "../math";
import { Mode } from "./mode";
import { Surrogate, Target } from "./target";

/** The whitened places at which the log-density is taken along each axis. Those of a low degree come first. */
export const PLACES: StaticArray<f64> = [0, 1.75, -1.75, 3.25, -3.25, 0.875, -0.875, 4.5, -4.5, 2.5, -2.5, 5.5, -5.5];
/** The points that are evaluated together, so that all terms' values stay in the cache. */
const RUN: i32 = 8;

/** The work of a term, in operations on a value. */
export const TERM_COST: f64 = 2;

export function termsOfPolynomial(dimension: i32, degree: i32): f64 {
  let size: f64 = 1;
  for (let k = 1; k <= degree; k++) size *= f64(dimension + k) / f64(k);
  return size;
}

/** A product of factors (zₖ − place), as an earlier product times one more. */
class Term {
  coefficient: f64 = 0;
  /** The terms that have one more factor. */
  firstChild: i32 = i32.MAX_VALUE;
  endOfChildren: i32 = 0;
  isSolved: bool = false;

  /** `power` counts its factors along `axis`, which is its last axis. Along `oddAxes` axes it is an odd function. */
  constructor(
    readonly parent: i32,
    readonly axis: i32,
    readonly power: i32,
    readonly oddAxes: i32,
  ) {}
}

/**
 * With much data the log-density is nearly a parabola around its mode, and each value of it is expensive. This is that
 * parabola plus the polynomial of some total degree through the rest, in Newton's form. Each degree gains a factor √n.
 */
export class Polynomial extends Surrogate {
  degree: i32 = 0;
  /** Beyond this |z|² it is the parabola alone. */
  reach: f64 = Infinity;
  readonly mode: Mode;
  /** In order of degree. Those of the highest begin at `lastDegree`. */
  private terms: Term[] = [new Term(0, 0, 0, 0)];
  private lastDegree: i32 = 0;
  /** For a run of points: each zₖ − place, and what each term is multiplied by. */
  private factors: Doubles;
  private sums: Doubles = doubles(RUN);
  private z: Doubles;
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
    this.z = doubles(RUN * around.size);
    this.factors = doubles(RUN * around.size * PLACES.length);
    this.point = doubles(around.size);
    this.terms[0].coefficient = target.valueAt(mode.point) - mode.logDensity;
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

  get coefficients(): f64[] {
    return this.terms.map<f64>((term) => term.coefficient);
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
      this.addDegree();
    }
    this.solve(false);
  }

  restore(degree: i32, coefficients: Doubles): void {
    while (this.degree < degree) this.addDegree();
    for (let j = 0; j < this.terms.length; j++) this.terms[j].coefficient = coefficients[j];
  }

  private addDegree(): void {
    const terms = this.terms;
    const known = terms.length;
    for (let index = this.lastDegree; index < known; index++) {
      const parent = terms[index];
      parent.firstChild = terms.length;
      for (let axis = max(parent.axis, this.mode.first); axis < this.mode.size; axis++) {
        const power = axis === parent.axis ? parent.power + 1 : 1;
        terms.push(new Term(index, axis, power, parent.oddAxes + (power & 1 ? 1 : -1)));
      }
      parent.endOfChildren = terms.length;
    }
    this.sums = doubles(RUN * known);
    this.lastDegree = known;
    this.degree++;
  }

  /** Finds the missing coefficients of the last degree. */
  private solve(takesOdd: bool): void {
    const terms = this.terms;
    let count = 0;
    for (let j = max(this.lastDegree, 1); j < terms.length; j++) {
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
    for (; term > 0; term = this.terms[term].parent) {
      const factor = this.terms[term];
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
    this.sumTerms(count, this.lastDegree);
    for (let i = 0; i < count; i++) {
      const term = this.terms[this.waiting[i]];
      term.coefficient = (this.exact[i] - values[i]) / divisors[i];
      term.isSolved = true;
    }
  }

  evaluate(count: i32): void {
    this.sumTerms(count, this.terms.length);
  }

  /** Fills the target's values from its batch, with the terms before `end`, by Horner's scheme. */
  private sumTerms(count: i32, end: i32): void {
    const mode = this.mode;
    for (let first = 0; first < count; first += RUN) {
      this.whiten(first);
      this.setFactors();
      for (let j = this.terms[end - 1].parent; j >= 0; j--) this.gather(j, end);
      for (let i = 0; i < min(RUN, count - first); i++) {
        let square: f64 = 0;
        for (let k = mode.first; k < mode.size; k++) square += this.z[k * RUN + i] * this.z[k * RUN + i];
        this.target.values[first + i] = mode.logDensity + ((square > this.reach ? 0 : this.sums[i]) - 0.5 * square);
      }
    }
  }

  private setFactors(): void {
    let to = addressOf(this.factors);
    for (let power = 0; power < this.degree; power++) {
      const place = splat(PLACES[power]);
      const end = addressOf(this.z, RUN * this.mode.size);
      for (let from = addressOf(this.z); from < end; from += 16, to += 16) v128.store(to, sub(v128.load(from), place));
    }
  }

  /** Sets a term's sum: its coefficient, plus each child's factor times the child's sum. */
  @inline
  private gather(index: i32, end: i32): void {
    const terms = this.terms;
    const term = terms[index];
    const last = min(term.endOfChildren, end);
    const hasSums = term.firstChild < last && terms[term.firstChild].firstChild < end;
    let a = splat(term.coefficient);
    let b = a;
    let c = a;
    let d = a;
    for (let j = term.firstChild; j < last; j++) {
      const child = terms[j];
      const factor = addressOf(this.factors, RUN * ((child.power - 1) * this.mode.size + child.axis));
      const sum = addressOf(this.sums, RUN * j);
      const coefficient = splat(child.coefficient);
      a = add(a, mul(v128.load(factor), hasSums ? v128.load(sum) : coefficient));
      b = add(b, mul(v128.load(factor, 16), hasSums ? v128.load(sum, 16) : coefficient));
      c = add(c, mul(v128.load(factor, 32), hasSums ? v128.load(sum, 32) : coefficient));
      d = add(d, mul(v128.load(factor, 48), hasSums ? v128.load(sum, 48) : coefficient));
    }
    const out = addressOf(this.sums, RUN * index);
    v128.store(out, a);
    v128.store(out, b, 16);
    v128.store(out, c, 32);
    v128.store(out, d, 48);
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
        v128.store(addressOf(this.z, k * RUN + i), sum);
      }
    }
  }
}
