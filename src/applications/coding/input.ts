import { AsymbayesError } from "../../errors.js";
import type { Mixture } from "../../kernel/coder.js";
import { oneOf, optional, readOptions, satisfying, show, wholeNumber } from "../../options.js";

export interface CodingOptions {
  /** How many earlier bytes choose the counts that predict the next. Default 0. */
  readonly order?: 0 | 1 | 2;
  /** In the place of `order`: the mixture over all context trees of up to so many bytes, at most 32. 6 suits text. */
  readonly depth?: number;
  /**
   * The Dirichlet parameter of each byte value, from 1e-4 to 1e6. Default ½, which is Krichevsky and Trofimov's. With
   * `depth` it is that of each value of a bit, is rounded to a multiple of 1/256, and is ⅛ by default.
   */
  readonly concentration?: number;
}

/** Up to here a context's counts fit the coder's 32 bits with a bit to spare for the concentration. */
export const MOST_BYTES = 2 ** 30;
const ORDERS = [0, 1, 2];
const MOST_DEPTH = 32;

const isConcentration = (value: unknown): boolean => typeof value === "number" && value >= 1e-4 && value <= 1e6;

/** The coder of context trees holds the concentration as a whole number of 256ths. */
const forTrees = (concentration: number): number => Math.max(1, Math.round(256 * concentration)) / 256;

/** Whether `readMixture` can have given this. */
export const isMixture = ({ overTrees, order, concentration }: Mixture): boolean =>
  isConcentration(concentration) &&
  (overTrees ? order <= MOST_DEPTH && concentration === forTrees(concentration) : ORDERS.includes(order));

export function readMixture(options: CodingOptions | undefined): Mixture {
  const { order, depth, concentration } = readOptions(options, {
    order: optional(oneOf(...ORDERS)),
    depth: optional(wholeNumber(0, MOST_DEPTH)),
    concentration: optional(satisfying<number>("a number from 1e-4 to 1e6", isConcentration)),
  });
  if (depth === undefined) return { overTrees: false, order: order ?? 0, concentration: concentration ?? 0.5 };
  if (order !== undefined) throw new AsymbayesError("OPTION", "Give either order or depth, and not both.");
  return { overTrees: true, order: depth, concentration: forTrees(concentration ?? 1 / 8) };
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
