// Follows the law ∝ e^(−nH)·prior as n grows, by sequential Monte Carlo (Del Moral, Doucet and Jasra 2006). The mean of
// nH under it is the slope of −log ∫ e^(−nH)·prior in log n.
import { countOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { AnnealingRecord, ProgramRecord } from "../generated/jobs";
import { Annealed } from "../generated/results";
import { exp } from "../math/scalar";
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

  /** Raises n by `more`, by systematic resampling. It says whether any particle is left. */
  resample(more: f64): bool {
    const batches = this.batches;
    const weights = this.weights;
    const count = countOf(weights);
    let least: f64 = Infinity;
    for (let j = 0; j < count; j++) {
      const distance = batches[j / SIZE].distances[j % SIZE];
      weights[j] = isFinite(distance + batches[j / SIZE].logPriors[j % SIZE]) ? distance : Infinity;
      least = min(least, weights[j]);
    }
    if (least === Infinity) return false;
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
    return true;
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
  const outline = new Outline(axes, record.landmarks);
  const moves = new Moves(value, slopes, axes, outline);
  const depths: f64[] = [];
  const means: f64[] = [];
  const burnIn = record.sweeps >> 2;
  for (let depth: f64 = -3; depth < record.depth; ) {
    const size = exp(depth);
    if (!population.resample(size - moves.size) || population.shareAbove(rounding, BLUR / size) > BLURRED) break;
    const batches = population.batches;
    outline.update(batches);
    moves.size = size;
    moves.reach = max(2, 0.25 * depth);
    let mean: f64 = 0;
    for (let sweep = 0; sweep < record.sweeps; sweep++) {
      for (let b = 0; b < batches.length; b++) moves.move(batches[b], batches[(b + 1) % batches.length]);
      if (sweep >= burnIn) mean += (size * population.meanDistance) / (record.sweeps - burnIn);
    }
    depths.push(depth);
    means.push(mean);
    if (!(mean < record.mostSlope)) break;
    // With this step over half of the particles count, if nH has a gamma law.
    depth += min(1.5, 1 / sqrt(mean));
  }
  return handBack<Annealed>({
    depths: Slice.all(depths),
    slopes: Slice.all(means),
    particles: Slice.first(dimension * SIZE, population.batches[0].coordinates),
    centers: Slice.first(dimension, outline.centers),
    cost: value.costOfPoint,
  });
}
