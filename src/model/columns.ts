import type { Law } from "./distributions/law.js";
import { column, type Node } from "./graph/node.js";
import type { Variable } from "./statements.js";
import type { ColumnSource } from "./structure.js";
import { hullOf } from "./support.js";

/** The columns that a model reads, each with its leaf. */
export class Columns {
  readonly names: string[] = [];
  readonly sources: ColumnSource[] = [];
  private readonly leaves = new Map<string, Node>();

  constructor(observed: readonly Variable[]) {
    for (const { name } of observed) this.placeOf(name.name, { name: name.name, lag: 0 });
  }

  private placeOf(written: string, source: ColumnSource): number {
    const key = JSON.stringify(source);
    const place = this.sources.findIndex((known) => JSON.stringify({ ...known, support: undefined }) === key);
    if (place >= 0) return place;
    this.names.push(written);
    return this.sources.push(source) - 1;
  }

  leafOf(written: string, source: ColumnSource): Node {
    const key = JSON.stringify(source);
    const range = source.equals === undefined ? undefined : ([0, 1] as const);
    if (!this.leaves.has(key)) this.leaves.set(key, column(this.placeOf(written, source), range));
    return this.leaves.get(key) as Node;
  }

  /** The leaves in the order of the columns. */
  all(): Node[] {
    return [...this.leaves.values()].sort((a, b) => a.value - b.value);
  }

  /** The leaf of an observed column, whose range is that of the first law that it is given. */
  observe(place: number, { support }: Law): Node {
    const key = `${place}`;
    if (!this.leaves.has(key)) {
      this.leaves.set(key, column(place, hullOf(support)));
      this.sources[place] = { ...this.sources[place], support };
    }
    return this.leaves.get(key) as Node;
  }
}
