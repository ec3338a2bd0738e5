import { decay } from "./exp";
import { add, choose, div, splat } from "./lanes";
import { ordinaryLog1p } from "./log";

/** log(1 + eˣ). Worst error 2.5 ULP. */
export function softplus(x: v128): v128 {
  return add(f64x2.pmax(x, splat(0)), ordinaryLog1p(decay(x)));
}

/** 1 / (1 + e⁻ˣ). Worst error 2.1 ULP, in the lower tail too. */
export function sigmoid(x: v128): v128 {
  return sigmoidOfDecay(x, decay(x));
}

/** The same, given exp(−|x|). */
export function sigmoidOfDecay(x: v128, small: v128): v128 {
  // A NaN fails the comparison and passes through pmin.
  const numerator = choose(f64x2.lt(x, splat(0)), small, f64x2.pmin(add(x, splat(1)), splat(1)));
  return div(numerator, add(splat(1), small));
}
