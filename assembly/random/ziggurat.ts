// Normal, exponential and Cauchy draws by the ziggurat of Marsaglia and Tsang (2000). The layer and the position come
// from separate bits (Doornik 2005). With 1024 layers, about 1% of draws or fewer need more than the vector loop.
import { exp, log } from "../math/scalar";
import { DOUBTFUL, fillLayered, LAYERS, uniform } from "./generator";

/** A table holds the layers' right edges, widest first, and then the density at each edge. */
const HEIGHTS: usize = (LAYERS + 1) * 8;
const NORMAL = memory.data((LAYERS + 1) * 16, 16);
const EXPONENTIAL = memory.data((LAYERS + 1) * 16, 16);
const CAUCHY = memory.data((LAYERS + 1) * 16, 16);

function density(table: usize, x: f64): f64 {
  return table === CAUCHY ? 1 / (1 + x * x) : exp(table === NORMAL ? -0.5 * x * x : -x);
}

/** Stacks layers of equal area on a base that holds the tail past `edge`. */
function build(table: usize, edge: f64, area: f64): void {
  let height = density(table, edge);
  store<f64>(table, area / height);
  for (let layer = 1; layer < LAYERS; layer++) {
    store<f64>(table + (layer << 3), edge);
    store<f64>(table + (layer << 3), height, HEIGHTS);
    height += area / edge;
    edge = table === CAUCHY ? sqrt(1 / height - 1) : table === NORMAL ? sqrt(-2 * log(height)) : -log(height);
  }
  store<f64>(table + (LAYERS << 3), 1, HEIGHTS);
}

// test/kernel/reference/ziggurat.py solves for the edge and area at which the last layer ends at height 1.
build(NORMAL, 4.038849846109504, 0.001226324646353088);
build(EXPONENTIAL, 9.256164544265543, 0.0009796789906620208);
build(CAUCHY, 1297.5096744763734, 0.0015414137153324174);

function tail(table: usize): f64 {
  const edge = load<f64>(table, 8);
  if (table === EXPONENTIAL) return edge + draw(EXPONENTIAL);
  // The density 1/x² lies above the Cauchy's.
  while (table === CAUCHY) {
    const x = edge / uniform();
    if (uniform() * (1 + x * x) < x * x) return x;
  }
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
  const position = table === EXPONENTIAL ? uniform() : 2 * uniform() - 1;
  return settle(table, offset, position * load<f64>(table + offset));
}

/** A standard normal draw. */
export function normal(): f64 {
  return draw(NORMAL);
}

function fill(table: usize, out: usize, count: i32): void {
  for (let pair = DOUBTFUL, end = fillLayered(out, count, table !== EXPONENTIAL, table); pair < end; pair += 12) {
    const at = load<usize>(pair);
    store<f64>(at, settle(table, load<usize>(pair, 4), load<f64>(at)));
    store<f64>(at, settle(table, load<usize>(pair, 8), load<f64>(at, 8)), 8);
  }
}

export function fillNormal(out: usize, count: i32): void {
  fill(NORMAL, out, count);
}

export function fillExponential(out: usize, count: i32): void {
  fill(EXPONENTIAL, out, count);
}

export function fillCauchy(out: usize, count: i32): void {
  fill(CAUCHY, out, count);
}
