import { addressOf, Doubles, doubles } from "../arrays";
import { add, choose, div, exp, inBoth, log, mul, splat, sub } from "../math";
import { flooredDecay } from "../math/exp";
import { ordinaryLog, ordinaryLog1p } from "../math/log";
import { LevelPairs } from "./level-pairs";
import { LogisticColumn } from "./results";

/** The rows after which a product is brought back toward 1. */
const RUN: i32 = 64;
/** The nodes that are taken together. */
export const NODES: i32 = 4;

/** The bytes at which the vectors of a factor (q + p·gᵏ)ʷ lie. k counts the nodes from the center. */
export enum Factor {
  Q = 0,
  P = 16,
  Weight = 32,
  /** g on each side. */
  Rising = 48,
  Falling = 64,
  /** p·gᵏ at the last node. */
  Moved = 80,
  Bytes = 96,
}

/**
 * The likelihood of two levels whose rows each add α + βz − w·log(1 + exp(a + bz)) to its log. On evenly spaced nodes each
 * exponential is a geometric sequence, so a binary row takes three operations a node, and any other a logarithm more.
 */
export class LogisticFactors {
  /** Each `LogisticColumn` of all rows, for the caller to fill. */
  readonly columns: Doubles;
  /** After `expandAt`: the log-likelihood, its slope and its negated curvature. */
  value: v128 = splat(0);
  slope: v128 = splat(0);
  curvature: v128 = splat(0);
  /** The part of that slope which `products` leave out. */
  outerSlope: v128 = splat(0);
  /** Σ w·b², the largest |b|, and the size of what was rounded. */
  squares: v128 = splat(0);
  steepest: v128 = splat(0);
  size: v128 = splat(0);
  /** A partial product falls at most this fast in its log. */
  drift: v128 = splat(0);
  /** After `advance`: by what the likelihood is divided at each node. */
  readonly products: Doubles = doubles(2 * NODES);
  /** Operations spent since the caller last counted them. */
  spent: f64 = 0;
  private factors: usize;
  private end: usize = 0;
  /** Σ w·p·b */
  private pull: v128 = splat(0);

  /** Rows that `arePlain` are binary and have no weights. `largest` is the most rows of a level. */
  constructor(
    private pairs: LevelPairs,
    largest: i32,
    private isBinary: bool,
    private arePlain: bool,
  ) {
    this.columns = doubles((isBinary ? LogisticColumn.W : LogisticColumn.Count) * pairs.points.count);
    this.factors = heap.alloc(usize(Factor.Bytes * (largest + largest / RUN + 1)));
  }

  expandAt(pair: i32, center: v128): void {
    if (this.arePlain) inline.always(this.expand(pair, center, true));
    else inline.always(this.expand(pair, center, false));
  }

  /** The rows' b wait where their growths will be. */
  private expand(pair: i32, center: v128, arePlain: bool): void {
    const columns = addressOf(this.columns);
    const stride = usize(this.pairs.points.count) << 3;
    const weights = addressOf(this.pairs.weights);
    const last = usize(this.pairs.starts[pair + 1]);
    let factor = this.factors;
    let value = splat(0);
    let linear = splat(0);
    let pull = splat(0);
    let compensated = splat(0);
    let curvature = splat(0);
    let squares = splat(0);
    let steepest = splat(0);
    let size = splat(0);
    let drift = splat(0);
    for (let at = usize(this.pairs.starts[pair]); at < last; ) {
      let product = splat(1);
      for (const end = min(at + usize(16 * RUN), last); at < end; at += 16, factor += Factor.Bytes) {
        const row = columns + at;
        let w = v128.load(weights + at);
        const isRow = f64x2.gt(w, splat(0));
        const b = v128.and(v128.load(row + stride * LogisticColumn.B), isRow);
        const x = choose(isRow, add(v128.load(row), mul(b, center)), splat(-100));
        const small = flooredDecay(x);
        const larger = div(splat(1), add(splat(1), small));
        const smaller = mul(small, larger);
        const isHigh = f64x2.gt(x, splat(0));
        const p = choose(isHigh, larger, smaller);
        let loss = f64x2.pmax(x, splat(0));
        let weighted = b;
        if (arePlain) {
          product = mul(product, larger);
          drift = add(drift, mul(p, f64x2.abs(b)));
        } else {
          if (!this.isBinary) {
            const beta = v128.and(mul(w, v128.load(row + stride * LogisticColumn.Beta)), isRow);
            const alpha = v128.and(mul(w, v128.load(row + stride * LogisticColumn.Alpha)), isRow);
            value = add(value, add(alpha, mul(beta, center)));
            linear = add(linear, beta);
            w = v128.and(mul(w, v128.load(row + stride * LogisticColumn.W)), isRow);
          }
          loss = mul(w, add(loss, ordinaryLog1p(small)));
          weighted = mul(w, b);
          size = add(size, add(w, loss));
          v128.store(factor, w, Factor.Weight);
        }
        v128.store(factor, choose(isHigh, smaller, larger), Factor.Q);
        v128.store(factor, p, Factor.P);
        v128.store(factor, b, Factor.Rising);
        value = sub(value, loss);
        pull = add(pull, mul(p, weighted));
        curvature = add(curvature, mul(mul(b, weighted), mul(smaller, larger)));
        squares = add(squares, mul(b, weighted));
        steepest = f64x2.pmax(steepest, f64x2.abs(b));
      }
      if (!arePlain) continue;
      value = add(value, log(product));
      if (at === last) break;
      // One more factor takes the linear part out of the run.
      v128.store(factor, splat(0), Factor.Q);
      v128.store(factor, splat(1), Factor.P);
      v128.store(factor, sub(compensated, pull), Factor.Rising);
      compensated = pull;
      factor += Factor.Bytes;
    }
    const rows = f64(factor - this.factors) / f64(Factor.Bytes);
    this.end = factor;
    this.value = value;
    this.pull = pull;
    this.slope = sub(linear, pull);
    this.outerSlope = sub(linear, arePlain ? compensated : pull);
    this.curvature = curvature;
    this.squares = squares;
    this.steepest = steepest;
    this.size = add(size, splat(rows));
    this.drift = f64x2.pmin(drift, mul(splat(RUN), steepest));
    this.spent += 48 * rows;
  }

