import { Doubles, doubles, Integers } from "../arrays";
import { Size } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { SubroutineReader } from "../evaluate/subroutine";
import { TargetRecord } from "../generated/jobs";
import { exp, log } from "../math/scalar";
import { Tape } from "../tape";
import { Axis } from "./axis";
import { Modality } from "./modality";
import { Mode } from "./mode";
import { Roots, readRoots } from "./roots";

const MANY_ROWS: i32 = 128;
/** The cost of a value that doubles the budget. However expensive values are, it pays for some 40,000. */
const DOUBLING_COST: f64 = 5e5;

/** Under a looser tolerance the values are no rougher, since the optimiser takes their differences. */
const ROUGHEST: f64 = 1e-4;

/** Watches over a target that is not right everywhere. */
export abstract class ErrorMonitor {
  /** Is told of each new mode, and may lower its log-density. */
  abstract arrive(mode: Mode): void;
  /** Whether it is worth integrating around the modes that have been found. */
  abstract approves(): bool;
  /** Is told of each batch of `count` θ that has been evaluated. */
  abstract visit(count: i32): void;
}

/** Stands in for a target's log-density where it is known to be right. */
export abstract class Surrogate {
  /** Beyond this |z|² it is the mode's normal approximation. */
  reach: f64 = Infinity;
  /** How far it may move what is read from it. */
  error: f64 = 0;
  /** The work of one value. */
  abstract get cost(): f64;
  /** Fills the target's `values` for the first `count` θ of its batch. */
  abstract evaluate(count: i32): void;
  /** What a later job needs to make it again, around the same mode. */
  abstract describe(): f64[];
  abstract restore(description: Tape): void;
}

/**
 * A log-density over coordinates, with what the compiler has found out about it. The first `discrete`
 * coordinates are whole numbers, and the rest range over the whole line.
 */
export class Target {
  readonly dimension: i32;
  readonly discrete: i32;
  /** For each discrete coordinate, whether neighbouring values say nothing about each other. */
  readonly listed: Doubles;
  /** And where it may have many peaks, how many values its prior leaves in play; otherwise 0. */
  readonly multimodalSpans: Doubles;
  /** For each coordinate, whether it is the log of a distance from an end of its range. */
  readonly logarithmic: Doubles;
  /** The continuous coordinates, those first that are likely to set the scale of others. */
  readonly order: Integers;
  /** Whether the density may drop to zero at an edge that the coordinates do not take care of. */
  readonly hasSupportIndicator: bool;
  /** Whether there are kinks that `kinks` does not locate. */
  readonly hiddenKinks: bool;
  private hasSteps: bool;
  modality: Modality;
  /** The first coordinate from which the log-density is concave, given the earlier ones. */
  readonly concaveFrom: i32;
  /** The same for its terms that depend on the row. */
  private rowsConcaveFrom: i32;
  /** How many optimisations in a row must find nothing new before a search ends. */
  restarts: i32;
  /** How many more there are for observed data, where it has few rows or a summary. */
  readonly cheapRestarts: i32;
  readonly inputs: Doubles;
  readonly points: Points;
  /** The log-density, its gradient and the lower triangle of its Hessian in the continuous coordinates. */
  readonly slope: Program;
  /**
   * The least and greatest value of each discrete coordinate. With an indicator of the support, then how many of its
   * conditions θ violates.
   */
  readonly limits: Program;
  /** Emits draws of the continuous coordinates from the prior. */
  readonly prior: Program;
  readonly hasPrior: bool;
  /** Swaps of a mixture's labels, `dimension` entries each: where a coordinate takes its value from, or −1 for 0. */
  readonly labelPermutations: Integers;
  readonly startsFromData: StaticArray<Roots>;
  readonly kinks: StaticArray<Roots>;
  /** Where a sine or cosine takes its present value again. */
  readonly periodicImages: StaticArray<Roots>;

  readonly axes: StaticArray<Axis>;
  /** The θ to evaluate next. Coordinate k of the i-th is at index k·Size.Batch + i. */
  readonly batch: Doubles;
  readonly values: Doubles = doubles(Size.Batch);
  /** Operations that may still be spent before the job gives up. */
  budget: f64 = Infinity;
  /** How many values so far could not be computed. */
  undefinedValues: f64 = 0;
  /** A value from here on is taken for a fault of the points, and counts as −∞. */
  ceiling: f64 = Infinity;
  /**
   * Whether it is a posterior whose integral is reported by itself, and so is checked for rare misses too. The errors of
   * replicates even out, and a law is known to be well behaved.
   */
  isObserved: bool = false;
  /** Where it is a part of a posterior, such as a tail: the log of the whole one's mass. */
  logWhole: f64 = -Infinity;
  monitor: ErrorMonitor | null = null;
  surrogate: Surrogate | null = null;
  /** Where the points are a summary: far fewer that sum the data roughly. */
  rough: Points | null = null;
  /** The same posterior on a small share of the rows, where the search for modes is cheap. */
  subsample: Target | null = null;
  /** Gives the log-density, and its error if it holds integrals that are not exact. */
  private value: Program;
  /** Over all θ so far, the log of the greatest density, and of the greatest error of any. */
  private logHighest: f64 = -Infinity;
  private logLargestError: f64 = -Infinity;

