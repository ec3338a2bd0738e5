// The summary of some observations is made on first use, and lasts as long as they do.
import type { Points } from "../../kernel/memory.js";
import type { Allowance } from "../../kernel/summary.js";
import { hasTheta } from "../../model/graph/node.js";
import type { Structure } from "../../model/structure.js";
import { hullOf } from "../../model/support.js";
import { frameOf, octaveFor, Sketch } from "./sketch.js";
import { type Domain, Summary } from "./summary.js";

/** A summary may take a fifth of an integral's tolerance. */
export const allowanceFor = (tolerance: number): Allowance => ({
  absolute: 0.2 * tolerance,
  relative: 2 * Number.EPSILON,
});

/** With fewer rows, a summary saves less than it costs. */
export const ROWS_FOR_SUMMARY = 1500;

const store = new WeakMap<Points, { structure: Structure; sketch: Sketch; summary?: Summary }>();

function domainOf({ likelihood: { support } }: Structure): Domain {
  return hasTheta(support.lower) || hasTheta(support.upper) ? undefined : hullOf(support);
}

export const isSketched = (rows: Points): boolean => store.has(rows);

/** The one pass over the rows, if they can be summarised. They need not have been checked. `error` is for each observation. */
export function sketchOf(structure: Structure, rows: Points, error: number): Sketch | undefined {
  // Where the support has gaps, a node might fall into one.
  if (rows.columns.length > 1 || rows.count < ROWS_FOR_SUMMARY || structure.likelihood.admits) return undefined;
  if (store.get(rows)?.structure !== structure) {
    const frame = frameOf(rows, octaveFor(rows, error), domainOf(structure)?.[0]);
    // Models that are compared on the same rows mostly choose the same bins.
    const known = store.get(rows)?.sketch;
    store.set(rows, { structure, sketch: known?.hasFrame(frame) ? known : new Sketch(rows, frame) });
  }
  return store.get(rows)?.sketch;
}

/** What a sum may be off by for each of `n` observations, where the terms are of size 1. */
export const errorOfEach = ({ absolute, relative }: Allowance, n: number): number => absolute / n + relative;

/** A summary of `n` observations, if there is one that saves time. */
export function summaryOf(structure: Structure, rows: Points, n: number, allowance: Allowance): Summary | undefined {
  const error = errorOfEach(allowance, n);
  const entry = sketchOf(structure, rows, error) && store.get(rows);
  if (!entry) return undefined;
  entry.summary ??= new Summary(entry.sketch, n, domainOf(structure), n * error);
  return entry.summary.isWorthwhile ? entry.summary : undefined;
}
