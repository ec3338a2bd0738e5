// A sketch is what one pass over a column keeps: the moments of its bins. They also show how evenly the observations
// lie.
import type { Points } from "../../kernel/memory.js";
import { type Bins, binsOf, type Frame, histogramOf, Layout, visitBins } from "../../kernel/summary.js";

const PILOT = 63;
const MOST_DISTINCT = 1 << 16;
/** The usual error per observation that the moments of a bin leave, with eight bins to an octave. */
const BIN_ERROR = 4e-12;
/** With more rows, a second pass costs more than the finer bins that make it rare. */
const ROWS_FOR_FINEST = 2e5;

/** A stratified sample: one row from each of `size` equal parts, so that neither sorted nor periodic data misleads. */
export function stratifiedRows(count: number, size: number): number[] {
  const rows: number[] = [];
  for (let k = 0, state = 1; k < size; k++) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    rows.push(Math.floor(((k + state / 2 ** 32) * count) / size));
  }
  return rows;
}

function pilotOf({ count, columns: [column] }: Points): Float64Array {
  const rows = stratifiedRows(count, Math.min(count, PILOT));
  const pilot = new Float64Array(rows.length);
  for (let k = 0; k < rows.length; k++) pilot[k] = column[rows[k]];
  return pilot.sort();
}

/** The rows with ties merged, where that at least halves them. Unless `likely`, it is tried only if a few rows show ties. */
export function withoutTies(rows: Points, likely: boolean): Points {
  const tied = likely || pilotOf(rows).some((value, k, pilot) => value === pilot[k + 1]);
  return (tied && histogramOf(rows, Math.min(rows.count >> 1, MOST_DISTINCT))) || rows;
}

const BITS = new DataView(new ArrayBuffer(8));

/** The power of 2 at or just below a positive number. */
function powerBelow(x: number): number {
  BITS.setFloat64(0, x);
  BITS.setUint32(0, BITS.getUint32(0) & 0x7ff00000);
  BITS.setUint32(4, 0);
  return BITS.getFloat64(0);
}

/** The fewest bins to an octave with which the sums may be right to `error` for each observation. */
export function octaveFor(rows: Points, error: number): number {
  if (rows.count > ROWS_FOR_FINEST || error < BIN_ERROR / 40) return Layout.MostBins;
  return error < BIN_ERROR ? 16 : 8;
}

/** Centres the bins on the bulk of the data, or on `origin` if that is near: a density in log x needs ever finer bins there. */
export function frameOf(rows: Points, octave: number, origin = -Infinity): Frame {
  const pilot = pilotOf(rows);
  const [lower, median, upper, high] = [0.25, 0.5, 0.75, 0.95].map((share) => pilot[Math.floor(share * pilot.length)]);
  const halfIqr = 0.5 * upper - 0.5 * lower;
  const [center, wanted] =
    median - origin < 6 * halfIqr ? [origin, (high - origin) / 2 ** 24] : [median, 0.4 * halfIqr];
  // Every node must be a double, and the outermost edge too.
  const scale = powerBelow(Math.min(Math.max(wanted, Math.abs(center) / 2 ** 36, 1e-290), 1e298));
  return { center: Math.round(center / scale) * scale, scale, octave };
}

export class Sketch {
  readonly bins: Bins;
  /** The bins in an octave, and on each side of the centre. */
  readonly octave: number;
  readonly side: number;

  constructor(
    readonly rows: Points,
    private readonly frame: Frame,
  ) {
    this.bins = binsOf(rows, frame);
    this.octave = frame.octave;
    this.side = (Layout.Octaves + 1) * frame.octave;
  }

  /** The least and the greatest observation, unless some lie so far out that they may not be numbers. */
  get extremes(): Float64Array | undefined {
    const { first, last, least, most } = this.bins;
    return first > 0 && last < 2 * this.side - 1 ? Float64Array.of(least, most) : undefined;
  }

