// A study that looks at its Bayes factor after each row, and stops when that first crosses a threshold.
import { Doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { FactorRecord, TrialRecord } from "../generated/jobs";
import { Edge, TrialField } from "./edge";
import { Evidence } from "./evidence";

/** The error of a log evidence at first, and where the factor is then too near a threshold. */
const ROUGH: f64 = 0.02;
const FINE: f64 = 2e-4;
/** A factor that is this near its threshold is equal to it. */
const TIE: f64 = 1e-10;
/** A look takes its integrals once n has grown by this factor, and wherever an approximation is this near a threshold. */
const GROWTH: f64 = 1.5;
const LEAST_MARGIN: f64 = 0.1;

export abstract class Trial {
  protected isDoubtful: bool = false;
  protected logFactor: f64 = NaN;

  constructor(
    private record: TrialRecord,
    protected points: Points,
  ) {}

  /** The decision after `n` observations. The looks of one sample come in order, from number 0. */
  protected abstract decide(look: i32, n: f64): f64;

  /** Appends the fields of `TrialField`, and the path if it is kept. */
  run(row: f64[]): void {
    const record = this.record;
    const start = row.length;
    for (let k = 0; k < TrialField.Count + (record.keepsPath ? record.looks : 0); k++) row.push(NaN);
    let decision: f64 = 0;
    let look = 0;
    for (this.isDoubtful = false; look < record.looks && decision === 0; look++) {
      decision = this.decide(look, record.from + f64(look));
      if (record.keepsPath) row[start + TrialField.Count + look] = this.logFactor;
    }
    row[start + TrialField.Decision] = decision;
    row[start + TrialField.Size] = record.from + f64(look - 1);
    row[start + TrialField.Doubt] = f64(this.isDoubtful);
  }
}

/**
 * Takes both evidences. Most looks lie far from the thresholds, and there Laplace's approximation serves, less its
 * error at the last look that was integrated. Each such look checks it, and only an integral decides.
 */
class TrialByIntegrals extends Trial {
  private seen: Points = Points.none();
  private model: Evidence;
  private ofNull: Evidence;
  private factor: FactorRecord;
  private isSequential: bool;
  private keepsPath: bool;
  /** The last n that was integrated, and what the approximation lacked there. */
  private integrated: f64 = 0;
  private correction: f64 = NaN;
  private margin: f64 = 0;
  /** How near a threshold it has come since then. */
  private nearest: f64 = Infinity;

  constructor(record: TrialRecord, points: Points, factor: FactorRecord) {
    super(record, points);
    const seen = new Points(points.count, points.columns, points.stride, points.weights);
    this.seen = seen;
    this.factor = factor;
    this.isSequential = record.looks > 1;
    this.keepsPath = record.keepsPath;
    this.model = new Evidence(factor.model, seen);
    this.ofNull = new Evidence(factor.ofNull, seen);
  }

  protected decide(look: i32, n: f64): f64 {
    const factor = this.factor;
    this.seen.assign(this.points);
    if (this.isSequential) this.seen.count = i32(n);
    this.logFactor = NaN;
    for (let row = look === 0 ? 0 : this.seen.count - 1; row < this.seen.count; row++)
      if (!isFinite(load<f64>(this.seen.columns + (usize(row) << 3)))) return NaN;
    if (look === 0) this.correction = NaN;
    if (look === 0) this.nearest = Infinity;
    if (n < factor.fewest) return 0;
    if (!this.isSequential || this.keepsPath) return this.integrate(n);
    const guess = isNaN(this.correction) ? NaN : this.approximate(n) + this.correction;
    const distance = min(factor.upper - guess, guess - factor.lower);
    if (distance > this.margin && n < GROWTH * this.integrated) {
      this.nearest = min(this.nearest, distance);
      return 0;
    }
    const decision = this.integrate(n);
    const miss = abs(this.logFactor - guess);
    if (miss > this.nearest) this.isDoubtful = true;
    this.nearest = Infinity;
    // Until it has been checked once, the approximation is not used.
    this.margin = isNaN(miss) ? Infinity : LEAST_MARGIN + 3 * miss;
    this.correction = decision === 0 ? this.logFactor - this.approximate(n) : NaN;
    this.integrated = n;
    return decision;
  }

  private approximate(n: f64): f64 {
    return this.model.approximate(n) - this.ofNull.approximate(n);
  }

  private integrate(n: f64): f64 {
    const factor = this.factor;
    for (let tolerance = ROUGH; ; tolerance = FINE) {
      this.ofNull.take(n, tolerance);
      // With too few distinct rows for the improper priors there is no factor yet.
      if (this.ofNull.logValue === Infinity) return 0;
      this.model.take(n, tolerance);
      const value = this.model.logValue - this.ofNull.logValue;
      const error = this.model.error + this.ofNull.error;
      const distance = min(abs(value - factor.upper), abs(value - factor.lower));
      this.logFactor = value;
      if (tolerance === ROUGH && !(distance > 3 * error) && error > FINE) continue;
      if (isNaN(value) || error === Infinity) return NaN;
      if (distance <= error && error > TIE) this.isDoubtful = true;
      return value >= factor.upper - TIE ? 1 : value <= factor.lower + TIE ? -1 : 0;
    }
  }
}

/** Compares the running sum of the rows, or its t statistic, with the edges of each look. */
class TrialByEdges extends Trial {
  private edges: Doubles;
  private isStudentised: bool;
  private rows: i32 = 0;
  private sum: f64 = 0;
  private squares: f64 = 0;

  constructor(record: TrialRecord, points: Points, edges: Doubles) {
    super(record, points);
    this.edges = edges;
    this.isStudentised = record.isStudentised;
  }

  protected decide(look: i32, n: f64): f64 {
    let rows = look === 0 ? 0 : this.rows;
    let sum = look === 0 ? 0 : this.sum;
    let squares = look === 0 ? 0 : this.squares;
    for (; rows < i32(n); rows++) {
      const term = load<f64>(this.points.columns + (usize(rows) << 3));
      sum += term;
      squares += term * term;
    }
    this.rows = rows;
    this.sum = sum;
    this.squares = squares;
    const z = this.isStudentised ? sum * sqrt(max(n - 1, 1) / max(n * squares - sum * sum, 0)) : sum;
    const edges = this.edges;
    const at = look * Edge.Count;
    if (z < edges[at + Edge.ModelBelow] || z > edges[at + Edge.ModelAbove]) return 1;
    if (isNaN(z)) return NaN;
    return z >= edges[at + Edge.NullFrom] && z <= edges[at + Edge.NullTo] ? -1 : 0;
  }
}

export function trialOf(record: TrialRecord, points: Points): Trial {
  const factor = record.factor;
  return factor
    ? new TrialByIntegrals(record, points, factor)
    : new TrialByEdges(record, points, record.edges as Doubles);
}
