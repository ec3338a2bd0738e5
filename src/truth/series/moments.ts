// Whatever its noise is, an autoregression's stationary mean and covariance are known exactly. They are all that the
// information of a linear model depends on, so a rule that only stands for the stationary law is given them.
import { emit, evaluate } from "../../kernel/programs.js";
import { withGaps } from "../../model/distributions/law.js";
import { variableOn } from "../../model/distributions/normalised.js";
import { add, mul, sqrt, square, sub } from "../../model/graph/algebra.js";
import { is, type Node } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Observed } from "../../model/structure.js";
import { integrateOut } from "../../model/target/expectation.js";
import { standardFormOf } from "../rows/conditional.js";
import type { Process } from "../rows/process.js";
import { hasParts, type ListedRows } from "../rows/row-law.js";
import { meanOf, meanOver } from "../table.js";
import { autoregressionOf } from "./autoregression.js";
import { driversOf } from "./state.js";

/** The mean and the standard deviation of a driver's noise. */
function noiseOf(variable: Observed, inputs: readonly number[]): number[] {
  const law = standardFormOf(variable)?.law;
  if (variable.law.family === "normal") return [0, 1];
  if (!law || hasParts(law)) return [NaN, NaN];
  const y = variableOn(law.support);
  const [mean, second] = integrateOut(y, law.support, withGaps(law, y), [y, square(y)]).means;
  return [...evaluate(compile([mean, sqrt(sub(second, square(mean)))]), { inputs })];
}

/** The rows, moved linearly so that their mean and covariance are those of the normal laws `lags`. */
function moved(rows: ListedRows, lags: readonly Observed[], width: number): ListedRows {
  const standard: Float64Array[] = [];
  for (const cells of rows.columns) {
    const residuals = [cells.map(() => 1), ...standard].reduce((left, earlier) => {
      const overlap = meanOver(rows, (j) => left[j] * earlier[j]);
      return left.map((entry, j) => entry - overlap * earlier[j]);
    }, cells);
    const sd = Math.sqrt(
      meanOf(
        rows,
        residuals.map((entry) => entry * entry),
      ),
    );
    standard.push(residuals.map((entry) => entry / sd));
  }
  const values = new Map<Node, Node>();
  for (const { leaf, law } of lags) values.set(leaf, add(substitution(values)(law.args[0]), mul(law.args[1], leaf)));
  const columns = Array.from(
    { length: width },
    (_, k) =>
      standard[
        Math.max(
          0,
          lags.findIndex(({ leaf }) => leaf.value === k),
        )
      ],
  );
  const points = { count: rows.weights.length, columns };
  const emitted = emit(compile([], { emits: [...values.values()] }), lags.length, { points });
  return { ...rows, columns: emitted, check: rows.check && moved(rows.check, lags, width) };
}

/** Gives rows of lags the stationary mean and covariance, where those are finite and the series fill the whole line. */
export function withExactMoments(
  rows: ListedRows,
  process: Process,
  inputs: readonly number[],
  known: (x: Node) => Node,
): ListedRows {
  const { variables } = driversOf(process);
  const isFree = ({ leaf, law: { support } }: Observed): boolean =>
    (is(support.lower, -Infinity) && is(support.upper, Infinity)) || process.lags.every(({ from }) => from !== leaf);
  const moments = variables.map((variable) => noiseOf(variable, inputs));
  const isKnown = variables.every(isFree) && moments.flat().every(Number.isFinite);
  const linear = isKnown ? autoregressionOf(process, known, moments) : undefined;
  return linear ? moved(rows, linear.lags, process.leaves.length) : rows;
}