  /** Under a random intercept every |b| is the same, and one exponential serves all rows. */
  setSpacing(spacing: v128): void {
    let size = splat(NaN);
    let larger = size;
    let smaller = size;
    for (let factor = this.factors; factor < this.end; factor += Factor.Bytes) {
      const b = v128.load(factor, Factor.Rising);
      if (!inBoth(f64x2.eq(f64x2.abs(b), size))) {
        size = f64x2.abs(b);
        larger = exp(mul(size, spacing));
        smaller = div(splat(1), larger);
      }
      const rises = f64x2.gt(b, splat(0));
      v128.store(factor, choose(rises, larger, smaller), Factor.Rising);
      v128.store(factor, choose(rises, smaller, larger), Factor.Falling);
    }
  }

  /** Goes on to the next nodes on the side that has a `growth`, after `done` steps. */
  @inline
  advance(growth: Factor, step: v128, done: i32): void {
    const from = usize(done === 0 ? Factor.P : Factor.Moved);
    this.spent += (f64(this.end - this.factors) / f64(Factor.Bytes)) * f64(NODES * (this.arePlain ? 4 : 24));
    if (this.arePlain) {
      inline.always(this.gather(from, usize(growth), true));
      return;
    }
    this.gather(from, usize(growth), false);
    for (let k = 0; k < NODES; k++) {
      const at = addressOf(this.products, 2 * k);
      v128.store(at, exp(sub(v128.load(at), mul(splat(f64(done + k + 1)), mul(step, this.pull)))));
    }
  }

  /** Sets `products` to the products of the factors, or to the sums of their logs. */
  private gather(from: usize, growth: usize, multiplies: bool): void {
    let a = splat(f64(multiplies));
    let b = a;
    let c = a;
    let d = a;
    for (let factor = this.factors, end = this.end; factor < end; factor += Factor.Bytes) {
      const q = v128.load(factor, Factor.Q);
      const g = v128.load(factor + growth);
      let moved = mul(v128.load(factor + from), g);
      a = taken(a, add(q, moved), factor, multiplies);
      moved = mul(moved, g);
      b = taken(b, add(q, moved), factor, multiplies);
      moved = mul(moved, g);
      c = taken(c, add(q, moved), factor, multiplies);
      moved = mul(moved, g);
      d = taken(d, add(q, moved), factor, multiplies);
      v128.store(factor, moved, Factor.Moved);
    }
    const products = addressOf(this.products);
    v128.store(products, a);
    v128.store(products, b, 16);
    v128.store(products, c, 32);
    v128.store(products, d, 48);
  }
}

/** The base is at least q, which is a normal number. Where it overflows, the log is NaN. */
function taken(total: v128, base: v128, factor: usize, multiplies: bool): v128 {
  return multiplies ? mul(total, base) : add(total, mul(v128.load(factor, Factor.Weight), ordinaryLog(base)));
}