  constructor(record: TargetRecord, inputs: Doubles, points: Points, readSubroutine: SubroutineReader) {
    this.inputs = inputs;
    this.points = points;
    const dimension = record.dimension;
    this.dimension = dimension;
    this.discrete = record.discrete;
    this.listed = record.listed;
    this.multimodalSpans = record.multimodalSpans;
    this.logarithmic = record.logarithmic;
    this.order = record.order;
    this.hasSupportIndicator = record.hasSupportIndicator;
    this.hiddenKinks = record.hiddenKinks;
    this.hasSteps = record.hasSteps;
    this.modality = record.modality;
    this.concaveFrom = max(record.concaveFrom, record.discrete);
    this.rowsConcaveFrom = record.rowsConcaveFrom;
    this.restarts = record.restarts;
    this.cheapRestarts = record.cheapRestarts;
    this.hasPrior = record.hasPrior;
    this.labelPermutations = record.labelPermutations;
    this.value = new Program(record.value, inputs, points, readSubroutine);
    this.slope = new Program(record.slope, inputs, points, readSubroutine);
    this.limits = new Program(record.limits, inputs, points, readSubroutine);
    this.prior = new Program(record.prior, inputs, Points.none(), readSubroutine);
    this.startsFromData = readRoots(record.startsFromData, inputs, readSubroutine);
    this.kinks = readRoots(record.kinks, inputs, readSubroutine);
    this.periodicImages = readRoots(record.periodicImages, inputs, readSubroutine);
    const axes = new StaticArray<Axis>(record.axes.length);
    for (let i = 0; i < axes.length; i++) axes[i] = new Axis(record.axes[i], inputs, points, readSubroutine);
    this.axes = axes;
    this.batch = doubles(dimension * Size.Batch);
  }

  get continuous(): i32 {
    return this.dimension - this.discrete;
  }

  get isConcave(): bool {
    return this.modality === Modality.Concave;
  }

  /** Whether it is concave in the coordinates from `first` on, with the earlier ones held. */
  isConcaveFrom(first: i32): bool {
    return this.isConcave || first >= this.concaveFrom;
  }

  get isMultimodal(): bool {
    return this.modality === Modality.Multimodal;
  }

  /** How many values of each coordinate a grid search draws from the prior. */
  get gridDraws(): i32 {
    return this.isMultimodal ? 24 : this.isConcave ? 0 : 8;
  }

  /** Whether to look for the narrow features of single rows. */
  get mayHaveNarrowFeatures(): bool {
    return this.isObserved && this.surrogate === null && (this.isMultimodal || (this.hasSteps && !this.isConcave));
  }

  /** The first input of a posterior. Other targets have no prior. */
  get observations(): f64 {
    return this.hasPrior ? this.inputs[0] : 0;
  }

  /** Whether a value of the log-density takes a sum over many rows, or an integral. */
  get isExpensive(): bool {
    if (this.surrogate !== null) return false;
    return this.value.hasCalls || (this.value.sweeps && this.points.count >= MANY_ROWS);
  }

  /** Whether `slope` gives derivatives. If not, they are found by differences. */
  get hasSlope(): bool {
    return this.slope.outputs.length > 0 && this.surrogate === null;
  }

  get smooth(): bool {
    return this.kinks.length === 0 && !this.hiddenKinks;
  }

  /** Whether it is smooth in the coordinates from `first` on, with the earlier ones held. */
  isSmoothFrom(first: i32): bool {
    for (let i = 0; i < this.kinks.length; i++) if (this.kinks[i].coordinate >= first) return false;
    return !this.hiddenKinks;
  }

  private get hasJumps(): bool {
    for (let i = 0; i < this.kinks.length; i++) if (this.kinks[i].jumps) return true;
    return false;
  }

  get hasFiniteJumps(): bool {
    return this.hasJumps && !this.hasSupportIndicator;
  }

  /** Whether it is continuous, with kinks that are all located. */
  get hasOnlyKinks(): bool {
    return this.kinks.length > 0 && !this.hasJumps && !this.hiddenKinks && !this.hasSupportIndicator;
  }

  /** Whether the rows' terms are concave in the coordinates from `first` on, and have kinks there. */
  hasConcaveKinksFrom(first: i32): bool {
    let areOfRows = false;
    for (let i = 0; i < this.kinks.length; i++)
      areOfRows = areOfRows || (this.kinks[i].perRow && this.kinks[i].coordinate >= first);
    return areOfRows && this.hasOnlyKinks && first >= this.rowsConcaveFrom;
  }

  /** Whether that holds for two or more of those coordinates together. */
  hasKinkedRidgeFrom(first: i32): bool {
    return first + 2 <= this.dimension && this.hasConcaveKinksFrom(this.dimension - 2);
  }

