import { AsymbayesError } from "../errors.js";
import { adoptKernel, isOwnKernel } from "../kernel/module.js";
import { type Check, optional, readOptions, satisfying } from "../options.js";
import { absoluteAddress, workerFile } from "./platform.js";

export interface InitOptions {
  /** The `WebAssembly.Module` of `asymbayes/kernel.wasm`, for a host that forbids compiling one. */
  readonly module?: object;
  /** Where `asymbayes/worker.js` is served, for a page that forbids workers from `blob:`. In Node, its path or URL. */
  readonly workerUrl?: string | URL;
}

const address: Check<string> = (value, name) => {
  const isAddress = (given: unknown) => given instanceof URL || (typeof given === "string" && given !== "");
  const text = String(satisfying("the address of asymbayes/worker.js", isAddress)(value, name));
  try {
    return absoluteAddress(text);
  } catch {
    throw new AsymbayesError("OPTION", `The option ${name} is no valid address: ${text}.`);
  }
};

/**
 * Hands in the kernel or the workers' script, for a host that does not let the library make its own. Call it before
 * anything else. Most hosts need no call.
 *
 * @example init({ workerUrl: "/assets/worker.js" })
 */
export function init(options?: InitOptions): void {
  const kernel = satisfying<WebAssembly.Module>("this release's asymbayes/kernel.wasm, compiled", isOwnKernel);
  const { module, workerUrl } = readOptions(options, { module: optional(kernel), workerUrl: optional(address) });
  if (module) adoptKernel(module);
  if (workerUrl) workerFile.url = workerUrl;
}
