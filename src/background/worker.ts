// The script of a thread that can do everything: background calls, simulations that have a signal, and replicates.
import type { Remote } from "comlink";
import { type Model, model } from "../model/model.js";
import { type Batch, compute } from "../simulation/batch.js";
import { convertFailures, failureOf } from "../threads/outcome.js";
import { serve } from "../threads/serve.js";
import { type Callbacks, withCallbacks } from "./callbacks.js";
import * as calls from "./calls.js";
import { mapModels, type Request } from "./request.js";
import * as simulations from "./simulations.js";
import { fieldsOf, summariesOf } from "./summaries.js";

/** The latest models, which keep what has been compiled for them. */
const models = new Map<string, Model>();
const MOST_MODELS = 16;

function modelOf(text: string): Model {
  const found = models.get(text) ?? model(text);
  if (models.size === MOST_MODELS) models.clear();
  models.set(text, found);
  return found;
}

async function makeCall(request: Request, signal: AbortSignal, callbacks: Remote<Callbacks>): Promise<unknown> {
  const { name, method, offered } = request;
  const args = mapModels(request, (value) => (value instanceof String ? modelOf(String(value)) : value));
  const call = (...given: unknown[]) => Reflect.apply({ ...calls, ...simulations }[name], undefined, given);
  if (offered) {
    const result = await withCallbacks(offered, callbacks, (own) =>
      call(args[0], { ...(args[1] as object), ...own, signal }),
    );
    return convertFailures(result, failureOf);
  }
  const result = call(...args);
  if (method) return result[method.name](...method.args);
  if (name === "posteriorTail") return fieldsOf(result);
  return name === "posterior" ? summariesOf(result) : result;
}

serve<Batch | Request, Callbacks>((task, ...caller) => ("job" in task ? compute(task) : makeCall(task, ...caller)));