  /** Whether the density counts as 0 at a point only because it cannot be computed there, as where it overflows. */
  isUndefinedAt(point: Doubles): bool {
    if (!this.hasSupportIndicator) return true;
    this.valueAt(point);
    if (this.value.output(0) < Infinity) return false;
    this.limits.run(point, 1);
    return this.limits.output(2 * this.discrete) === 0;
  }

  get isInexact(): bool {
    return this.value.outputs.length > 1;
  }

  /** Sets aside a part of a tolerance for the errors of the values, and gives the rest. */
  reserveFrom(tolerance: f64): f64 {
    if (!this.isInexact) return tolerance;
    this.value.allowError(0.1 * min(tolerance, ROUGHEST));
    if (this.subsample !== null) (this.subsample as Target).reserveFrom(ROUGHEST);
    return 0.85 * tolerance;
  }

  /** The share of the mass that the errors of the values stand for. The worst counts as if it held everywhere. */
  get innerError(): f64 {
    return this.logLargestError === -Infinity ? 0 : exp(this.logLargestError - this.logHighest);
  }

  get costOfValue(): f64 {
    return this.surrogate === null ? this.value.costOfPoint : (this.surrogate as Surrogate).cost;
  }

  /** Sets the budget, which grows with the rows: no nearly normal posterior is refused for its size. */
  grant(budget: f64): void {
    this.budget = budget * (1 + this.costOfValue / DOUBLING_COST);
  }

  /** Must be called after a change to `inputs`. */
  refresh(): void {
    this.value.refresh();
    this.slope.refresh();
    this.limits.refresh();
    this.prior.refresh();
    for (let i = 0; i < this.startsFromData.length; i++) this.startsFromData[i].program.refresh();
    for (let i = 0; i < this.kinks.length; i++) this.kinks[i].program.refresh();
    for (let i = 0; i < this.periodicImages.length; i++) this.periodicImages[i].program.refresh();
    for (let i = 0; i < this.axes.length; i++) {
      const axis = this.axes[i];
      axis.program.refresh();
      if (axis.ownTerms !== null) (axis.ownTerms as Program).refresh();
      for (let j = 0; j < axis.breakpoints.length; j++) axis.breakpoints[j].program.refresh();
    }
  }

  /** Exchanges the points and the rough ones. */
  swapPoints(): void {
    const points = this.points;
    const rough = this.rough as Points;
    this.rough = new Points(points.count, points.columns, points.stride, points.weights);
    points.assign(rough);
    this.value.refresh();
  }

  /** Makes `point` the i-th θ of the batch. */
  @inline
  place(i: i32, point: Doubles): void {
    for (let k = 0; k < this.dimension; k++) this.batch[k * Size.Batch + i] = point[k];
  }

  /** Fills `values` for the first `count` θ of the batch. What doubles cannot express counts as −∞. */
  evaluate(count: i32): void {
    const surrogate = this.surrogate;
    if (surrogate !== null) {
      surrogate.evaluate(count);
      this.budget -= f64(count) * surrogate.cost;
      return;
    }
    this.value.allowance = this.budget;
    this.value.run(this.batch, count);
    this.budget -= this.value.cost(count);
    for (let i = 0; i < count; i++) {
      const value = this.value.output(0, i);
      this.values[i] = value < this.ceiling ? value : -Infinity;
      this.undefinedValues += f64(!(value < Infinity));
    }
    for (let i = 0; i < count && this.isInexact; i++) {
      if (this.values[i] === -Infinity) continue;
      this.logHighest = max(this.logHighest, this.values[i]);
      this.logLargestError = max(this.logLargestError, this.values[i] + log(min(this.value.output(1, i), 1e6)));
    }
    const monitor = this.monitor;
    if (monitor !== null) monitor.visit(count);
  }

  valueAt(point: Doubles): f64 {
    this.place(0, point);
    this.evaluate(1);
    return this.values[0];
  }

  /** Runs `slope` at a point, and gives the log-density. */
  differentiate(point: Doubles): f64 {
    this.slope.allowance = this.budget;
    this.slope.run(point, 1);
    this.budget -= this.slope.cost(1);
    const value = this.slope.output(0);
    return value < Infinity ? value : -Infinity;
  }

  /** Evaluates `point` with one coordinate set to each of `count` positions. */
  evaluateAlong(point: Doubles, coordinate: i32, positions: Doubles, count: i32, out: Doubles): void {
    for (let first = 0; first < count; first += Size.Batch) {
      const size = min<i32>(Size.Batch, count - first);
      for (let k = 0; k < this.dimension; k++) {
        const column = k * Size.Batch;
        for (let i = 0; i < size; i++) this.batch[column + i] = k === coordinate ? positions[first + i] : point[k];
      }
      this.evaluate(size);
      for (let i = 0; i < size; i++) out[first + i] = this.values[i];
    }
  }
}
