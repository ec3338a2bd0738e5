import { addressOf, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { add, mul, splat, sub } from "../math";
import { Mode } from "./mode";
import { Surrogate, Target } from "./target";

/** The whitened places at which the log-density is taken along each axis. Those of a low degree come first. */
export const PLACES: StaticArray<f64> = [0, 1.75, -1.75, 3.25, -3.25, 0.875, -0.875, 4.5, -4.5, 2.5, -2.5, 5.5, -5.5];
/** The points that are evaluated together, so that all terms' values stay in the cache. */
const RUN: i32 = 8;

/** A product of factors (zₖ − place), as an earlier product times one more. */
class Term {
  coefficient: f64 = 0;

  /** `power` counts its factors along `axis`, which is its last axis. */
  constructor(
    readonly parent: i32,
    readonly axis: i32,
    readonly power: i32,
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
  private terms: Term[] = [new Term(0, 0, 0)];
  private lastDegree: i32 = 0;
  private products: Doubles = doubles(RUN);
  private z: Doubles;
  private point: Doubles;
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
    this.point = doubles(around.size);
    this.terms[0].coefficient = target.valueAt(mode.point) - mode.logDensity;
  }

  get cost(): f64 {
    return this.costAt(this.degree);
  }

  costAt(degree: i32): f64 {
    return 3 * this.sizeAt(degree);
  }

  /** The number of terms at a degree. */
  sizeAt(degree: i32): f64 {
    let size: f64 = 1;
    for (let k = 1; k <= degree; k++) size *= f64(this.mode.size - this.mode.first + k) / f64(k);
    return size;
  }

  /** Adds the terms up to a degree. Each takes one value, at the point where all others of its degree are 0. */
  raiseTo(degree: i32): void {
    const terms = this.terms;
    this.products = doubles(RUN * i32(this.sizeAt(degree) + 1));
    for (; this.degree < degree; this.degree++) {
      const known = terms.length;
      for (let parent = this.lastDegree; parent < known; parent++) {
        const last = terms[parent];
        for (let axis = max(last.axis, this.mode.first); axis < this.mode.size; axis++)
          terms.push(new Term(parent, axis, axis === last.axis ? last.power + 1 : 1));
      }
      this.lastDegree = known;
      for (let first = known; first < terms.length; first += Size.Batch)
        this.solveFor(first, min<i32>(Size.Batch, terms.length - first));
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

  private solveFor(first: i32, count: i32): void {
    const values = this.target.values;
    const divisors = doubles(count);
    for (let i = 0; i < count; i++) divisors[i] = this.placePointOf(first + i, i);
    this.target.evaluate(count);
    for (let i = 0; i < count; i++) this.exact[i] = values[i];
    this.sumTerms(count, this.lastDegree);
    for (let i = 0; i < count; i++) this.terms[first + i].coefficient = (this.exact[i] - values[i]) / divisors[i];
  }

  evaluate(count: i32): void {
    this.sumTerms(count, this.terms.length);
  }

  /** Fills the target's values from its batch, with the terms before `end`. */
  private sumTerms(count: i32, end: i32): void {
    const mode = this.mode;
    const terms = this.terms;
    const products = addressOf(this.products);
    const z = addressOf(this.z);
    for (let first = 0; first < count; first += RUN) {
      this.whiten(first);
      for (let lane: usize = 0; lane < usize(8 * RUN); lane += 16) v128.store(products + lane, splat(1));
      let a = splat(terms[0].coefficient);
      let b = a;
      let c = a;
      let d = a;
      for (let j = 1; j < end; j++) {
        const term = terms[j];
        const from = products + usize(8 * RUN * term.parent);
        const to = products + usize(8 * RUN * j);
        const along = z + usize(8 * RUN * term.axis);
        const place = splat(PLACES[term.power - 1]);
        const coefficient = splat(term.coefficient);
        a = add(a, mul(coefficient, extend(from, along, place, to)));
        b = add(b, mul(coefficient, extend(from + 16, along + 16, place, to + 16)));
        c = add(c, mul(coefficient, extend(from + 32, along + 32, place, to + 32)));
        d = add(d, mul(coefficient, extend(from + 48, along + 48, place, to + 48)));
      }
      v128.store(products, a);
      v128.store(products, b, 16);
      v128.store(products, c, 32);
      v128.store(products, d, 48);
      for (let i = 0; i < min(RUN, count - first); i++) {
        let square: f64 = 0;
        for (let k = mode.first; k < mode.size; k++) square += this.z[k * RUN + i] * this.z[k * RUN + i];
        this.target.values[first + i] = mode.logDensity + ((square > this.reach ? 0 : this.products[i]) - 0.5 * square);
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
        v128.store(addressOf(this.z, k * RUN + i), sum);
      }
    }
  }
}

/** Multiplies two values of a term by one more factor, and stores them. */
function extend(from: usize, z: usize, place: v128, to: usize): v128 {
  const product = mul(v128.load(from), sub(v128.load(z), place));
  v128.store(to, product);
  return product;
}
