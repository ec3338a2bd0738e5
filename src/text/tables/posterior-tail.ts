import type { PosteriorTail, PosteriorTailOptions } from "../../consistency/posterior-tail.js";
import { plain, rounded, stepFor } from "../digits.js";
import type { Table } from "../table.js";

export function tailTable(
  { center, logUpper, logLower, logOutside, error, approximation }: PosteriorTail,
  { parameter, epsilon, tolerance }: PosteriorTailOptions,
): Table {
  const exact = (value: number) => ({ value, error, step: stepFor(tolerance) });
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
