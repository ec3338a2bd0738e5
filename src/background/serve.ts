import { model } from "../model/model.js";
import { serve } from "../threads/serve.js";
import * as calls from "./calls.js";
import { summariesOf } from "./posterior.js";
import { mapModels, type Request } from "./request.js";

const functions = { ...calls };

function perform(request: Request): unknown {
  const { name, method } = request;
  const args = mapModels(request, (value) => (value instanceof String ? model(String(value)) : value));
  const result = Reflect.apply(functions[name], undefined, args);
  if (method) return result[method.name](...method.args);
  return name === "posterior" ? summariesOf(result) : result;
}

/** Makes this thread one that answers background calls. */
export function serveCalls(): void {
  serve(perform);
}
