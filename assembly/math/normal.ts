// The standard normal distribution function and its inverse.
import { CENTRAL_QUANTILE, NORMAL_TAIL, TAIL_QUANTILE } from "./coefficients";
import { exp } from "./exp";
import { add, choose, div, inEither, mul, Outlined, splat, sub, timesSign } from "./lanes";
import { log, ordinaryLog1p } from "./log";
import { polynomial } from "./tables";

const SQRT_TWO_PI: f64 = 2.5066282746310007;

/** exp(−a²/2). The upper half of a's bits has an exact square, so the exponent's rounding is not magnified. */
function gaussian(a: v128): v128 {
  const high = v128.and(a, i64x2.splat(i64(-1) << 27));
  const minusHalf = splat(-0.5);
  return mul(exp(mul(mul(high, minusHalf), high)), exp(mul(mul(sub(a, high), minusHalf), add(a, high))));
}

/** Φ(−a) exp(a²/2), for a ≥ 0. */
function scaledTail(a: v128): Outlined {
  const shifted = add(a, splat(4));
  const t = choose(f64x2.lt(a, splat(Infinity)), div(sub(a, splat(4)), shifted), splat(1));
  return div(polynomial(t, NORMAL_TAIL, 26), shifted);
}

function logTail(a: v128, scaled: v128): v128 {
  return sub(log(scaled), mul(mul(a, splat(0.5)), a));
}

/** log Φ(z). Worst error 5.6 ULP, in both tails. */
export function logNormalCdf(z: v128): Outlined {
  const a = f64x2.abs(z);
  const scaled = scaledTail(a);
  const positive = f64x2.gt(z, splat(0));
  const lower = logTail(a, scaled);
  if (!inEither(positive)) return lower;
  const tail = mul(scaled, gaussian(f64x2.pmin(a, splat(39))));
  return choose(positive, ordinaryLog1p(f64x2.neg(tail)), lower);
}

/** |Φ⁻¹(p)| for w ≥ 6: a polynomial's guess, then one Newton step on the log of the tail. */
function tailQuantile(p: v128, w: v128): Outlined {
  const root = f64x2.sqrt(w);
  const a = mul(root, polynomial(sub(div(splat(1), f64x2.sqrt(root)), splat(0.415)), TAIL_QUANTILE, 20));
  const scaled = scaledTail(a);
  const excess = sub(logTail(a, scaled), log(f64x2.pmin(p, sub(splat(1), p))));
  return choose(f64x2.eq(w, splat(Infinity)), w, add(a, mul(excess, mul(scaled, splat(SQRT_TWO_PI)))));
}

/** Φ⁻¹(p), in the variable w = −log 4p(1 − p) of Giles (2011). Worst error 4.2 ULP. */
export function normalQuantile(p: v128): Outlined {
  const w = f64x2.neg(log(mul(mul(p, splat(4)), sub(splat(1), p))));
  const centred = sub(add(p, p), splat(1));
  const central = mul(centred, polynomial(sub(w, splat(3)), CENTRAL_QUANTILE, 24));
  const inTail = f64x2.gt(w, splat(6));
  return inEither(inTail) ? choose(inTail, timesSign(tailQuantile(p, w), centred), central) : central;
}
