import { AsymbayesError } from "../../errors.js";
import type { Mixture } from "../../kernel/coder.js";
import { oneOf, optional, readOptions, satisfying, show } from "../../options.js";

export interface CodingOptions {
  /** How many earlier bytes choose the counts that predict the next. Default 0. */
  readonly order?: 0 | 1 | 2;
  /** The Dirichlet parameter of each byte value, from 1e-4 to 1e6. Default ½, which is Krichevsky and Trofimov's. */
  readonly concentration?: number;
}

/** Up to here a context's counts fit the coder's 32 bits with a bit to spare for the concentration. */
export const MOST_BYTES = 2 ** 30;
export const ORDERS = [0, 1, 2];

export const isConcentration = (value: unknown): boolean => typeof value === "number" && value >= 1e-4 && value <= 1e6;

export function readMixture(options: CodingOptions | undefined): Mixture {
  return readOptions(options, {
    order: optional(oneOf(...ORDERS), 0),
    concentration: optional(satisfying<number>("a number from 1e-4 to 1e6", isConcentration), 0.5),
  });
}

export function checkBytes(bytes: Uint8Array): void {
  // `instanceof` fails for an array from another frame or context.
  if (Object.prototype.toString.call(bytes) === "[object Uint8Array]") return;
  throw new AsymbayesError(
    "DATA",
    `The data must be a Uint8Array or a Buffer; got ${show(bytes)}. For text, use new TextEncoder().encode(text).`,
  );
}

export function checkSource(bytes: Uint8Array): void {
  checkBytes(bytes);
  if (bytes.length <= MOST_BYTES) return;
  throw new AsymbayesError("LIMIT", `The data has ${bytes.length} bytes, and the coder takes ${MOST_BYTES}. Split it.`);
}
