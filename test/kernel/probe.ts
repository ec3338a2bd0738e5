// An AssemblyScript entry point that opens the special functions and the samplers to their tests.
import {
  cos,
  decay,
  deviance,
  exp,
  expm1,
  factorialRest,
  log,
  log1p,
  log1pSquare,
  logGamma,
  logNormalCdf,
  sigmoid,
  sin,
  softplus,
} from "../../assembly/math/index";

export { logAddExp } from "../../assembly/math/scalar";
export { fillDraws, multinomial, normal, seedStream, uniform } from "../../assembly/random/index";

// Each replaces the doubles from `start` to `end` by the function's values.

export function expBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, exp(v128.load(at)));
}

export function expm1Block(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, expm1(v128.load(at)));
}

export function decayBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, decay(v128.load(at)));
}

export function logBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, log(v128.load(at)));
}

export function log1pBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, log1p(v128.load(at)));
}

export function log1pSquareBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, log1pSquare(v128.load(at)));
}

export function softplusBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, softplus(v128.load(at)));
}

export function sigmoidBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, sigmoid(v128.load(at)));
}

export function sinBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, sin(v128.load(at)));
}

export function cosBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, cos(v128.load(at)));
}

export function logNormalCdfBlock(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, logNormalCdf(v128.load(at)));
}

export function logGammaBlock(start: usize, end: usize, order: i32): void {
  for (let at = start; at < end; at += 16) v128.store(at, logGamma(v128.load(at), order));
}

export function factorialRestBlock(start: usize, end: usize, order: i32): void {
  for (let at = start; at < end; at += 16) v128.store(at, factorialRest(v128.load(at), order));
}

/** The arrays of m and of the log ratio follow that of x. */
export function devianceBlock(start: usize, end: usize): void {
  const size = end - start;
  for (let at = start; at < end; at += 16) {
    v128.store(at, deviance(v128.load(at), v128.load(at + size), v128.load(at + 2 * size)));
  }
}
