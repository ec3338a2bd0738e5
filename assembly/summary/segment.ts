// A segment is 1, 2, 4, … or 32 neighbouring bins. It is replaced by 16 nodes tⱼ near the Chebyshev points of its
// range, with the weights
//
//   wⱼ = Σᵢ ℓⱼ(xᵢ),
//
// where ℓⱼ is the Lagrange polynomial of node j and the sum is over the segment's observations. Then Σⱼ wⱼ f(tⱼ) is the
// sum over the observations of the polynomial that interpolates f. The weights are computed from the eight moments of
// each bin, and some may be negative.
//
// The error has two parts: that of the interpolation, and what a polynomial of degree 7 misses within a bin. Both are
// estimated from the Chebyshev coefficients of f, which fall geometrically if f is analytic (Trefethen 2013,
// Approximation Theory and Approximation Practice, chapters 4 and 8).
import { doubles } from "../arrays";
import { add, cos, firstLane, mul, pair, splat, sub, sumOfLanes } from "../math";
import { Layout } from "./layout";

const NODES: i32 = Layout.Nodes;
const MOMENTS: i32 = Layout.Moments;

// Tables that are filled on first use.
const PLACES = memory.data(8 * 16, 16);
/** From a bin's moments to weights on its own eight Chebyshev points. */
const TO_POINTS = memory.data(8 * 8 * 8, 16);
/** From those to the segment's nodes: a matrix for bin i of `span`, at index span + i. */
const TO_NODES = memory.data(8 * 64 * 8 * 16, 16);
/** From values at the first half of the nodes to their Chebyshev coefficients of degree 8 to 15. */
const TO_COEFFICIENTS = memory.data(8 * 8 * 8, 16);
const SHARES = memory.data(8 * 8, 16);

function entry(table: usize, index: i32): f64 {
  return load<f64>(table + usize(index << 3));
}

function set(table: usize, index: i32, value: f64): void {
  store<f64>(table + usize(index << 3), value);
}

/** The Chebyshev polynomial of a degree at one of the zeros of that of degree `count`. */
function chebyshev(degree: i32, zero: i32, count: i32): f64 {
  return firstLane(cos(splat((Math.PI * f64((degree * (2 * zero + 1)) % (4 * count))) / f64(2 * count))));
}

/** The polynomial that is 1 at one node and 0 at the others. */
function lagrange(node: i32, t: f64): f64 {
  let above: f64 = 1;
  let below: f64 = 1;
  for (let j = 0; j < NODES; j++) {
    if (j === node) continue;
    above *= t - entry(PLACES, j);
    below *= entry(PLACES, node) - entry(PLACES, j);
  }
  return above / below;
}

function fillToPoints(): void {
  const powers = doubles(MOMENTS);
  for (let i = 0; i < MOMENTS; i++) {
    for (let k = 0; k < MOMENTS; k++) powers[k] = k === 0 ? 1 : 0;
    for (let j = 0; j < MOMENTS; j++) {
      if (j === i) continue;
      const root = chebyshev(1, j, MOMENTS);
      const gap = chebyshev(1, i, MOMENTS) - root;
      for (let k = MOMENTS - 1; k >= 0; k--) powers[k] = ((k > 0 ? powers[k - 1] : 0) - root * powers[k]) / gap;
    }
    for (let k = 0; k < MOMENTS; k++) set(TO_POINTS, k * MOMENTS + i, powers[k]);
  }
}

export function prepareTables(): void {
  if (entry(PLACES, 0) !== 0) return;
  const grid = f64(Layout.Grid);
  for (let j = 0; j < NODES; j++) {
    set(PLACES, j, -nearest(grid * firstLane(cos(splat((Math.PI * f64(j)) / f64(NODES - 1))))) / grid);
  }
  fillToPoints();
  for (let index = 1; index < 2 * Layout.MostBins; index++) {
    const span = 1 << (31 - clz(index));
    for (let i = 0; i < MOMENTS; i++) {
      const t = (f64(2 * (index - span) + 1 - span) + chebyshev(1, i, MOMENTS)) / f64(span);
      for (let j = 0; j < NODES; j++) set(TO_NODES, (index * MOMENTS + i) * NODES + j, lagrange(j, t));
    }
  }
  for (let k = 0; k < MOMENTS; k++) {
    for (let j = 0; j < NODES / 2; j++) {
      let sum: f64 = 0;
      for (let i = 0; i < NODES; i++) sum += chebyshev(MOMENTS + k, i, NODES) * lagrange(j, chebyshev(1, i, NODES));
      set(TO_COEFFICIENTS, j * MOMENTS + k, (2 * sum) / f64(NODES));
    }
    // The eighth derivative of Tₖ is largest at 1. This is its value there, over that of T₈.
    let share: f64 = 1;
    for (let j = 0; j < MOMENTS; j++) share *= f64((MOMENTS + k) * (MOMENTS + k) - j * j) / f64(64 - j * j);
    set(SHARES, k, share);
  }
}

