// One analysis at each value of a range from --set.
import { AsymbayesError, attempt } from "../errors.js";
import { type Model, model as modelOf } from "../model/model.js";
import type { SensitivityCurve } from "../plot/index.js";
import type { Measure } from "../text/digits.js";
import type { Table } from "../text/table.js";
import { definedIn } from "./input/model.js";
import type { Sweep } from "./input/settings.js";

interface Placed {
  /** The value that it is at, by name. */
  readonly set: Readonly<Record<string, number>>;
}

export type Point<Result> = Placed & (Result | { readonly failure: AsymbayesError });

/** A value that fails does not discard the others. If all do, the first failure is thrown. */
export function swept<Result extends object>(
  { name, values }: Sweep,
  models: readonly Model[],
  analyse: (models: Model[]) => Result[],
): Point<Result>[] {
  const points = values.flatMap((value): Point<Result>[] => {
    const set = { [name]: value };
    const changed = (model: Model): Model => (definedIn(model.text).includes(name) ? modelOf(model.text, set) : model);
    const found = attempt(() => analyse(models.map(changed)), "MODEL", "DATA", "CONDITION", "CONVERGENCE");
    return found instanceof AsymbayesError ? [{ set, failure: found }] : found.map((each) => ({ set, ...each }));
  });
  const failures = failuresIn(points);
  if (failures.length === values.length) throw failures[0][1];
  return points;
}

export function failuresIn(points: readonly object[]): [where: string, error: Error][] {
  return (points as readonly Point<object>[]).flatMap((point): [string, Error][] =>
    "failure" in point ? [[Object.entries(point.set)[0].join(" = "), point.failure]] : [],
  );
}

const isResult = <Result>(point: Point<Result>): point is Placed & Result => !("failure" in point);
const placeOf = ({ set }: Placed): number => Object.values(set)[0];

/** The table of the values that did not fail, with those values in a first column. */
export function sweptTable<Result>(points: readonly Point<Result>[], tabulate: (results: Result[]) => Table): Table {
  const results = points.filter(isResult);
  const { titles, rows } = tabulate(results);
  return {
    titles: [...Object.keys(points[0].set), ...titles],
    rows: rows.map((row, k) => [placeOf(results[k]), ...row]),
  };
}

export function curveOf<Result>(
  points: readonly Point<Result>[],
  measure: (result: Result) => Measure,
): SensitivityCurve["points"] {
  return points.map((point) => ({ at: placeOf(point), ...(isResult(point) ? measure(point) : {}) }));
}

/** Refuses `--plot` where there is one value only. */
export function checkSwept({ sweep }: { readonly sweep?: Sweep }): void {
  if (!sweep) throw new AsymbayesError("OPTION", "This picture needs a range, as in --set r=0.05..2.");
}
