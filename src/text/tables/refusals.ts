import { AsymbayesError, attempt } from "../../errors.js";

export type OnRefusal = (error: AsymbayesError) => void;

/** Makes a reader of figures that may not exist or not be found. Those are null, and the user hears each cause once. */
export function readerOfFigures(onRefusal: OnRefusal): <Value>(read: () => Value) => Value | null {
  const told = new Set<string>();
  return (read) => {
    const outcome = attempt(read, "CONDITION", "CONVERGENCE");
    if (!(outcome instanceof AsymbayesError)) return outcome;
    if (!told.has(outcome.message)) onRefusal(outcome);
    told.add(outcome.message);
    return null;
  };
}
