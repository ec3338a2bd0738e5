// Follows the law ∝ e^(−nH)·prior as n grows, by sequential Monte Carlo (Del Moral, Doucet and Jasra 2006). The mean of
// nH under it is the slope of −log ∫ e^(−nH)·prior in log n.
import { addressOf, countOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { AnnealingRecord, ProgramRecord } from "../generated/jobs";
import { Annealed } from "../generated/results";
import { add, decay, mul, splat, sumOfLanes } from "../math";
import { exp, log } from "../math/scalar";
import { seedStream, uniform } from "../random";
import { readSubroutine } from "../subroutines";
import { handBack, Slice, Tape } from "../tape";
import { Axis, Batch, SIZE } from "./batch";
import { Moves } from "./moves";
import { Outline } from "./outline";

/** The run ends once this share of the particles have a rounding error in nH of more than `BLUR`. */
const BLURRED: f64 = 0.03;
const BLUR: f64 = 0.01;

function programOf(record: ProgramRecord): Program {
  return new Program(record, doubles(0), new Points(0, 0, 0, 0), readSubroutine);
}

function newBatches(count: i32, dimension: i32): StaticArray<Batch> {
  const batches = new StaticArray<Batch>(count);
  for (let b = 0; b < count; b++) batches[b] = new Batch(dimension);
  return batches;
}

class Population {
  batches: StaticArray<Batch>;
  private spare: StaticArray<Batch>;
  private weights: Doubles;

  /** `starts` holds the draws coordinate by coordinate. */
  constructor(starts: Doubles, dimension: i32, value: Program) {
    const count = countOf(starts) / dimension;
    this.batches = newBatches(count / SIZE, dimension);
    this.spare = newBatches(count / SIZE, dimension);
    this.weights = doubles(count);
    for (let b = 0; b < this.batches.length; b++) {
      const coordinates = this.batches[b].coordinates;
      for (let at = 0; at < dimension * SIZE; at++)
        coordinates[at] = starts[(at / SIZE) * count + b * SIZE + (at % SIZE)];
      this.batches[b].evaluate(value);
    }
  }

  /** Raises n by `more`, by systematic resampling. It gives the log of the mean weight. */
  resample(more: f64): f64 {
    const batches = this.batches;
    const weights = this.weights;
    const count = countOf(weights);
    let least: f64 = Infinity;
    for (let j = 0; j < count; j++) {
      const distance = batches[j / SIZE].distances[j % SIZE];
      weights[j] = isFinite(distance + batches[j / SIZE].logPriors[j % SIZE]) ? distance : Infinity;
      least = min(least, weights[j]);
    }
    if (least === Infinity) return -Infinity;
    let total: f64 = 0;
    for (let j = 0; j < count; j++) weights[j] = total += exp(more * (least - weights[j]));
    const offset = uniform();
    for (let j = 0, from = 0; j < count; j++) {
      while (weights[from] * count < (j + offset) * total && from < count - 1) from++;
      // Copies go to different batches, so that they get different moves.
      this.spare[j % batches.length].take(j / batches.length, batches[from / SIZE], from % SIZE);
    }
    this.batches = this.spare;
    this.spare = batches;
    return log(total / count) - more * least;
  }

  /** The mean of the weights that raising n by `more` would give. */
  meanWeight(more: f64): f64 {
    let total = splat(0);
    for (let b = 0; b < this.batches.length; b++) {
      const distances = this.batches[b].distances;
      for (let i = 0; i < SIZE; i += 2) total = add(total, decay(mul(splat(more), v128.load(addressOf(distances, i)))));
    }
    return sumOfLanes(total) / countOf(this.weights);
  }

  get coordinates(): Slice {
    const all: f64[] = [];
    for (let b = 0; b < this.batches.length; b++) {
      const coordinates = this.batches[b].coordinates;
      for (let at = 0; at < countOf(coordinates); at++) all.push(coordinates[at]);
    }
    return Slice.all(all);
  }

  get meanDistance(): f64 {
    let total: f64 = 0;
    for (let b = 0; b < this.batches.length; b++) for (let i = 0; i < SIZE; i++) total += this.batches[b].distances[i];
    return total / countOf(this.weights);
  }

  /** The share of the particles at which a program's output is not below `level`. */
  shareAbove(program: Program, level: f64): f64 {
    let count: f64 = 0;
    for (let b = 0; b < this.batches.length; b++) {
      program.run(this.batches[b].coordinates, SIZE);
      for (let i = 0; i < SIZE; i++) count += f64(!(program.output(0, i) < level));
    }
    return count / countOf(this.weights);
  }
}

export function anneal(tape: usize, seed: f64, stream: f64): usize {
  const record = AnnealingRecord.read(new Tape(tape));
  const dimension = record.slopes.length;
  const value = programOf(record.value);
  const rounding = programOf(record.rounding);
  const slopes = new StaticArray<Program>(dimension);
  const axes = new StaticArray<Axis>(dimension);
  for (let k = 0; k < dimension; k++) {
    slopes[k] = programOf(record.slopes[k]);
    axes[k] = new Axis(record.lowers[k], record.uppers[k], record.origins[k]);
  }
  seedStream(seed, stream);
  const population = new Population(record.starts, dimension, value);
  const outline = new Outline(axes, record.likelyValues);
  const moves = new Moves(value, slopes, axes, outline);
  const depths: f64[] = [];
  const means: f64[] = [];
  const burnIn = record.sweeps >> 2;
  let depth = record.firstDepth;
  let logMass = population.resample(exp(depth));
  for (let step: f64 = 1; logMass > -Infinity && population.shareAbove(rounding, BLUR / exp(depth)) <= BLURRED; ) {
    const batches = population.batches;
    const next = min(depth + step, record.depth);
    const more = exp(next) - exp(depth);
    outline.update(batches);
    moves.size = exp(depth);
    moves.reach = max(3, 0.25 * (depth - record.firstDepth));
    let mean: f64 = 0;
    let surviving: f64 = 0;
    for (let sweep = 0; sweep < record.sweeps; sweep++) {
      for (let b = 0; b < batches.length; b++) moves.move(batches[b], batches[(b + 1) % batches.length]);
      if (sweep < burnIn) continue;
      mean += (moves.size * population.meanDistance) / (record.sweeps - burnIn);
      surviving += population.meanWeight(more) / (record.sweeps - burnIn);
    }
    depths.push(depth);
    means.push(mean);
    if (depth === record.depth || !(mean < record.mostSlope)) break;
    population.resample(more);
    logMass += log(surviving);
    depth = next;
    // With this step over half of the particles count, if nH has a gamma law.
    step = min(1.5, 1 / sqrt(mean));
  }
  return handBack<Annealed>({
    depths: Slice.all(depths),
    slopes: Slice.all(means),
    particles: population.coordinates,
    logMass,
    centers: Slice.first(dimension, outline.centers),
    cost: value.costOfPoint,
  });
}
