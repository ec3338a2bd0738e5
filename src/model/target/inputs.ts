import { type Interval, input, LINE, type Node } from "../graph/node.js";

/** Hands out the inputs of one job: numbers that are given when it runs, so that it is compiled only once. */
export class Inputs {
  size = 0;
  /** The first input is always the number of observations. */
  readonly count: Node = this.add([0, Infinity]);

  add(range: Interval = LINE): Node {
    return input(this.size++, range);
  }
}
