// The threads that make whole calls.
import { cores } from "../threads/platform.js";
import { Pool } from "../threads/pool.js";
import type { Request } from "./request.js";

/** Their script is a second copy of the library, so it is loaded only when one is started. */
export const fullWorker = async (): Promise<string> => (await import("../kernel/generated/full-worker.js")).SOURCE;

const forCalls = /* @__PURE__ */ new Pool<Request, unknown>(fullWorker, 1);

/** Makes a synchronous call on a thread of its own. */
export const send = (request: Request, signal?: AbortSignal): Promise<unknown> =>
  forCalls.run(request, cores(), signal);

/** One thread, on which simulations take turns and share workers as they would here. */
export const forSimulations: Pool<Request, unknown> = /* @__PURE__ */ new Pool(fullWorker, Infinity);
