import { addressOf, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { SubroutineReader } from "../evaluate/subroutine";
import { ProjectionRecord } from "../generated/jobs";
import { exp, log } from "../math/scalar";
import { RUN, TERM_COST, termsOfPolynomial } from "../optimize/horner";
import { Mode } from "../optimize/mode";
import { Surrogate, Target } from "../optimize/target";
import { Draw, fillDraws } from "../random";
import { Tape } from "../tape";
import { BLOCK_ROWS } from "./layout";
import { PredictorSum } from "./predictor-sum";
import { RowRule } from "./row-rule";

const LEAST_DEGREE: i32 = 2;
const MOST_DEGREE: i32 = 6;
/** Past so many terms, the moments cost more than the values that they save. Below `FEW_TERMS` they cost less than a pass. */
const MOST_TERMS: f64 = 12000;
const FEW_TERMS: f64 = 500;
/** It must be this many times quicker than the density itself. */
const LEAST_GAIN: f64 = 3;
/** The pairs of opposite points at which the departure from the normal law is measured. */
const DIRECTIONS: i32 = 24;
/** Past this departure, the posterior reaches to where the rows have not been examined. */
const MOST_DEPARTURE: f64 = 0.5;
/** The distance from the edge of a tail is about exponential, so the rows are examined this much further along its axis. */
const EDGE_STRETCH: f64 = 1.5;
/** Under that law no orthonormal Hermite polynomial of a degree in use has a larger mean. */
const EDGE_MEAN: f64 = 1;

/**
 * The log-density of a regression, with each sum over the rows replaced by its projection on polynomials under the mode's
 * normal approximation. What that leaves out is orthogonal to those polynomials. So it changes the integral only through its
 * square, and through its product with the posterior's own terms of high degree.
 */
export class Projection extends Surrogate {
  private sums: PredictorSum[] = [];
  private totals: Program;
  private coefficients: Program;
  /** Its coordinates are θ, the sums and the totals. */
  private logDensity: Program;
  private coordinates: Doubles;
  private degree: i32 = 0;
  private mode: Mode;
  /** The coordinate that may be the log of the distance from a tail's edge, or −1. */
  private edge: i32 = -1;
  /** The root mean squares of the two parts of the log-density's difference from the normal one. */
  private odd: f64 = 0;
  private even: f64 = 0;

  constructor(
    private record: ProjectionRecord,
    private target: Target,
    private readSubroutine: SubroutineReader,
  ) {
    super();
    this.mode = new Mode(target.dimension);
    this.totals = new Program(record.totals, target.inputs, target.points, readSubroutine);
    this.coefficients = new Program(record.coefficients, target.inputs, Points.none(), readSubroutine);
    this.logDensity = new Program(record.logDensity, target.inputs, target.points, readSubroutine);
    this.coordinates = doubles((target.dimension + record.sums.length + record.totals.outputs.length) * Size.Batch);
  }

  get cost(): f64 {
    return TERM_COST * this.termsAt(this.degree) + this.coefficients.cost(1) + this.logDensity.cost(1);
  }

  private termsAt(degree: i32): f64 {
    let terms: f64 = 0;
    for (let j = 0; j < this.record.sums.length; j++) terms += termsOfPolynomial(this.record.sums[j].features, degree);
    return terms;
  }

  private affords(degree: i32): bool {
    const mostTerms = min(MOST_TERMS, this.target.costOfValue / (LEAST_GAIN * TERM_COST));
    return degree <= MOST_DEGREE && this.target.points.count >= BLOCK_ROWS && this.termsAt(degree) <= mostTerms;
  }

  /**
   * Projects around a mode, at rising degrees until the error in the log of the integral is `allowed`, and gives that error.
   * Where more is read from it than the integral, a `share` of the root mean square of the residuals counts too.
   */
  fit(mode: Mode, allowed: f64, share: f64 = 0): f64 {
    this.centerOn(mode);
    this.edge = -1;
    for (let k = mode.size - 1; k >= 0 && this.target.logWhole > -Infinity; k--)
      if (this.target.logarithmic[k] !== 0 && mode.mayBeEdge(k)) this.edge = k;
    let degree = LEAST_DEGREE;
    while (this.guessAt(degree, share) > allowed && this.affords(degree + 1)) degree++;
    let error = Infinity;
    for (let last = Infinity; this.affords(degree); last = error, degree++) {
      this.projectAt(degree);
      error = this.errorWith(share);
      if (!(error > allowed && error < min(0.3 * last, 1000 * allowed))) break;
    }
    this.error = error;
    return error;
  }

  /** The error that a usual regression would have. It errs on the high side where one more degree is cheap. */
  private guessAt(degree: i32, share: f64): f64 {
    const residual = exp(f64(degree - 1) * log(f64(this.mode.size) / sqrt(this.target.observations)));
    return residual * max(residual, 0.3 * share) * (this.termsAt(degree + 1) < FEW_TERMS ? 1 : 0.1);
  }

  /** Must be called before `restore`. */
  centerOn(mode: Mode): void {
    this.mode.assign(mode);
    this.fillTotals();
  }

  describe(): f64[] {
    let description = [f64(this.degree)];
    for (let j = 0; j < this.sums.length; j++) description = description.concat(this.sums[j].describe());
    return description;
  }

  restore(description: Tape): void {
    this.makeSums(description.integer());
    for (let j = 0; j < this.sums.length; j++) this.sums[j].restore(description);
  }

  private fillTotals(): void {
    const totals = this.totals;
    totals.run(this.coordinates, 1);
    for (let k = 0; k < totals.outputs.length; k++) {
      const first = (this.target.dimension + this.record.sums.length + k) * Size.Batch;
      this.coordinates.fill(totals.output(k), first, first + Size.Batch);
    }
  }

  private makeSums(degree: i32): void {
    const target = this.target;
    const rule = new RowRule(degree);
    this.degree = degree;
    this.sums.length = 0;
    for (let j = 0; j < this.record.sums.length; j++)
      this.sums.push(
        new PredictorSum(
          this.record.sums[j],
          target.points,
          target.inputs,
          target.dimension,
          rule,
          this.readSubroutine,
        ),
      );
  }

  private projectAt(degree: i32): void {
    const coefficients = this.coefficients;
    const size = this.mode.size;
    const z = doubles(size);
    for (let i = 0; i <= 2 * size; i++) {
      for (let k = 0; k < size; k++) z[k] = k === i >> 1 ? f64(1 - 2 * (i & 1)) : 0;
      this.mode.unwhiten(z);
      this.target.place(i, z);
    }
    coefficients.run(this.target.batch, 2 * size + 1);
    this.makeSums(degree);
    for (let j = 0, output = 0; j < this.sums.length; j++) {
      const sum = this.sums[j];
      for (let a = 0; a < this.record.sums[j].features; a++, output++) {
        sum.center[a] = coefficients.output(output, 2 * size);
        for (let k = 0; k < size; k++) {
          const change = coefficients.output(output, 2 * k) - coefficients.output(output, 2 * k + 1);
          sum.axes[k][a] = 0.5 * change * (k === this.edge ? EDGE_STRETCH : 1);
        }
      }
      this.target.budget -= sum.project(this.edge);
    }
  }

  /** By the Cauchy–Schwarz inequality, degree by degree. The posterior's terms fall by a factor √n with every third degree. */
  private errorWith(share: f64): f64 {
    let leading: f64 = 0;
    let next: f64 = 0;
    let rest: f64 = 0;
    this.target.place(0, this.mode.point);
    this.evaluate(1);
    for (let j = 0; j < this.sums.length; j++) {
      const slope = abs(this.logDensity.output(1 + j));
      leading += slope * this.sums[j].leading;
      next += slope * this.sums[j].next;
      rest += slope * (this.sums[j].rest + EDGE_MEAN * this.sums[j].alongEdge);
    }
    this.measureDeparture(this.mode);
    const ofEven = this.even + this.odd * this.odd;
    if (!(ofEven < MOST_DEPARTURE)) return Infinity;
    const ofOdd = this.odd * (this.degree < 3 ? 1 : 2 * ofEven);
    const products = this.degree & 1 ? leading * ofEven + next * ofOdd : leading * ofOdd + next * ofEven;
    return products + (leading + next) * (leading + next + share) + rest;
  }

  /**
   * Sets `odd` and `even`, on a sphere that is wider than most draws, where a cubic has more than its mean square.
   */
  private measureDeparture(mode: Mode): void {
    const target = this.target;
    const atCenter = target.values[0];
    const square = f64(mode.size + (this.edge < 0 ? 4 : 3));
    const z = doubles(mode.size);
    const point = doubles(mode.size);
    for (let i = 0; i < 2 * DIRECTIONS; i++) {
      if ((i & 1) === 0) fillDraws(Draw.Normal, addressOf(z), mode.size, 0, 0, 0, 0);
      if (this.edge >= 0) z[this.edge] = 0;
      let length: f64 = 0;
      for (let k = 0; k < mode.size; k++) length += z[k] * z[k];
      for (let k = 0; k < mode.size; k++) point[k] = (i & 1 ? -z[k] : z[k]) * sqrt(square / length);
      mode.unwhiten(point);
      target.place(i, point);
    }
    this.evaluate(2 * DIRECTIONS);
    let odd: f64 = 0;
    let even: f64 = 0;
    for (let i = 0; i < 2 * DIRECTIONS; i += 2) {
      const half = 0.5 * (target.values[i] - target.values[i + 1]);
      const mean = target.values[i] - half - atCenter + 0.5 * square;
      odd += (half * half) / f64(DIRECTIONS);
      even += (mean * mean) / f64(DIRECTIONS);
    }
    this.odd = sqrt(odd);
    this.even = sqrt(even);
  }

  evaluate(count: i32): void {
    const target = this.target;
    for (let k = 0; k < target.dimension; k++)
      for (let i = k * Size.Batch; i < k * Size.Batch + count; i++) this.coordinates[i] = target.batch[i];
    this.coefficients.run(target.batch, count);
    for (let j = 0, output = 0; j < this.sums.length; output += this.record.sums[j++].features)
      for (let first = 0; first < count; first += RUN) this.sumRun(j, output, first);
    this.logDensity.run(this.coordinates, count);
    for (let i = 0; i < count; i++) {
      const square = this.reach < Infinity ? this.mode.distanceSquared(target.batch, i, Size.Batch) : 0;
      target.values[i] = square > this.reach ? this.mode.logDensity - 0.5 * square : this.logDensity.output(0, i);
    }
  }

  /** Evaluates one sum, whose coefficients begin at an output, at the run of θ from `first` on. */
  private sumRun(j: i32, output: i32, first: i32): void {
    const sum = this.sums[j];
    const polynomial = sum.polynomial;
    for (let a = 0; a < this.record.sums[j].features; a++)
      for (let i = 0; i < RUN; i++)
        polynomial.z[a * RUN + i] = this.coefficients.output(output + a, first + i) - sum.center[a];
    polynomial.sumUpTo(polynomial.terms.length);
    for (let i = 0; i < RUN; i++)
      this.coordinates[(this.target.dimension + j) * Size.Batch + first + i] = polynomial.sums[i];
  }
}
