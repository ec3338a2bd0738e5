// Normal and exponential draws by the ziggurat of Marsaglia and Tsang (2000). The layer and the position come from
// separate bits (Doornik 2005). With 1024 layers, under 1% of draws leave the vector loop.
import { inBoth, mul, splat, sub } from "../math/lanes";
import { exp, log } from "../math/scalar";
import { endOf, fillBits, toUniform, uniform } from "./generator";

const LAYERS: i32 = 1024;
/** A table holds the layers' right edges, widest first, and then the density at each edge. */
const HEIGHTS: usize = (LAYERS + 1) * 8;
const NORMAL = memory.data((LAYERS + 1) * 16, 16);
const EXPONENTIAL = memory.data((LAYERS + 1) * 16, 16);

function density(table: usize, x: f64): f64 {
  return exp(table === NORMAL ? -0.5 * x * x : -x);
}

/** Stacks layers of equal area on a base that holds the tail past `edge`. */
function build(table: usize, edge: f64, area: f64): void {
  let height = density(table, edge);
  store<f64>(table, area / height);
  for (let layer = 1; layer < LAYERS; layer++) {
    store<f64>(table + (layer << 3), edge);
    store<f64>(table + (layer << 3), height, HEIGHTS);
    height += area / edge;
    edge = table === NORMAL ? sqrt(-2 * log(height)) : -log(height);
  }
  store<f64>(table + (LAYERS << 3), 1, HEIGHTS);
}

// test/kernel/reference/ziggurat.py solves for the edge and area at which the last layer ends at height 1.
build(NORMAL, 4.038849846109504, 0.001226324646353088);
build(EXPONENTIAL, 9.256164544265543, 0.0009796789906620208);

function tail(table: usize): f64 {
  const edge = load<f64>(table, 8);
  if (table === EXPONENTIAL) return edge + draw(EXPONENTIAL);
  while (true) {
    const excess = draw(EXPONENTIAL) / edge;
    if (2 * draw(EXPONENTIAL) > excess * excess) return edge + excess;
  }
}

/** Turns a point `x` of the layer at byte `offset` into a draw. */
function settle(table: usize, offset: usize, x: f64): f64 {
  const layer = table + offset;
  if (abs(x) < load<f64>(layer, 8)) return x;
  if (offset === 0) return copysign(tail(table), x);
  const bottom = load<f64>(layer, HEIGHTS);
  const top = load<f64>(layer + 8, HEIGHTS);
  return bottom + uniform() * (top - bottom) < density(table, x) ? x : draw(table);
}

function draw(table: usize): f64 {
  const offset = usize(i32(uniform() * LAYERS)) << 3;
  const position = table === NORMAL ? 2 * uniform() - 1 : uniform();
  return settle(table, offset, position * load<f64>(table + offset));
}

/** A standard normal draw. */
export function normal(): f64 {
  return draw(NORMAL);
}

/** The odd multiple of 2⁻⁵² in (−1, 1) that a word's top 52 bits name. */
function toSignedUniform(bits: v128): v128 {
  return sub(mul(toUniform(bits), splat(2)), splat(1));
}

function fill(table: usize, signed: bool, out: usize, count: i32): void {
  fillBits(out, count);
  for (let at = out, end = endOf(out, count); at < end; at += 16) {
    const firstLayer = load<u32>(at) & (LAYERS - 1);
    const secondLayer = load<u32>(at, 8) & (LAYERS - 1);
    const first = v128.load(table + (firstLayer << 3));
    const second = v128.load(table + (secondLayer << 3));
    const bits = v128.load(at);
    const x = mul(signed ? toSignedUniform(bits) : toUniform(bits), v128.shuffle<f64>(first, second, 0, 2));
    v128.store(at, x);
    if (inBoth(f64x2.lt(signed ? f64x2.abs(x) : x, v128.shuffle<f64>(first, second, 1, 3)))) continue;
    store<f64>(at, settle(table, firstLayer << 3, load<f64>(at)));
    store<f64>(at, settle(table, secondLayer << 3, load<f64>(at, 8)), 8);
  }
}

export function fillNormal(out: usize, count: i32): void {
  inline.always(fill(NORMAL, true, out, count));
}

export function fillExponential(out: usize, count: i32): void {
  inline.always(fill(EXPONENTIAL, false, out, count));
}
