import type * as calls from "./calls.js";
import { send } from "./pools.js";
import { posterior } from "./posterior.js";
import { type Abortable, type Name, packed, withoutSignal } from "./request.js";
import { type Fields, resultOf } from "./summaries.js";

/** Arguments whose last one, the options, may hold a signal too. */
type WithSignal<Args extends unknown[]> =
  Required<Args> extends [...infer Leading, infer Options]
    ? Args extends Required<Args>
      ? [...Leading, options: Options & Abortable]
      : [...Leading, options?: Options & Abortable]
    : never;

/** A call, with up to two overloads, as it is made in the background. */
type Deferred<Call> = Call extends { (...args: infer A): infer R; (...args: infer B): infer S }
  ? ((...args: WithSignal<A>) => Promise<R>) & ((...args: WithSignal<B>) => Promise<S>)
  : never;

export type Background = {
  readonly [Call in Name]: Call extends "posterior" ? typeof posterior : Deferred<(typeof calls)[Call]>;
};

const NAMES = [
  "bayesFactor",
  "bayesTest",
  "capacity",
  "checkConditions",
  "codeLength",
  "compare",
  "compress",
  "decompress",
  "divergence",
  "evidence",
  "expansion",
  "growthOptimal",
  "laplaceBounds",
  "learningCoefficient",
  "logLikelihood",
  "minimaxRedundancy",
  "minimaxRegret",
  "posteriorTail",
  "predictiveLoss",
  "sample",
  "tailRate",
  "uniformTest",
  "universalPortfolio",
  "wbic",
] as const;

function deferAll(): Background {
  const defer =
    (name: Name) =>
    async (...given: unknown[]) => {
      const { args, signal } = withoutSignal(given);
      const result = await send(packed({ name, args }), signal);
      return name === "posteriorTail" ? resultOf(result as Fields) : result;
    };
  return Object.freeze({ ...Object.fromEntries(NAMES.map((name) => [name, defer(name)])), posterior }) as Background;
}

/**
 * The synchronous calls, made on a worker so that this thread stays free. Each takes `signal` among its options.
 *
 * @example await background.evidence(m, data, { signal })
 */
export const background: Background = /* @__PURE__ */ deferAll();
