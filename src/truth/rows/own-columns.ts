import { mapped } from "../../model/distributions/law.js";
import { column, type Node } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Structure } from "../../model/structure.js";

/** What a truth needs of a model. */
export type Columns = Pick<Structure, "leaves" | "sources" | "parameters" | "observedAt">;

/** Rewrites an expression in some columns as one in the leaves of the same places. */
export const onLeaves = (from: readonly Node[], to: readonly Node[]): ((f: Node) => Node) =>
  substitution(new Map(from.map((leaf) => [leaf, to[leaf.value]])));

/**
 * The model on new leaves for its columns. An expression lives as long as its leaves do, so one that holds a call's
 * numbers must not hang on the model's own.
 */
export function withOwnColumns({ leaves: written, sources, parameters, observedAt }: Structure): Columns {
  const leaves = written.map(({ value, range }) => column(value, range));
  return {
    leaves,
    sources,
    parameters,
    observedAt(theta) {
      const rewrite = onLeaves(written, leaves);
      return observedAt(theta).map(({ leaf, law }) => ({ leaf: leaves[leaf.value], law: mapped(law, rewrite) }));
    },
  };
}