/** Adds Σ factors[i]·(row i of a matrix) to eight doubles. Rows are `stride` doubles apart. `paired` factors have two lanes. */
function addProduct(out: usize, factors: usize, paired: bool, matrix: usize, stride: i32): void {
  let a = splat(0);
  let b = splat(0);
  let c = splat(0);
  let d = splat(0);
  for (let i = 0; i < MOMENTS; i++, matrix += usize(stride << 3)) {
    const factor = paired ? v128.load(factors + usize(i << 4)) : v128.load64_splat(factors + usize(i << 3));
    a = add(a, mul(factor, v128.load(matrix)));
    b = add(b, mul(factor, v128.load(matrix, 16)));
    c = add(c, mul(factor, v128.load(matrix, 32)));
    d = add(d, mul(factor, v128.load(matrix, 48)));
  }
  v128.store(out, add(a, v128.load(out)));
  v128.store(out, add(b, v128.load(out, 16)), 16);
  v128.store(out, add(c, v128.load(out, 32)), 32);
  v128.store(out, add(d, v128.load(out, 48)), 48);
}

const EIGHT = memory.data(64, 16);
const PAIRS = memory.data(128, 16);

/** Makes `EIGHT` the product of eight factors and a matrix of eight columns. */
function product(factors: usize, paired: bool, matrix: usize): void {
  for (let i: usize = 0; i < 64; i += 16) v128.store(EIGHT + i, splat(0));
  inline.always(addProduct(EIGHT, factors, paired, matrix, MOMENTS));
}

/** Corrects the middle weight so that the weights add up to `wanted`, which rounding has kept them from doing. */
function restoreSum(weights: usize, count: i32, wanted: f64): void {
  let sum = splat(0);
  for (let i = 0; i < count; i += 2) sum = add(sum, v128.load(weights + usize(i << 3)));
  set(weights, count >> 1, entry(weights, count >> 1) + (wanted - sumOfLanes(sum)));
}

/** Writes the nodes and weights of the segment from `lower` to `upper`, whose bins' moments begin at `moments`. */
export function writeSegment(moments: usize, span: i32, lower: f64, upper: f64, nodes: usize, weights: usize): void {
  let total: f64 = 0;
  for (let j = 0; j < NODES; j++) set(weights, j, 0);
  for (let bin = 0; bin < span; bin++, moments += 8 * MOMENTS) {
    const weight = load<f64>(moments);
    if (weight === 0) continue;
    total += weight;
    inline.always(product(moments, false, TO_POINTS));
    inline.always(restoreSum(EIGHT, MOMENTS, weight));
    const matrix = TO_NODES + usize((span + bin) * MOMENTS * NODES * 8);
    inline.always(addProduct(weights, EIGHT, false, matrix, NODES));
    inline.always(addProduct(weights + 64, EIGHT, false, matrix + 64, NODES));
  }
  restoreSum(weights, NODES, total);
  for (let j = 0; j < NODES; j++) {
    set(nodes, j, lower + 0.5 * (upper - lower) * (1 + entry(PLACES, j)));
    if (entry(weights, j) === 0) set(weights, j, 1e-100);
  }
}

/**
 * Estimates the error per observation of a segment's sum of a smooth function, from its `values` at the nodes. The
 * Chebyshev coefficients beyond degree 15 are extrapolated from the last ones. Those of degree 8 to 15 count as far as
 * the moments of a bin miss them. A coefficient below `noise` is taken for the rounding of the values.
 */
export function errorOfSegment(values: usize, span: i32, noise: f64): f64 {
  // The nodes lie in mirror pairs, whose sum gives the even coefficients and whose difference the odd ones.
  for (let j: usize = 0; j < 64; j += 8) {
    const mirror = mul(v128.load64_splat(values + 120 - j), pair(1, -1));
    v128.store(PAIRS + 2 * j, add(v128.load64_splat(values + j), mirror));
  }
  inline.always(product(PAIRS, true, TO_COEFFICIENTS));
  const fourth = f64(span * span * span * span);
  const shrink = splat(2 / (fourth * fourth));
  let bends = splat(0);
  for (let i: usize = 0; i < 64; i += 16) {
    const sizes = f64x2.pmax(sub(f64x2.abs(v128.load(EIGHT + i)), splat(noise)), splat(0));
    v128.store(EIGHT + i, sizes);
    bends = add(bends, mul(sizes, f64x2.pmin(mul(shrink, v128.load(SHARES + i)), splat(3))));
  }
  const last = entry(EIGHT, 6) + entry(EIGHT, 7);
  if (last === 0) return sumOfLanes(bends);
  const middle = entry(EIGHT, 4) + entry(EIGHT, 5);
  const fall = max(last / middle, middle / (entry(EIGHT, 2) + entry(EIGHT, 3)));
  // Each omitted coefficient counts twice, since interpolation aliases it to a lower degree. The factor of 3 also
  // allows for a decay that slows down.
  return sumOfLanes(bends) + last * (fall < 0.3 ? 3 * fall : 1);
}
