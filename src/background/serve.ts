// All that a worker does: batches of replicates, background calls, and simulations that have a signal.
import { adoptKernel, kernelModule } from "../kernel/instance.js";
import { type Model, model } from "../model/model.js";
import { type Batch, type Computed, compute } from "../simulation/batch.js";
import { failureOf } from "../threads/outcome.js";
import { type Caller, serve } from "../threads/serve.js";
import * as calls from "./calls.js";
import { summariesOf } from "./posterior.js";
import { convertFailures, withRelay } from "./relay.js";
import { mapModels, type Request } from "./request.js";
import * as simulations from "./simulations.js";

/** The latest models, which keep what has been compiled for them. */
const models = new Map<string, Model>();
const MOST_MODELS = 16;

function modelOf(text: string): Model {
  const found = models.get(text) ?? model(text);
  if (models.size === MOST_MODELS) models.clear();
  models.set(text, found);
  return found;
}

function computeBatch(batch: Batch): Computed {
  try {
    return compute(batch);
  } finally {
    if (batch.isolated) adoptKernel(kernelModule());
  }
}

async function makeCall(request: Request, caller: Caller): Promise<unknown> {
  const { name, method, relayed } = request;
  const args = mapModels(request, (value) => (value instanceof String ? modelOf(String(value)) : value));
  const call = (...given: unknown[]) => Reflect.apply({ ...calls, ...simulations }[name], undefined, given);
  if (relayed) {
    const result = await withRelay(relayed, caller, (own) => call(args[0], { ...(args[1] as object), ...own }));
    return convertFailures(result, failureOf);
  }
  const result = call(...args);
  if (method) return result[method.name](...method.args);
  return name === "posterior" ? summariesOf(result) : result;
}

export function serveTasks(): void {
  serve((task: Batch | Request, caller) => ("job" in task ? computeBatch(task) : makeCall(task, caller)));
}
