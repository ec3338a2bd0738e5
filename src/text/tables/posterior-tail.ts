import type { PosteriorTail, PosteriorTailOptions } from "../../consistency/posterior-tail.js";
import { plain, rounded, stepFor } from "../digits.js";
import type { Table } from "../table.js";
import { type OnRefusal, readerOfFigures } from "./refusals.js";

/** A tail that could not be found is null, and the user hears why. */
export function summariseTails(found: PosteriorTail, onRefusal: OnRefusal) {
  const orNull = readerOfFigures(onRefusal);
  const { center, error, n, approximation } = found;
  const [logUpper, logLower] = [orNull(() => found.logUpper), orNull(() => found.logLower)];
  return { center, logUpper, logLower, logOutside: orNull(() => found.logOutside), error, n, approximation };
}

export function tailTable(
  { center, logUpper, logLower, logOutside, error, approximation }: ReturnType<typeof summariseTails>,
  { parameter, epsilon, tolerance }: PosteriorTailOptions,
): Table {
  const exact = (value: number | null) => (value === null ? null : { value, error, step: stepFor(tolerance) });
  const [above, below] = [approximation.upper, approximation.lower].map(({ fuKass, laplace, normal }) =>
    [fuKass, laplace, normal].map((each) => rounded(each?.value ?? null, 1e-3)),
  );
  return {
    titles: ["tail", "log probability", "Fu–Kass", "Laplace", "normal"],
    rows: [
      [`${parameter} > ${plain(center + epsilon)}`, exact(logUpper), ...above],
      [`${parameter} < ${plain(center - epsilon)}`, exact(logLower), ...below],
      ["both", exact(logOutside), null, null, null],
    ],
  };
}
