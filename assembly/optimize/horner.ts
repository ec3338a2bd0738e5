import { addressOf, Doubles, doubles } from "../arrays";
import { add, mul, splat, sub } from "../math";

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

  /** Adds up the terms before `end`, at the run of points in `z`. */
  sumUpTo(end: i32): void {
    this.setFactors();
    for (let j = this.terms[end - 1].parent; j >= 0; j--) this.gather(j, end);
  }

  private setFactors(): void {
    let to = addressOf(this.factors);
    for (let power = 0; power < this.degree; power++) {
      const place = splat(this.places[power]);
      const end = addressOf(this.z, RUN * this.size);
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
      const factor = addressOf(this.factors, RUN * ((child.power - 1) * this.size + child.axis));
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
}
