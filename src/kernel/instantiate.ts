import { instantiateSync } from "@assemblyscript/loader";
import { AsymbayesError } from "../errors.js";
import { addressSpaceAdvice, leavingHeadroom } from "./address-space.js";
import { kernelModule } from "./module.js";

/** The exports of a new instance of the kernel. Where its memory cannot be reserved, it ends in `LIMIT`. */
export function instantiate<Exports>(): Exports {
  const module = kernelModule();
  try {
    // The instance's own functions, since the loader's wrappers would add a call to each `exp` and `log`.
    return leavingHeadroom(() => instantiateSync(module)).instance.exports as Exports;
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new AsymbayesError(
      "LIMIT",
      `WebAssembly cannot reserve its memory: ${addressSpaceAdvice() ?? cause.message}.`,
    );
  }
}
