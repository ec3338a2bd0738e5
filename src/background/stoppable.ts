// Planning a simulation, or summing it exactly, can hold a thread for seconds, and no abort arrives meanwhile. So a
// call that is given a signal is made on a worker, which can be ended at any moment.
import { orNull } from "../errors.js";
import { addressSpace } from "../kernel/address-space.js";
import { loadKernel } from "../kernel/instance.js";
import { isRecord } from "../options.js";
import { convertFailures, errorOf } from "../threads/outcome.js";
import { callbacksOf } from "./callbacks.js";
import { forSimulations as pool } from "./pools.js";
import { packed } from "./request.js";
import * as simulations from "./simulations.js";

type Simulations = typeof simulations;

/* @__NO_SIDE_EFFECTS__ */
function stoppable<Name extends keyof Simulations>(name: Name, simulate: Simulations[Name]): Simulations[Name] {
  async function call(subject: unknown, options: unknown): Promise<unknown> {
    const here = () => Reflect.apply(simulate, undefined, [subject, options]);
    if (!isRecord(options) || !(options.signal instanceof AbortSignal)) return here();
    const { signal, onProgress, onPoint, executor, ...rest } = options;
    const hasExecutor = isRecord(executor) && "open" in executor;
    const offered = [
      typeof onProgress === "function",
      hasExecutor,
      hasExecutor && executor.isOfVersion1 === true,
      typeof onPoint === "function",
    ] as const;
    // Options that are wrong may not travel, and get their message here.
    const isSound =
      offered[0] === (onProgress !== undefined) &&
      offered[1] === (executor !== undefined) &&
      offered[3] === (onPoint !== undefined);
    const request = isSound && orNull(() => packed({ name, args: [subject, rest], offered }), "OPTION");
    if (!request) return here();

    signal.throwIfAborted();
    // An executor may compute on this thread, which must therefore reserve its memory before the worker takes the room.
    if (addressSpace()) loadKernel();
    const controller = new AbortController();
    const abort = (): void => controller.abort(signal.reason);
    signal.addEventListener("abort", abort);
    try {
      const result = await pool.run(request, 1, controller.signal, callbacksOf(options, controller));
      return convertFailures(result, errorOf);
    } catch (error) {
      if (pool.isBarred && !signal.aborted) return here();
      throw error;
    } finally {
      signal.removeEventListener("abort", abort);
      controller.abort();
    }
  }
  return call as Simulations[Name];
}

/** @function */
export const bayesPortfolio = stoppable("bayesPortfolio", simulations.bayesPortfolio);
/** @function */
export const concentration = stoppable("concentration", simulations.concentration);
/** @function */
export const eventProbabilities = stoppable("eventProbabilities", simulations.eventProbabilities);
/** @function */
export const expansionOnset = stoppable("expansionOnset", simulations.expansionOnset);
/** @function */
export const logRatioLaw = stoppable("logRatioLaw", simulations.logRatioLaw);
/** @function */
export const mutualInformation = stoppable("mutualInformation", simulations.mutualInformation);
/** @function */
export const posteriorNormality = stoppable("posteriorNormality", simulations.posteriorNormality);
/** @function */
export const predictiveRisk = stoppable("predictiveRisk", simulations.predictiveRisk);
/** @function */
export const redundancy = stoppable("redundancy", simulations.redundancy);
/** @function */
export const redundancyCurve = stoppable("redundancyCurve", simulations.redundancyCurve);
/** @function */
export const redundancyProfile = stoppable("redundancyProfile", simulations.redundancyProfile);
/** @function */
export const sampleSize = stoppable("sampleSize", simulations.sampleSize);
/** @function */
export const bayesFactorDesign = stoppable("bayesFactorDesign", simulations.bayesFactorDesign);
/** @function */
export const testDesign = stoppable("testDesign", simulations.testDesign);
/** @function */
export const uniformTestErrors = stoppable("uniformTestErrors", simulations.uniformTestErrors);
