// Functions of one operand, on a run of values.
import {
  add,
  choose,
  cos,
  decay,
  div,
  exp,
  expm1,
  inBoth,
  log,
  log1p,
  log1pSquare,
  logNormalCdf,
  mul,
  sigmoid,
  sin,
  softplus,
  splat,
} from "../math";
import { ORDINARY, ordinaryExp } from "../math/exp";
import { beginLog1p, LARGEST_ORDINARY, logOfRatio } from "../math/log";
import { sigmoidOfDecay } from "../math/logistic";
import { Op } from "./op";

/** From so many bytes on, a function is quicker in stages. */
const LONG: usize = 128;
/** Room for a tile between two stages. */
const RATIOS = memory.data(8 * 256, 16);

/** z/(1 + z²). Past 1e150 it is 1/z, where the square would overflow. */
function damp(z: v128): v128 {
  const huge = f64x2.gt(f64x2.abs(z), splat(1e150));
  return div(choose(huge, splat(1), z), choose(huge, z, add(splat(1), mul(z, z))));
}

function rareFunction(op: Op, x: v128): v128 {
  if (op === Op.Sqrt) return f64x2.sqrt(x);
  if (op === Op.Floor) return f64x2.floor(x);
  if (op === Op.Expm1) return expm1(x);
  if (op === Op.Sin) return sin(x);
  if (op === Op.Cos) return cos(x);
  if (op === Op.Log1pSquare) return log1pSquare(x);
  return logNormalCdf(x);
}

function square(x: v128): v128 {
  return mul(x, x);
}

function applyInOnePass(op: Op, out: usize, a: usize, bytes: usize): void {
  let i: usize = 0;
  if (op === Op.Square) for (; i < bytes; i += 16) v128.store(out + i, square(v128.load(a + i)));
  else if (op === Op.Exp) for (; i < bytes; i += 16) v128.store(out + i, exp(v128.load(a + i)));
  else if (op === Op.Abs) for (; i < bytes; i += 16) v128.store(out + i, f64x2.abs(v128.load(a + i)));
  else if (op === Op.Log) for (; i < bytes; i += 16) v128.store(out + i, log(v128.load(a + i)));
  else if (op === Op.Decay) for (; i < bytes; i += 16) v128.store(out + i, decay(v128.load(a + i)));
  else if (op === Op.Damp) for (; i < bytes; i += 16) v128.store(out + i, damp(v128.load(a + i)));
  else if (op === Op.Sigmoid) for (; i < bytes; i += 16) v128.store(out + i, sigmoid(v128.load(a + i)));
  else if (op === Op.Softplus) for (; i < bytes; i += 16) v128.store(out + i, softplus(v128.load(a + i)));
  else if (op === Op.Log1p) for (; i < bytes; i += 16) v128.store(out + i, log1p(v128.load(a + i)));
  else for (; i < bytes; i += 16) v128.store(out + i, rareFunction(op, v128.load(a + i)));
}

/** These two are first stages. They have no test in their loops, and say whether all values were ordinary. */
function takeExponentials(out: usize, a: usize, bytes: usize, sign: f64): bool {
  let fits = i64x2.splat(-1);
  for (let i: usize = 0; i < bytes; i += 16) {
    const x = v128.load(a + i);
    fits = v128.and(fits, f64x2.le(f64x2.abs(x), splat(ORDINARY)));
    v128.store(out + i, ordinaryExp(v128.or(x, splat(sign))));
  }
  return inBoth(fits);
}

/** Copies the values, or writes their squares. */
function takeExcesses(out: usize, a: usize, bytes: usize, squares: bool): bool {
  let fits = i64x2.splat(-1);
  for (let i: usize = 0; i < bytes; i += 16) {
    const excess = squares ? square(v128.load(a + i)) : v128.load(a + i);
    fits = v128.and(fits, v128.and(f64x2.ge(excess, splat(0)), f64x2.le(excess, splat(LARGEST_ORDINARY))));
    v128.store(out + i, excess);
  }
  return inBoth(fits);
}

/** Replaces each t by log(1 + t). */
function takeLogs(out: usize, bytes: usize): void {
  for (let i: usize = 0; i < bytes; i += 16) v128.store(out + i, beginLog1p(v128.load(out + i), RATIOS + i));
  for (let i: usize = 0; i < bytes; i += 16)
    v128.store(out + i, add(v128.load(out + i), logOfRatio(v128.load(RATIOS + i))));
}

/**
 * The same bits from several short loops, whose rounds the processor overlaps far better than those of one long loop. It
 * says whether that served.
 */
function applyInStages(op: Op, out: usize, a: usize, bytes: usize): bool {
  if (op === Op.Exp) return takeExponentials(out, a, bytes, 0);
  const decays = op === Op.Decay || op === Op.Sigmoid || op === Op.Softplus;
  const isLog = op === Op.Log1p || op === Op.Log1pSquare;
  if (!(decays ? takeExponentials(out, a, bytes, -0.0) : isLog && takeExcesses(out, a, bytes, op !== Op.Log1p)))
    return false;
  if (op === Op.Softplus || isLog) takeLogs(out, bytes);
  let i: usize = 0;
  if (op === Op.Sigmoid)
    for (; i < bytes; i += 16) v128.store(out + i, sigmoidOfDecay(v128.load(a + i), v128.load(out + i)));
  if (op === Op.Softplus)
    for (; i < bytes; i += 16) v128.store(out + i, add(f64x2.pmax(v128.load(a + i), splat(0)), v128.load(out + i)));
  return true;
}

/** The operand of a function has the shape of its result, so the lines run together. */
export function applyFunction(op: Op, out: usize, a: usize, bytes: usize): void {
  if (bytes < LONG || !applyInStages(op, out, a, bytes)) applyInOnePass(op, out, a, bytes);
}
