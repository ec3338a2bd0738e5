// The lags of a row are the state of a Markov chain.
import { AsymbayesError } from "../../errors.js";
import type { Node } from "../../model/graph/node.js";
import type { Observed } from "../../model/structure.js";
import type { Process } from "../rows/process.js";
import { type ListedRows, parentsOf } from "../rows/row-law.js";

/** The parts of a process that the next state depends on. */
export function driversOf({ variables, listed, lags }: Process): { variables: Observed[]; listed: ListedRows[] } {
  const used = new Set<Node>(lags.map(({ from }) => from));
  for (const variable of variables.toReversed())
    if (used.has(variable.leaf)) for (const parent of parentsOf(variable)) used.add(parent);
  return {
    variables: variables.filter(({ leaf }) => used.has(leaf)),
    listed: listed.filter(({ leaves }) => leaves.some((leaf) => used.has(leaf))),
  };
}

/** The column that a lag holds an earlier value of. */
export function seriesOf(process: Process, leaf: Node): Node {
  const lag = process.lags.find((each) => each.leaf === leaf);
  return lag ? seriesOf(process, lag.from) : leaf;
}

/** The variable that a lag holds an earlier value of, unless that is a column of a design. */
export const variableOf = (process: Process, lag: Node): Observed | undefined =>
  process.variables.find(({ leaf }) => leaf === seriesOf(process, lag));

/** The laws of the lags where no series depends on anything, so that each lag is one more draw. */
export function independentLagsOf(process: Process): Observed[] | undefined {
  const { listed, variables } = driversOf(process);
  if (listed.length > 0 || variables.some((variable) => parentsOf(variable).length > 0)) return undefined;
  return process.lags.map(({ leaf }) => ({ leaf, law: (variableOf(process, leaf) as Observed).law }));
}

export function notStationary(cause: string): AsymbayesError {
  const advice = "Take a truth that forgets its start, such as one whose roots all lie inside the unit circle";
  return new AsymbayesError("CONDITION", `The truth has no single stationary law: ${cause}. ${advice}.`);
}
