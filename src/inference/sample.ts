import { draw } from "../kernel/programs.js";
import { LIMITS } from "../limits.js";
import { compile } from "../model/program/compile.js";
import { standaloneLaw } from "../model/standalone.js";
import { readOptions, seed, wholeNumber } from "../options.js";

export interface SampleOptions {
  /** The number of draws, at most 10⁸. */
  readonly n: number;
  /** The same seed gives the same draws everywhere. Default 1. */
  readonly seed?: number;
}

/**
 * Draws from a distribution written in the model notation.
 *
 * @example sample("gamma(2.5, 1)", { n: 1e6 })
 */
export function sample(distribution: string, options: SampleOptions): Float64Array {
  const checked = readOptions(options, { n: wholeNumber(0, LIMITS.draws), seed });
  return draw(compile([], { emits: [standaloneLaw(distribution).draw()] }), [], checked.n, checked.seed);
}
