// A binomial draw of small mean, as the number of n exponential lifetimes that end before −log(1 − p). They are
// made earliest first, from their independent spacings (Devroye 1986, chapter X), so nothing has to be set up.
import { log1p } from "../math/scalar";
import { fillExponential } from "./ziggurat";

const POOL_SIZE: i32 = 64;
const POOL = memory.data(POOL_SIZE * 8, 16);
let poolBytesLeft: usize = 0;

export function discardLifetimes(): void {
  poolBytesLeft = 0;
}

/** Needs n ≥ 1 and p ≤ ½, and takes time in proportion to np + 1. */
export function byWaiting(n: f64, p: f64): f64 {
  // These enclose the deadline, so its logarithm is seldom needed.
  const early = p + 0.5 * p * p;
  const late = early + p * p * p * (2.0 / 3);
  let ended = -1.0;
  let time = 0.0;
  do {
    if (poolBytesLeft === 0) {
      fillExponential(POOL, POOL_SIZE);
      poolBytesLeft = POOL_SIZE * 8;
    }
    // This loop has no call in it, so its variables stay in registers.
    let left = poolBytesLeft;
    do {
      left -= 8;
      ended++;
      // Once all n have ended, the time is infinite.
      time += load<f64>(POOL + left) / (n - ended);
    } while (time <= early && left > 0);
    poolBytesLeft = left;
  } while (time <= early || (time <= late && time <= -log1p(-p)));
  return ended;
}
