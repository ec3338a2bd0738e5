// The evidence and Bayes factors at each of several values of a definition, such as a prior's scale.
import { AsymbayesError, attempt } from "../errors.js";
import type { Comparison } from "../inference/compare.js";
import { type Model, model as modelOf } from "../model/model.js";
import { parseModel } from "../model/notation/parser.js";

/** A definition that takes several values in turn. */
export interface Sweep {
  readonly name: string;
  readonly values: readonly number[];
}

interface Placed {
  /** The value that it is at, by name. */
  readonly set: Readonly<Record<string, number>>;
}

export type Swept<Result> = Placed & (Result | { readonly failure: AsymbayesError });

export const isResult = <Result>(point: Swept<Result>): point is Placed & Result => !("failure" in point);
export const placeOf = ({ set }: Placed): number => Object.values(set)[0];

/** The names that can be given a value. */
export function definedIn(text: string): string[] {
  return parseModel(text).flatMap(({ role, variables }) => (role === "defined" ? variables[0].name : []));
}

export function failuresIn(points: readonly object[]): [where: string, error: AsymbayesError][] {
  return (points as readonly Swept<object>[]).flatMap((point): [string, AsymbayesError][] =>
    "failure" in point ? [[Object.entries(point.set)[0].join(" = "), point.failure]] : [],
  );
}

/** A value that fails does not discard the others. If all do, the first failure is thrown. */
export function swept<Result extends object>(
  { name, values }: Sweep,
  models: readonly Model[],
  analyse: (models: Model[]) => Result[],
  onProgress?: (fraction: number) => void,
): Swept<Result>[] {
  const points = values.flatMap((value, k): Swept<Result>[] => {
    onProgress?.(k / values.length);
    const set = { [name]: value };
    const changed = (model: Model): Model => (definedIn(model.text).includes(name) ? modelOf(model.text, set) : model);
    const found = attempt(() => analyse(models.map(changed)), "MODEL", "DATA", "CONDITION", "CONVERGENCE");
    return found instanceof AsymbayesError ? [{ set, failure: found }] : found.map((each) => ({ set, ...each }));
  });
  const failures = failuresIn(points);
  if (failures.length === values.length) throw failures[0][1];
  return points;
}

/** Over a range the best model may change, so each Bayes factor is against one model throughout. */
export interface Contrast extends Comparison {
  /** These two count the models from 1. */
  readonly model: number;
  readonly against: number;
  readonly logBayesFactorError: number;
}

function contrasts(results: readonly Comparison[], reference: number): Contrast[] {
  const base = results[reference];
  return results
    .map((each, k) => ({
      ...each,
      model: k + 1,
      against: reference + 1,
      logBayesFactor: each.logEvidence - base.logEvidence,
      logBayesFactorError: each.error + base.error,
    }))
    .filter(({ model, against }) => model !== against);
}

/** Against the first model that the value does not change, which is the null as a rule, or else the first of all. */
export function sweptContrasts(
  sweep: Sweep,
  models: readonly Model[],
  compare: (models: Model[]) => Comparison[],
  onProgress?: (fraction: number) => void,
): Swept<Contrast>[] {
  if (models.length === 1)
    throw new AsymbayesError("OPTION", "A Bayes factor needs two models. For one, use evidence.");
  const unchanged = models.findIndex(({ text }) => !definedIn(text).includes(sweep.name));
  return swept(sweep, models, (each) => contrasts(compare(each), Math.max(0, unchanged)), onProgress);
}
