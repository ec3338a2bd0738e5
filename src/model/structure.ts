// What a model's statements come to once their names are bound: expressions in its parameters and in columns of data.
import type { Law } from "./distributions/law.js";
import { type Node, nodesOf } from "./graph/node.js";
import type { Simplex } from "./simplex.js";
import type { Support } from "./support.js";

/** A scalar parameter, as written. */
export interface Parameter {
  readonly name: string;
  /** Its leaf in the graph. The leaf's index is its place among the parameters. */
  readonly leaf: Node;
  readonly prior: Law;
}

/** One parameter for each level of an index. Its leaf stands for the value at a row's level, and follows the scalars'. */
export interface IndexedParameter extends Parameter {
  /** The column that holds each row's level, counted from 0. */
  readonly index: Node;
}

/** A definition that uses parameters and no data. */
export interface Derived {
  readonly name: string;
  readonly value: Node;
}

/** How a column that the expressions read is made from a column of the user's data. */
export interface ColumnSource {
  /** The user's column. The index `row` has none. */
  readonly name?: string;
  /** How many rows earlier it is read. */
  readonly lag: number;
  /** Whether it numbers the distinct values. */
  readonly isIndex?: boolean;
  /** If given, the column is 1 where the cell is this text, and else 0. */
  readonly equals?: string;
  /** That of an observed column. */
  readonly support?: Support;
}

/** A model as expressions in its parameters and columns. */
export interface Structure {
  /** The columns as the model writes them. The first is observed. */
  readonly columns: readonly string[];
  readonly sources: readonly ColumnSource[];
  /** The leaf of each column. */
  readonly leaves: readonly Node[];
  /** The leaf of that first column. */
  readonly observed: Node;
  /** The law of a row. Where further columns are observed, it is their joint density as a function of the first. */
  readonly likelihood: Law;
  /** In the order of their priors. */
  readonly parameters: readonly Parameter[];
  /** In a marginal model, those that only priors use. Their leaves follow the parameters', and integrals run over both. */
  readonly hyperparameters?: readonly Parameter[];
  readonly indexed: readonly IndexedParameter[];
  readonly derived: readonly Derived[];
  /** The likelihood with other nodes in the place of the parameters. */
  likelihoodAt(theta: readonly Node[]): Law;
  /** The same, column by column. */
  observedAt(theta: readonly Node[]): Observed[];
}

/** An observed column with its own law, given the covariates and the observed columns before it in this list. */
export interface Observed {
  readonly leaf: Node;
  readonly law: Law;
}

/** A categorical model with more symbols than can be integrated one by one has no `structure`. */
export interface Definition {
  readonly columns: readonly string[];
  /** One for each of `columns`. */
  readonly sources: readonly ColumnSource[];
  /** The names of all parameters, indexed or not, in the order of their priors. */
  readonly order: readonly string[];
  readonly structure?: Structure;
  readonly simplex?: Simplex;
  /** In a marginal model, the names that it had before its hyperparameters were integrated out. */
  readonly whole?: { readonly parameters: readonly string[]; readonly derived: readonly string[] };
}

/** All that an integral over θ runs over, in the order of the leaves. */
export const unknownsOf = ({ parameters, hyperparameters = [] }: Structure): readonly Parameter[] => [
  ...parameters,
  ...hyperparameters,
];

/** The parameters that some expressions use, with those that their priors use in turn. */
export function withAncestors<Each extends Parameter>(
  parameters: readonly Each[],
  expressions: readonly Node[],
): Each[] {
  const used = new Set(nodesOf(expressions));
  for (const x of used) {
    const prior = parameters.find(({ leaf }) => leaf === x)?.prior;
    if (prior) for (const y of nodesOf([prior.logDensity(x)])) used.add(y);
  }
  return parameters.filter(({ leaf }) => used.has(leaf));
}
