import { AsymbayesError } from "../errors.js";
import { addressSpaceAdvice, leavingHeadroom } from "./address-space.js";

/** The exports of a new instance. Where its memory cannot be reserved, it ends in `LIMIT`. */
export function instantiate<Exports>(module: WebAssembly.Module): Exports {
  try {
    return leavingHeadroom(() => new WebAssembly.Instance(module)).exports as Exports;
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new AsymbayesError(
      "LIMIT",
      `WebAssembly cannot reserve its memory: ${addressSpaceAdvice() ?? cause.message}.`,
    );
  }
}
