// Gamma draws by the method of Marsaglia and Tsang (2000): d (1 + t)³ with d = shape − ⅓ and t = normal / √(9d),
// accepted with log probability 3d (log(1 + t) − t + t²/2 − t³/3).
import { add, choose, div, exp, firstLane, inBoth, inEither, log, mul, secondLane, splat, sub } from "../math/index";
import { log as scalarLog, log1p as scalarLog1p } from "../math/scalar";
import { fillUniform, uniform } from "./generator";
import { fillExponential, fillNormal, normal } from "./ziggurat";

const MAX_DRAWS: i32 = 512;
/** A second block of random numbers beside the caller's. */
const SPARE = memory.data(MAX_DRAWS * 8, 16);

/** The shapes of the two draws at a byte offset, with NaN for any that is invalid. */
function shapesAt(shapes: usize, step: i32, offset: usize): v128 {
  const shape = step ? v128.load(shapes + offset) : v128.load64_splat(shapes);
  return choose(v128.and(f64x2.gt(shape, splat(0)), f64x2.lt(shape, splat(Infinity))), shape, splat(NaN));
}

/** Puts a candidate to the exact test, and draws others until one passes. */
function settle(d: f64, t: f64, u: f64): f64 {
  if (isNaN(d)) return d;
  while (t <= -1 || scalarLog(u) > d * (3 * (scalarLog1p(t) - t) + t * t * (1.5 - t))) {
    t = normal() / (3 * sqrt(d));
    u = uniform();
  }
  return d * (1 + t) * ((1 + t) * (1 + t));
}

/** Draws with 1 added to each shape below 1, and tells whether there was any. */
function fillRaised(out: usize, count: i32, shapes: usize, step: i32): bool {
  fillNormal(out, count);
  fillUniform(SPARE, count);
  const bytes = usize(count) << 3;
  const one = splat(1);
  let raised = splat(0);
  let d = one;
  let spread = one;
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    if (step || offset === 0) {
      let shape = shapesAt(shapes, step, offset);
      // What lies past the last shape must not decide how many random numbers are used.
      if (offset + 8 === bytes) shape = splat(firstLane(shape));
      const small = f64x2.lt(shape, one);
      raised = v128.or(raised, small);
      d = sub(add(shape, v128.and(small, one)), splat(1.0 / 3));
      spread = div(splat(1.0 / 3), f64x2.sqrt(d));
    }
    const t = mul(v128.load(out + offset), spread);
    const u = v128.load(SPARE + offset);
    const root = add(one, t);
    const square = mul(t, t);
    v128.store(out + offset, mul(mul(d, root), mul(root, root)));
    // The log probability is −3d ∫₀ᵗ s³/(1 + s) ds ≥ −¾ d t⁴ / min(1, 1 + t), which nearly always settles it.
    const sure = f64x2.gt(mul(sub(one, u), f64x2.pmin(root, one)), mul(mul(mul(d, splat(0.75)), square), square));
    if (inBoth(sure)) continue;
    const sureLanes = i64x2.bitmask(sure);
    if (!(sureLanes & 1)) store<f64>(out + offset, settle(firstLane(d), firstLane(t), firstLane(u)));
    if (!(sureLanes & 2)) store<f64>(out + offset, settle(secondLane(d), secondLane(t), secondLane(u)), 8);
  }
  return inEither(raised);
}

/** Gamma draws of rate 1, or their logs. Below shape 1, Gamma(a) is Gamma(a + 1) · exp(−Exponential / a). */
export function fillGamma(out: usize, count: i32, shapes: usize, step: i32, asLog: bool): void {
  const raised = fillRaised(out, count, shapes, step);
  const bytes = usize(count) << 3;
  if (asLog) {
    for (let at = out; at < out + bytes; at += 16) v128.store(at, log(v128.load(at)));
  }
  if (!raised) return;
  fillExponential(SPARE, count);
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    const shape = shapesAt(shapes, step, offset);
    const drop = v128.and(div(v128.load(SPARE + offset), shape), f64x2.lt(shape, splat(1)));
    const draws = v128.load(out + offset);
    v128.store(out + offset, asLog ? sub(draws, drop) : mul(draws, exp(f64x2.neg(drop))));
  }
}
