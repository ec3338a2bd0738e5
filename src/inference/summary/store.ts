// The summary of some observations is made on first use, and lasts as long as they do.
import type { Points } from "../../kernel/memory.js";
import { hasTheta } from "../../model/graph/node.js";
import type { Structure } from "../../model/structure.js";
import { hullOf } from "../../model/support.js";
import { frameOf, Sketch } from "./sketch.js";
import { type Domain, Summary } from "./summary.js";

/** With fewer rows, a summary saves less than it costs. */
export const ROWS_FOR_SUMMARY = 1500;

const store = new WeakMap<Points, { structure: Structure; sketch: Sketch; summary?: Summary }>();

function domainOf({ likelihood: { support } }: Structure): Domain {
  return hasTheta(support.lower) || hasTheta(support.upper) ? undefined : hullOf(support);
}

export const isSketched = (rows: Points): boolean => store.has(rows);

/** The one pass over the rows, if they can be summarised. They need not have been checked. */
export function sketchOf(structure: Structure, rows: Points): Sketch | undefined {
  // Where the support has gaps, a node might fall into one.
  if (rows.columns.length > 1 || rows.count < ROWS_FOR_SUMMARY || structure.likelihood.admits) return undefined;
  if (store.get(rows)?.structure !== structure) {
    store.set(rows, { structure, sketch: new Sketch(rows, frameOf(rows, domainOf(structure)?.[0])) });
  }
  return store.get(rows)?.sketch;
}

/** A summary of `n` observations, if there is one that saves time. `error` is about what its sums may be off by. */
export function summaryOf(structure: Structure, rows: Points, n: number, error: number): Summary | undefined {
  const entry = sketchOf(structure, rows) && store.get(rows);
  if (!entry) return undefined;
  entry.summary ??= new Summary(entry.sketch, n, domainOf(structure), error);
  return entry.summary.isWorthwhile ? entry.summary : undefined;
}
