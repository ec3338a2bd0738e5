import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { exp } from "../../kernel/math.js";
import { constraintsOf } from "../../model/distributions/law.js";
import { sum } from "../../model/graph/algebra.js";
import { nodesOf, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { checkNotIndexed } from "../../model/model.js";
import type { Structure } from "../../model/structure.js";
import type { Support } from "../../model/support.js";
import { hullOf } from "../../model/support.js";
import { isRecord, show } from "../../options.js";
import { Integral } from "../integral.js";
import type { Fit } from "./fit.js";

/** A new observation, or a row with a value for it and for each covariate. */
export type Row = number | Readonly<Record<string, number | string>>;

/** The evidence with one more row, whose cells are the inputs. */
const predictiveIntegral = cached(
  (structure: Structure) =>
    new Integral(structure, (inputs) => {
      const { columns, likelihood, observed } = structure;
      const cells = columns.map((_, k) => inputs.add(k === 0 ? hullOf(likelihood.support) : undefined));
      const logDensity = likelihood.logDensity(observed);
      const constraints = constraintsOf(likelihood, observed);
      const leaves = nodesOf([logDensity, ...constraints]).filter(({ op }) => op === Op.Column);
      const inRow = substitution(new Map(leaves.map((leaf) => [leaf, cells[leaf.value]])));
      return {
        constraints: constraints.map(inRow),
        eliminates: () => true,
        terms: ({ inCoordinates, logPrior, logJacobian }) => ({
          once: sum([logPrior, logJacobian, inCoordinates(inRow(logDensity))]),
        }),
      };
    }),
);

/** The cells of a row, in the order of the columns. */
export function readRow(columns: readonly string[], row: unknown): number[] {
  if (!isRecord(row) && columns.length > 1) {
    throw new AsymbayesError("DATA", `This model needs a row with a value for each of ${columns.join(", ")}.`);
  }
  return columns.map((name) => {
    const cell = !isRecord(row) ? row : Object.hasOwn(row, name) ? row[name] : undefined;
    if (typeof cell === "boolean" || Number.isFinite(cell)) return Number(cell);
    throw new AsymbayesError("DATA", `The new ${name} must be a finite number; got ${show(cell)}.`);
  });
}

/** The same for any column's source. An earlier value is given under the name that the model writes, such as `lag(y)`. */
function cellsOf({ columns, sources }: Structure, row: unknown): number[] {
  if (!isRecord(row)) return readRow(columns, row);
  const matches = sources.flatMap(({ name = "", lag, equals }, k) => {
    const isGiven = equals !== undefined && lag === 0 && Object.hasOwn(row, name);
    return isGiven ? [[columns[k], String(row[name]) === equals]] : [];
  });
  return readRow(columns, { ...row, ...Object.fromEntries(matches) });
}

/** Whether some θ can give this value. */
function isPossible(support: Support, x: number): boolean {
  const [lower, upper] = hullOf(support);
  if (x < lower || x > upper || (support.open[0] && x === lower) || (support.open[1] && x === upper)) return false;
  return support.values ? support.values.includes(x) : !support.discrete || Number.isInteger(x);
}

/** m(xⁿ, x)/m(xⁿ), which is (3.1) of Clarke and Barron (1990). */
export function predictiveOf(fit: Fit, row: unknown): number {
  checkNotIndexed(fit.structure, "No predictive density is computed for this model");
  const cells = cellsOf(fit.structure, row);
  if (!fit.structure.sources.every(({ support }, k) => !support || isPossible(support, cells[k]))) return 0;
  const subject = "the predictive density";
  const { logValue, error } = fit.evaluate(predictiveIntegral(fit.structure), cells, subject);
  const density = exp(logValue);
  if (density > 0) fit.checkError(error, subject);
  return density;
}
