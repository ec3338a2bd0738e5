import { addressOf, Doubles, doubles } from "../arrays";
import { add, mul, splat, sub } from "../math";
import { Tape } from "../tape";

/** The points that are evaluated together, so that all terms' values stay in the cache. */
export const RUN: i32 = 8;

/** The work of a term, in operations on a value. */
export const TERM_COST: f64 = 2;

export function termsOfPolynomial(dimension: i32, degree: i32): f64 {
  let size: f64 = 1;
  for (let k = 1; k <= degree; k++) size *= f64(dimension + k) / f64(k);
  return size;
}

/** A product of factors (zₖ − place), as an earlier product times one more. */
export class Term {
  coefficient: f64 = 0;
  /** The terms that have one more factor: one for each axis from its own on. */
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

/** A polynomial of some total degree in the variables from `first` up to `size`, evaluated by Horner's scheme. */
export class Horner {
  degree: i32 = 0;
  /** In order of degree. Those of the highest begin at `lastDegree`. */
  readonly terms: Term[] = [new Term(0, 0, 0, 0)];
  lastDegree: i32 = 0;
  /** For the caller to fill: variable k of the i-th point of a run is at index k·RUN + i. */
  readonly z: Doubles;
  /** What each term is multiplied by. After `sumUpTo`, the first `RUN` are the polynomial's values. */
  sums: Doubles = doubles(RUN);
  /** Each zₖ − place. */
  private factors: Doubles;

  /** It is in Newton's form, with one of `places` for each power. Where all are 0, the terms are monomials. */
  constructor(
    private first: i32,
    private size: i32,
    private places: StaticArray<f64>,
  ) {
    this.z = doubles(RUN * size);
    this.factors = doubles(RUN * size * places.length);
  }

  addDegree(): void {
    const terms = this.terms;
    const known = terms.length;
    for (let index = this.lastDegree; index < known; index++) {
      const parent = terms[index];
      parent.firstChild = terms.length;
      for (let axis = max(parent.axis, this.first); axis < this.size; axis++) {
        const power = axis === parent.axis ? parent.power + 1 : 1;
        terms.push(new Term(index, axis, power, parent.oddAxes + (power & 1 ? 1 : -1)));
      }
      parent.endOfChildren = terms.length;
    }
    this.sums = doubles(RUN * known);
    this.lastDegree = known;
    this.degree++;
  }

  /** Its degree and its coefficients. */
  describe(): f64[] {
    return [f64(this.degree)].concat(this.terms.map<f64>((term) => term.coefficient));
  }

  restore(description: Tape): void {
    for (const degree = description.integer(); this.degree < degree; ) this.addDegree();
    for (let j = 0; j < this.terms.length; j++) this.terms[j].coefficient = description.double();
  }

  /** Adds up the terms before `end`, at the run of points in `z`. */
  sumUpTo(end: i32): void {
    this.setFactors();
    const terms = this.terms;
    let j = terms[end - 1].parent;
    for (; j >= 0 && terms[terms[j].firstChild].firstChild >= end; j--) inline.always(this.gather(j, end, false));
    for (; j >= 0; j--) inline.always(this.gather(j, end, true));
  }

  private setFactors(): void {
    let to = addressOf(this.factors);
    for (let power = 0; power < this.degree; power++) {
      const place = splat(this.places[power]);
      const end = addressOf(this.z, RUN * this.size);
      for (let from = addressOf(this.z); from < end; from += 16, to += 16) v128.store(to, sub(v128.load(from), place));
    }
  }

  /** Sets a term's sum: its coefficient, plus each child's factor times the child's sum or, without `hasSums`, coefficient. */
  private gather(index: i32, end: i32, hasSums: bool): void {
    const terms = this.terms;
    const term = terms[index];
    const last = min(term.endOfChildren, end);
    let a = splat(term.coefficient);
    let b = a;
    let c = a;
    let d = a;
    // Only the first child has an earlier factor along its axis.
    let plain = addressOf(this.factors, RUN * max(term.axis, this.first));
    let factor = plain + usize(8 * RUN * term.power * this.size);
    let sum = addressOf(this.sums, RUN * term.firstChild);
    for (let j = term.firstChild; j < last; j++, plain += 8 * RUN, factor = plain, sum += 8 * RUN) {
      const coefficient = splat(terms[j].coefficient);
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
}
