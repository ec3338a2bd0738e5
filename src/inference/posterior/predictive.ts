import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { exp } from "../../kernel/math.js";
import { joined } from "../../kernel/memory.js";
import { constraintsOf } from "../../model/distributions/law.js";
import { sum } from "../../model/graph/algebra.js";
import { nodesOf, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Structure } from "../../model/structure.js";
import type { Support } from "../../model/support.js";
import { hullOf } from "../../model/support.js";
import { isRecord, show } from "../../options.js";
import { evidenceIntegral } from "../evidence.js";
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
function cellsOf({ structure: { columns, sources }, data }: Fit, row: unknown): number[] {
  const codes = sources.flatMap(({ name, isIndex }, k) => {
    if (!isIndex) return [];
    const levels = data.levels?.[k] ?? [];
    const label = name !== undefined && isRecord(row) ? row[name] : undefined;
    // A label that the data does not have is a new level, and so is every new row under the index `row`.
    const code = label === undefined ? -1 : levels.indexOf(String(label));
    return name !== undefined && label === undefined ? [] : [[columns[k], code < 0 ? levels.length : code]];
  });
  if (codes.length > 0 && !isRecord(row) && columns.length === 1 + codes.length)
    return readRow(columns, { [columns[0]]: row, ...Object.fromEntries(codes) });
  if (!isRecord(row)) return readRow(columns, row);
  const matches = sources.flatMap(({ name = "", lag, equals }, k) => {
    const isGiven = equals !== undefined && lag === 0 && Object.hasOwn(row, name);
    return isGiven ? [[columns[k], String(row[name]) === equals]] : [];
  });
  return readRow(columns, { ...row, ...Object.fromEntries([...matches, ...codes]) });
}

/** Whether some θ can give this value. */
function isPossible(support: Support, x: number): boolean {
  const [lower, upper] = hullOf(support);
  if (x < lower || x > upper || (support.open[0] && x === lower) || (support.open[1] && x === upper)) return false;
  return support.values ? support.values.includes(x) : !support.discrete || Number.isInteger(x);
}

/** A new row shares its level with others, so it joins the data. */
function withRow({ structure, data, evidence, tolerance }: Fit, cells: readonly number[], subject: string) {
  const { count, columns, weights } = data.points;
  const points = {
    count: count + 1,
    columns: columns.map((column, k) => joined([column, [cells[k]]])),
    weights: weights && joined([weights, [1]]),
  };
  const { logValue, error } = evidenceIntegral(structure).evaluate({ n: data.n + 1, points }, [], {
    tolerance,
    subject,
  });
  return { logValue: logValue - evidence.logValue, error: error + evidence.error };
}

/** m(xⁿ, x)/m(xⁿ), which is (3.1) of Clarke and Barron (1990). */
export function predictiveOf(fit: Fit, row: unknown): number {
  const cells = cellsOf(fit, row);
  if (!fit.structure.sources.every(({ support }, k) => !support || isPossible(support, cells[k]))) return 0;
  const subject = "the predictive density";
  const { logValue, error } =
    fit.structure.indexed.length > 0
      ? withRow(fit, cells, subject)
      : fit.evaluate(predictiveIntegral(fit.structure), cells, subject);
  const density = exp(logValue);
  if (density > 0) fit.checkError(error, subject);
  return density;
}
