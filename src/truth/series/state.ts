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

export function notStationary(cause: string): AsymbayesError {
  const advice = "Take a truth that forgets its start, such as one whose roots all lie inside the unit circle";
  return new AsymbayesError("CONDITION", `The truth has no single stationary law: ${cause}. ${advice}.`);
}
