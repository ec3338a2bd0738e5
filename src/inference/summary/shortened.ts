// The shorter forms of some data. They are made on first use, and last as long as the observations do.
import type { Points } from "../../kernel/memory.js";
import { hasTheta } from "../../model/graph/node.js";
import type { Structure } from "../../model/structure.js";
import { hullOf } from "../../model/support.js";
import type { Observations } from "../data.js";
import { withoutTies } from "./sketch.js";
import { Summary } from "./summary.js";

/** With fewer rows than these, a histogram and a summary save less than they cost. */
const ROWS_FOR_HISTOGRAM = 64;
export const ROWS_FOR_SUMMARY = 1200;

class Shortened {
  /** The same observations exactly, with ties merged where there are many. */
  readonly rows: Points;
  private made: Summary | undefined;

  constructor(
    readonly structure: Structure,
    private readonly data: Observations,
  ) {
    const { points } = data;
    const merges = points.columns.length === 1 && points.count >= ROWS_FOR_HISTOGRAM;
    this.rows = merges ? withoutTies(points, structure.likelihood.support.discrete) : points;
  }

  /** The summary, if there is one that saves time. `error` is about what its sums may be off by. */
  summary(error: number): Summary | undefined {
    const { rows } = this;
    const { support, admits } = this.structure.likelihood;
    // A node might fall in a gap of the support.
    if (rows.columns.length > 1 || rows.count < ROWS_FOR_SUMMARY || admits) return undefined;
    const moves = hasTheta(support.lower) || hasTheta(support.upper);
    this.made ??= new Summary(rows, this.data.n, moves ? undefined : hullOf(support), error);
    return this.made.isWorthwhile ? this.made : undefined;
  }
}

const known = new WeakMap<Observations, Shortened>();

export function shortened(structure: Structure, data: Observations): Shortened {
  if (known.get(data)?.structure !== structure) known.set(data, new Shortened(structure, data));
  return known.get(data) as Shortened;
}
