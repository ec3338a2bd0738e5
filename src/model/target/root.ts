import type { Node } from "../graph/node.js";

/** A value of one coordinate, as an expression in the others and perhaps a row. */
export interface Root {
  readonly coordinate: number;
  readonly value: Node;
  /** Whether the density jumps there. */
  readonly jumps: boolean;
}
