// The stationary law as expressions in θ, for results that are about all θ at once.
import { AsymbayesError } from "../../errors.js";
import { listed } from "../../model/distributions/discrete.js";
import { closeness } from "../../model/distributions/law.js";
import { add, div, max, mul, select, sum } from "../../model/graph/algebra.js";
import { type Node, node } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Observed } from "../../model/structure.js";
import { valuesOf } from "../rows/conditional.js";
import { massOf } from "../rows/means.js";
import type { Process } from "../rows/process.js";
import type { RowLaw } from "../rows/row-law.js";
import { autoregressionOf } from "./autoregression.js";
import { driversOf, independentLagsOf, variableOf } from "./state.js";

export interface RowLawAtAnyTheta extends RowLaw {
  /** Expressions that are positive just where θ has a stationary law. */
  readonly margins: readonly Node[];
}

/** The most states of a chain, and the most lags of an autoregression. The expressions grow as their cubes. */
const [MOST_STATES, MOST_LAGS] = [16, 4];

const combinationsOf = (choices: readonly (readonly number[])[]): number[][] =>
  choices.reduce<number[][]>((all, values) => all.flatMap((each) => values.map((value) => [...each, value])), [[]]);

/** Weights in proportion to the stationary probabilities, by the elimination of ./markov-chain.ts. */
function stationaryWeights(P: Node[][]): Node[] {
  for (let k = P.length - 1; k > 0; k--) {
    const leaving = max(sum(P[k].slice(0, k)), 1e-150);
    for (const row of P.slice(0, k)) {
      row[k] = div(row[k], leaving);
      for (let j = 0; j < k; j++) row[j] = add(row[j], mul(row[k], P[k][j]));
    }
  }
  const weights = [node(1)];
  for (let k = 1; k < P.length; k++) weights.push(sum(weights.map((weight, i) => mul(weight, P[i][k]))));
  return weights;
}

/** The law of each lag given those before it, for a chain with few states. */
function chainOf(process: Process): Observed[] | undefined {
  const { variables, listed: designs } = driversOf(process);
  const choices = variables.map(({ law }) => valuesOf(law) ?? []);
  const ofLags = process.lags.map(
    ({ leaf }) => choices[variables.indexOf(variableOf(process, leaf) as Observed)] ?? [],
  );
  const isFew = (each: readonly (readonly number[])[]): boolean =>
    each.reduce((count, { length }) => count * (length || Infinity), 1) <= MOST_STATES;
  if (designs.length > 0 || !isFew(choices) || !isFew(ofLags)) return undefined;
  const states = combinationsOf(ofLags);
  const leaves = [...process.lags, ...variables].map(({ leaf }) => leaf);
  const P = states.map((state) => {
    const row = states.map(() => node(0));
    for (const drawn of combinationsOf(choices)) {
      const at = substitution(new Map([...state, ...drawn].map((value, k) => [leaves[k], node(value)])));
      const next = states.findIndex((other) => process.lags.every(({ from }, k) => at(from).value === other[k]));
      row[next] = add(
        row[next],
        variables.reduce((mass, { law }, k) => mul(mass, at(massOf(law, drawn[k]))), node(1)),
      );
    }
    return row;
  });
  const weights = stationaryWeights(P);
  return process.lags.map(({ leaf }, k) => {
    const given = weights.map((weight, i) =>
      states[i].slice(0, k).reduce((kept, value, j) => select(closeness(leaves[j], [value]), kept, 0), weight),
    );
    const shares = ofLags[k].map((value) =>
      div(sum(given.filter((_, i) => states[i][k] === value)), max(sum(given), 1e-300)),
    );
    return { leaf, law: listed(ofLags[k], shares) };
  });
}

/** The law of a row of a process whose parameters are still expressions. */
export function rowLawAtAnyTheta(process: Process): RowLawAtAnyTheta {
  const before = (earlier: readonly Observed[], margins: readonly Node[] = []): RowLawAtAnyTheta => ({
    ...process,
    variables: [...earlier, ...process.variables],
    margins,
  });
  const exact = independentLagsOf(process) ?? chainOf(process);
  if (exact) return before(exact);
  const linear = process.lags.length <= MOST_LAGS ? autoregressionOf(process) : undefined;
  if (linear?.isNormal) return before(linear.lags, linear.variances);
  const served = `a chain of at most ${MOST_STATES} states, and a normal autoregression with at most ${MOST_LAGS} lags`;
  throw new AsymbayesError(
    "LIMIT",
    `This analysis needs the stationary law at every θ, which it has only for ${served}.`,
  );
}
