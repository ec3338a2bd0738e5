// Planning a simulation, or summing it exactly, can hold a thread for seconds, and no abort arrives meanwhile. So a
// call that is given a signal is made on a worker, which can be ended at any moment.
import { orNull } from "../errors.js";
import { addressSpace } from "../kernel/address-space.js";
import { SOURCE } from "../kernel/generated/worker.js";
import { loadKernel } from "../kernel/instance.js";
import { isRecord } from "../options.js";
import { errorOf } from "../threads/outcome.js";
import { Pool } from "../threads/pool.js";
import { answerer, convertFailures } from "./relay.js";
import { packed, type Request } from "./request.js";
import * as simulations from "./simulations.js";

type Simulations = typeof simulations;

/** One thread, on which calls take turns and share workers as they would here. */
const pool = new Pool<Request, unknown>(SOURCE, Infinity);

function stoppable<Name extends keyof Simulations>(name: Name): Simulations[Name] {
  async function call(subject: unknown, options: unknown): Promise<unknown> {
    const here = () => Reflect.apply({ ...simulations }[name], undefined, [subject, options]);
    if (!isRecord(options) || !(options.signal instanceof AbortSignal)) return here();
    const { signal, onProgress, executor, ...rest } = options;
    const relayed = [typeof onProgress === "function", isRecord(executor) && "open" in executor] as const;
    // Options that are wrong may not travel, and get their message here.
    const isSound = relayed[0] === (onProgress !== undefined) && relayed[1] === (executor !== undefined);
    const request = isSound && orNull(() => packed({ name, args: [subject, rest], relayed }), "OPTION");
    if (!request) return here();

    signal.throwIfAborted();
    // An executor may compute on this thread, which must therefore reserve its memory before the worker takes the room.
    if (addressSpace()) loadKernel();
    const controller = new AbortController();
    const abort = (): void => controller.abort(signal.reason);
    signal.addEventListener("abort", abort);
    try {
      const result = await pool.run(request, 1, controller.signal, answerer(options, controller));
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

export const bayesPortfolio: typeof simulations.bayesPortfolio = stoppable("bayesPortfolio");
export const concentration: typeof simulations.concentration = stoppable("concentration");
export const eventProbabilities: typeof simulations.eventProbabilities = stoppable("eventProbabilities");
export const expansionOnset: typeof simulations.expansionOnset = stoppable("expansionOnset");
export const logRatioLaw: typeof simulations.logRatioLaw = stoppable("logRatioLaw");
export const mutualInformation: typeof simulations.mutualInformation = stoppable("mutualInformation");
export const posteriorNormality: typeof simulations.posteriorNormality = stoppable("posteriorNormality");
export const predictiveRisk: typeof simulations.predictiveRisk = stoppable("predictiveRisk");
export const redundancy: typeof simulations.redundancy = stoppable("redundancy");
export const redundancyCurve: typeof simulations.redundancyCurve = stoppable("redundancyCurve");
export const redundancyProfile: typeof simulations.redundancyProfile = stoppable("redundancyProfile");
export const sampleSize: typeof simulations.sampleSize = stoppable("sampleSize");
export const testDesign: typeof simulations.testDesign = stoppable("testDesign");
export const uniformTestErrors: typeof simulations.uniformTestErrors = stoppable("uniformTestErrors");
