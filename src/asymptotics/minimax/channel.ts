// The laws of a range on one list of weighted outcomes. Small counts are summed one by one. Elsewhere a sum is an
// integral, which the trapezoid rule in position gives with a few nodes to a standard deviation. A smooth partition of
// unity joins the two, so the cost does not grow with the counts.
import { cached } from "../../cached.js";
import type { BandRecord } from "../../kernel/jobs.js";
import { logNormalCdf } from "../../kernel/math.js";
import { emit, evaluate } from "../../kernel/programs.js";
import { add, exp, log, max, mul, sub } from "../../model/graph/algebra.js";
import { column, coordinate, input, make, node, Op } from "../../model/graph/node.js";
import { compile } from "../../model/program/compile.js";
import type { Family } from "./families.js";
import type { Range } from "./range.js";

/** Positions, in ascending order, and their probabilities. */
export interface Prior {
  readonly positions: readonly number[];
  readonly weights: readonly number[];
}

type Outcome = [position: number, value: number, weight: number];

const NEGLIGIBLE = 1e-17;
/** Sums give way to integrals where 2√z is within 8 of this. */
const HANDOVER = 16;
const LAST_SUMMED = ((HANDOVER + 8) / 2) ** 2;

const programsFor = cached((family: Family) => {
  const logMass = add(family.logDensity(column(0), coordinate(0), input(0, [0, Infinity])), log(column(1)));
  const mass = exp(logMass);
  const term = mul(mass, sub(max(logMass, -1000), log(max(column(2), 1e-300))));
  return {
    masses: compile([], { emits: [mass] }),
    divergence: compile([make(Op.Total, [term, node(1)])], { batched: true }),
  };
});

/** The outcomes with positions between two ends, in ascending order. */
function outcomesOf({ family, size }: Range, from: number, to: number, step: number): Outcome[] {
  const { counts } = family;
  const most = counts?.most(size) ?? Infinity;
  const rise = (z: number): number => (z > LAST_SUMMED ? 1 : Math.exp(logNormalCdf(2 * Math.sqrt(z) - HANDOVER)));
  const integrated = (z: number): number => (counts ? rise(z) * rise(Math.max(most - z, 0)) : 1);
  const first = counts ? Math.max(from, 0) : from;
  const last = counts && most < Infinity ? Math.min(to, counts.bestPosition(most, size)) : to;
  const outcomes: Outcome[] = [];
  for (let k = 0; first + k * step <= last; k++) {
    const [z, slope] = family.outcomeAt(first + k * step, size);
    if (integrated(z) > 1e-15) outcomes.push([first + k * step, z, step * slope * integrated(z)]);
  }
  if (!counts) return outcomes;
  const small = Array.from({ length: Math.min(LAST_SUMMED, most) + 1 }, (_, z) => z);
  for (const z of new Set([...small, ...(most < Infinity ? small.map((each) => most - each) : [])])) {
    if (integrated(z) < 1) outcomes.push([counts.bestPosition(z, size), z, 1 - integrated(z)]);
  }
  return outcomes.sort((a, b) => a[0] - b[0]);
}

/** The first index whose entry is at least `value`. */
function placeOf(sorted: Float64Array, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Channel {
  private readonly positions: Float64Array;
  private readonly columns: readonly Float64Array[];
  /** How far below and above its position a law may have mass. */
  private readonly reach: readonly number[];
  private readonly laws = new Map<number, BandRecord>();

  /** `step` is that of the trapezoid rule, in units of the family's resolution. */
  constructor(
    private readonly range: Range,
    step: number,
  ) {
    const { family, size, ends } = range;
    const resolution = family.resolution?.(size) ?? 1;
    // The log of a waiting time has an exponential lower tail.
    this.reach = [family.resolution ? 13 + 42 / Math.sqrt(size) : 13, 13];
    const outcomes = outcomesOf(range, ends[0] - this.reach[0], ends[1] + this.reach[1], step * resolution);
    [this.positions, ...this.columns] = [0, 1, 2].map((k) => Float64Array.from(outcomes, (outcome) => outcome[k]));
  }

  get outcomes(): number {
    return this.positions.length;
  }

  /** The rows that hold the laws between two positions, with further columns beside them. */
  private rowsFor(from: number, to: number, ...more: Float64Array[]) {
    const [first, end] = [from - this.reach[0], to + this.reach[1]].map((each) => placeOf(this.positions, each));
    const columns = [...this.columns, ...more].map((values) => values.subarray(first, end));
    return { first, inputs: [this.range.size], points: { count: end - first, columns } };
  }

  lawAt(position: number): BandRecord {
    const known = this.laws.get(position);
    if (known) return known;
    const rows = this.rowsFor(position, position);
    const [masses] = emit(programsFor(this.range.family).masses, 1, { ...rows, thetas: [position] });
    const counts = (mass: number): boolean => mass > NEGLIGIBLE;
    const start = masses.findIndex(counts);
    const law = { first: rows.first + start, masses: masses.subarray(start, masses.findLastIndex(counts) + 1) };
    this.laws.set(position, law);
    return law;
  }

  /** D(P ‖ m) for the prior's mixture m, as a function of ascending positions of P. */
  divergencesFrom({ positions, weights }: Prior): (at: readonly number[]) => number[] {
    const mixture = new Float64Array(this.outcomes);
    for (const [j, position] of positions.entries()) {
      const { first, masses } = this.lawAt(position);
      for (let i = 0; i < masses.length; i++) mixture[first + i] += weights[j] * masses[i];
    }
    return (at) => {
      const divergences: number[] = [];
      for (let start = 0, end = 0; start < at.length; start = end) {
        while (at[end] - at[start] < 6) end++;
        const run = { ...this.rowsFor(at[start], at[end - 1], mixture), thetas: at.slice(start, end) };
        divergences.push(...evaluate(programsFor(this.range.family).divergence, { ...run, count: end - start }));
      }
      return divergences;
    };
  }
}
