// Random draws from one global stream. They depend only on the seed and on the calls since `seedStream`.
import { fillBinomial, fillPoisson } from "./counts";
import { Draw } from "./draw";
import { fillGamma } from "./gamma";
import { fillUniform, seedGenerator } from "./generator";
import { discardLifetimes } from "./waiting";
import { fillCauchy, fillExponential, fillNormal } from "./ziggurat";

export { multinomial } from "./binomial";
export { Draw } from "./draw";
export { uniform } from "./generator";
export { normal } from "./ziggurat";

/** Starts the stream named by two whole numbers of up to 2⁵³. */
export function seedStream(seed: f64, stream: f64): void {
  seedGenerator(seed, stream);
  discardLifetimes();
}

/**
 * Writes `count` draws, at most 512, at `out`, and may overwrite one double more. `a` and `b` are the addresses of
 * the parameters, which must not overlap the draws. Each has a step of 0 (one value for all) or 8 (a value for each
 * draw). Invalid parameters give NaN.
 */
export function fillDraws(kind: Draw, out: usize, count: i32, a: usize, aStep: i32, b: usize, bStep: i32): void {
  if (kind === Draw.Uniform) fillUniform(out, count);
  else if (kind === Draw.Normal) fillNormal(out, count);
  else if (kind === Draw.Exponential) fillExponential(out, count);
  else if (kind === Draw.Cauchy) fillCauchy(out, count);
  else if (kind === Draw.Poisson) fillPoisson(out, count, a, aStep);
  else if (kind === Draw.Binomial) fillBinomial(out, count, a, aStep, b, bStep);
  else fillGamma(out, count, a, aStep, kind === Draw.LogGamma);
}