  hasFrame({ center, scale, octave }: Frame): boolean {
    return center === this.frame.center && scale === this.frame.scale && octave === this.octave;
  }

  weightOf(bin: number): number {
    return this.bins.moments[(bin - this.bins.first) * Layout.Moments];
  }

  /** Whether a bin and the next hold clearly more than twice as much as the two beside them. */
  standsOut(bin: number): boolean {
    const at = (offset: number): number => this.weightOf(bin + offset) ?? 0;
    const [pair, beside] = [at(0) + at(1), at(-1) + at(2)];
    return pair > 2 * beside + 5 * Math.sqrt(pair + 4 * beside);
  }

  momentsOf(first: number, span: number): Float64Array {
    const start = (first - this.bins.first) * Layout.Moments;
    return this.bins.moments.subarray(start, start + span * Layout.Moments);
  }

  /** Adds the observations of bins in a row, none with a weight over `Layout.Moments`, to a list. */
  copyKept(first: number, span: number, out: number[]): void {
    const { moments, kept } = this.bins;
    const start = (first - this.bins.first) * Layout.Moments;
    for (let at = start; at < start + span * Layout.Moments; at += Layout.Moments) {
      for (let k = 0; k < moments[at]; k++) out.push(kept[at + k]);
    }
  }

  /** Where a bin begins. */
  edgeOf(bin: number): number {
    const outward = Math.abs(bin - this.side) / this.octave;
    const whole = Math.floor(outward);
    const distance = outward > Layout.Octaves ? Infinity : ((1 << whole) >>> 0) * (1 + outward - whole) - 1;
    return this.frame.center + Math.sign(bin - this.side) * distance * this.frame.scale;
  }

  /**
   * How far a bin is from being evenly filled: Pearson's χ² times its weight, on five degrees of freedom that no smooth
   * trend takes. A cluster of L observations makes it about 3L².
   */
  unevenness(bin: number): number {
    const { moments: m, first } = this.bins;
    const at = (bin - first) * Layout.Moments;
    // The sums of the Legendre polynomials of degree 3 to 7.
    const p3 = (5 * m[at + 3] - 3 * m[at + 1]) / 2;
    const p4 = (35 * m[at + 4] - 30 * m[at + 2] + 3 * m[at]) / 8;
    const p5 = (63 * m[at + 5] - 70 * m[at + 3] + 15 * m[at + 1]) / 8;
    const p6 = (231 * m[at + 6] - 315 * m[at + 4] + 105 * m[at + 2] - 5 * m[at]) / 16;
    const p7 = (429 * m[at + 7] - 693 * m[at + 5] + 315 * m[at + 3] - 35 * m[at + 1]) / 16;
    return 7 * p3 * p3 + 9 * p4 * p4 + 11 * p5 * p5 + 13 * p6 * p6 + 15 * p7 * p7;
  }

  /** The rows of each of some bins, from another pass. */
  open(wanted: readonly number[]): Points[] {
    const { rows, frame } = this;
    const [values] = rows.columns;
    const { weights } = rows;
    const places = new Int32Array(2 * this.side).fill(-1);
    for (const [place, bin] of wanted.entries()) places[bin] = place;
    const counts = new Int32Array(wanted.length);
    const pass = (take: (place: number, index: number, row: number) => void): void =>
      visitBins(rows, frame, (bins, first) => {
        for (let k = 0; k < bins.length; k++) {
          const place = places[bins[k]];
          if (place >= 0) take(place, counts[place]++, first + k);
        }
      });

    if (weights) pass(() => {});
    const parts = wanted.map((bin, place) => {
      const count = weights ? counts[place] : this.weightOf(bin);
      return { count, columns: [new Float64Array(count)], weights: weights && new Float64Array(count) };
    });
    counts.fill(0);
    pass((place, index, row) => {
      const part = parts[place];
      part.columns[0][index] = values[row];
      if (part.weights && weights) part.weights[index] = weights[row];
    });
    return parts;
  }
}
