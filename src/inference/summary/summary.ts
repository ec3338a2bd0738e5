// A summary: a few hundred weighted points (tⱼ, wⱼ) with Σⱼ wⱼ f(tⱼ) ≈ Σᵢ f(xᵢ) for every smooth f. This file chooses
// its segments and refines them. assembly/summary/layout.ts describes the method.
import type { Points } from "../../kernel/memory.js";
import { type ErrorCheck, Layout, type Segment, writeSegments } from "../../kernel/summary.js";
import { frameOf, Sketch, withoutTies } from "./sketch.js";

/** The open interval in which the summand is sure to be defined. Left out, that is only between the observations. */
export type Domain = readonly [lower: number, upper: number] | undefined;

/** A segment, with the sketch that holds its bins and the number of the first. */
interface PlacedSegment extends Segment {
  readonly sketch: Sketch;
  readonly first: number;
  readonly depth: number;
}

/** Up to so many observations are kept as they are, and not made a segment; and up to so many rows are not sketched. */
const FEW_FOR_SEGMENT = 1.5 * Layout.Nodes;
const FEW_FOR_SKETCH = 200;
const DEEPEST = 12;
/** A cluster of observations must be resolved if it holds this share of them all, and χ² is at least this. */
const LUMP_SHARE = 5e-4;
const LUMP_EVIDENCE = 60;
/**
 * The usual error per observation of a segment that spans a whole octave. Splitting by it only saves a round of checks.
 */
const OCTAVE_ERROR = 5e-12;

export class Summary {
  segments: PlacedSegment[] = [];
  private readonly singles: number[] = [];
  private readonly parts: Points[] = [];
  private readonly toOpen = new Map<Sketch, { bins: number[]; depth: number }>();
  private readonly domain: readonly [number, number];
  private readonly origin: number;
  private built: Points | undefined;

  /** The sketch holds `n` observations in all, and `error` is about what the sums may be off by. */
  constructor(
    private readonly whole: Sketch,
    private readonly n: number,
    domain: Domain,
    private readonly error: number,
  ) {
    this.origin = domain?.[0] ?? -Infinity;
    this.domain = domain ?? [whole.bins.least, whole.bins.most];
    this.lay(whole, 0);
    this.openBins();
  }

  /** The nodes of the segments, then the observations that are kept. */
  get points(): Points {
    this.built ??= this.build();
    return this.built;
  }

  get rows(): Points {
    return this.whole.rows;
  }

  /** Whether it is quicker than the rows themselves. */
  get isWorthwhile(): boolean {
    return this.points.count < 0.6 * this.rows.count;
  }

  errorCheck(summand: ErrorCheck["summand"], inputs: ArrayLike<number>): ErrorCheck {
    return { segments: this.segments, points: this.points, summand, inputs };
  }

  /** Replaces the segments that a check has found too coarse by finer ones, and says whether there were any. */
  refine(tooCoarse: Float64Array): boolean {
    const failed = this.segments.filter((_, k) => tooCoarse[k]);
    if (failed.length === 0) return false;
    this.segments = this.segments.filter((_, k) => !tooCoarse[k]);
    for (const { sketch, first, span, depth } of failed) this.divide(sketch, first, span, depth);
    this.openBins();
    this.built = undefined;
    return true;
  }

  private lay(sketch: Sketch, depth: number): void {
    const { first, last } = sketch.bins;
    for (let bin = first; bin < last; bin += sketch.octave) this.place(sketch, bin, sketch.octave, depth);
  }

  /**
   * Makes some bins a segment. If their observations are few they are kept, and if they lie unevenly the bins are
   * divided.
   */
  private place(sketch: Sketch, first: number, span: number, depth: number): void {
    const leastLump = LUMP_SHARE * this.n;
    let [weight, inLowerHalf, fullest, lumpy] = [0, 0, 0, false];
    for (let k = 0; k < span; k++) {
      const own = sketch.weightOf(first + k);
      weight += own;
      if (2 * k < span) inLowerHalf = weight;
      fullest = Math.max(fullest, own);
      if (own > leastLump && own > LUMP_EVIDENCE / 3)
        lumpy ||=
          sketch.unevenness(first + k) > LUMP_EVIDENCE * own + 3 * leastLump * leastLump ||
          (span > 1 && sketch.standsOut(first + k));
    }
    if (fullest <= Layout.Moments && (weight <= FEW_FOR_SEGMENT || span === 1)) {
      sketch.copyKept(first, span, this.singles);
      return;
    }

    const [lower, upper] = [sketch.edgeOf(first), sketch.edgeOf(first + span)];
    const fits = lower > this.domain[0] && upper < this.domain[1];
    const lopsided = span > 1 && (inLowerHalf === 0 || inLowerHalf === weight || fullest > (5 * weight) / span + 10);
    const crowded = span === sketch.octave && weight * OCTAVE_ERROR > this.error;
    if (!fits || lumpy || lopsided || crowded) this.divide(sketch, first, span, depth);
    else
      this.segments.push({ span, lower, upper, weight, moments: sketch.momentsOf(first, span), sketch, first, depth });
  }

  /** Halves a segment. A single bin cannot be halved, so its rows are fetched again by `openBins`. */
  private divide(sketch: Sketch, first: number, span: number, depth: number): void {
    if (span > 1) {
      this.place(sketch, first, span / 2, depth);
      this.place(sketch, first + span / 2, span / 2, depth);
    } else {
      this.toOpen.set(sketch, { bins: [...(this.toOpen.get(sketch)?.bins ?? []), first], depth });
    }
  }

  /** Fetches the rows of the bins to open. Many rows get a sketch of their own, which may have bins to open in turn. */
  private openBins(): void {
    for (const [sketch, { bins, depth }] of this.toOpen) {
      this.toOpen.delete(sketch);
      for (const part of sketch.open(bins)) {
        const rows = withoutTies(part, false);
        if (rows.count <= FEW_FOR_SKETCH || depth === DEEPEST) this.parts.push(rows);
        else this.lay(new Sketch(rows, frameOf(rows, sketch.octave, this.origin)), depth + 1);
      }
    }
  }

  private build(): Points {
    const { segments, singles, parts } = this;
    let at = segments.length * Layout.Nodes + singles.length;
    const count = parts.reduce((sum, part) => sum + part.count, at);
    const both = new Float64Array(2 * count).fill(1);
    const [values, weights] = [both.subarray(0, count), both.subarray(count)];
    writeSegments(segments, values, weights);
    values.set(singles, at - singles.length);
    for (const part of parts) {
      values.set(part.columns[0], at);
      if (part.weights) weights.set(part.weights, at);
      at += part.count;
    }
    return { count, columns: [values], weights };
  }
}
