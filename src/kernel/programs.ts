import {
  writeLawRecord,
  writeProgramRecord,
  writeSamplerRecord,
  writeSimulationRecord,
  writeWalkRecord,
} from "./generated/jobs.js";
import { readLawRule } from "./generated/results.js";
import { type Kernel, withKernel } from "./instance.js";
import type { LawRecord, ProgramRecord, SamplerRecord, SimulationRecord, WalkRecord } from "./jobs.js";
import { doublesAt, download, NO_POINTS, type Points, upload, uploadPoints } from "./memory.js";
import type { Pointer } from "./pointer.js";
import { TapeReader, tapeOf, uploadCompiled, uploadDoubles } from "./tape.js";

/** What a program runs on. `thetas` holds `count` θ, one after another. */
export interface ProgramArguments {
  readonly inputs?: ArrayLike<number>;
  readonly points?: Points;
  readonly thetas?: ArrayLike<number>;
  readonly count?: number;
  /** The random stream, for a program that draws. */
  readonly stream?: readonly [seed: number, number: number];
}

/** Draws pass through the kernel in pieces that stay in the cache. A multiple of the block size. */
const PIECE = 4096;

function load(kernel: Kernel, program: ProgramRecord, inputs: ArrayLike<number>, points: Points): Pointer {
  const record = uploadCompiled(kernel, writeProgramRecord, program);
  const readsRows = program.ends.length > 2 || program.calls.length > 0;
  return kernel.newProgram(record, uploadDoubles(kernel, inputs), uploadPoints(kernel, readsRows ? points : NO_POINTS));
}

function start(kernel: Kernel, program: ProgramRecord, given: ProgramArguments, emitted: Pointer): Pointer {
  const { inputs = [], points = NO_POINTS, thetas = [], count = 1 } = given;
  const instance = load(kernel, program, inputs, points);
  if (given.stream) kernel.seedStream(...given.stream);
  return kernel.runProgram(instance, upload(kernel, [thetas]), count, thetas.length / count, emitted);
}

/** The program's outputs, θ by θ. */
export function evaluate(program: ProgramRecord, given: ProgramArguments = {}): Float64Array {
  return withKernel((kernel) => download(kernel, start(kernel, program, given, 0)));
}

/** The columns that a program emits for one θ. */
export function emit(
  program: ProgramRecord,
  columns: number,
  given: ProgramArguments & { points: Points },
): Float64Array[] {
  return withKernel((kernel) => {
    const { count } = given.points;
    const out = kernel.allocate(columns * count);
    start(kernel, program, given, out);
    return Array.from({ length: columns }, (_, k) => doublesAt(kernel, out + 8 * k * count, count).slice());
  });
}

/** `n` rows of a program that emits one random column. */
export function draw(
  program: ProgramRecord,
  inputs: ArrayLike<number>,
  n: number,
  seed: number,
  stream = 0,
): Float64Array {
  return withKernel((kernel) => {
    const instance = load(kernel, program, inputs, NO_POINTS);
    const out = kernel.allocate(PIECE);
    const draws = new Float64Array(n);
    kernel.seedStream(seed, stream);
    for (let first = 0; first < n; first += PIECE) {
      const count = Math.min(PIECE, n - first);
      kernel.drawRows(instance, count, out);
      draws.set(doublesAt(kernel, out, count), first);
    }
    return draws;
  });
}

/** A law's first result, and its rule in its own coordinate. The rule is empty where the result is not finite. */
export function ruleOf(law: LawRecord, inputs: ArrayLike<number>): { result: number; rule: Required<Points> } {
  return withKernel((kernel) => {
    const found = kernel.ruleOf(uploadCompiled(kernel, writeLawRecord, law), uploadDoubles(kernel, inputs));
    const { result, nodes, weights } = readLawRule(new TapeReader(kernel, found));
    return { result, rule: { count: nodes.length, columns: [nodes], weights } };
  });
}

/** A rule in the law's own values. Its weights add up to 1, and are those of the density times the guide. */
export interface GuidedRule {
  readonly logMass: number;
  readonly weights: Float64Array;
  readonly guide: Float64Array;
  readonly values: Float64Array;
}

/** A law's rule at each of `count` sets of arguments, which lie one after another. A rule that fails is empty. */
export function conditionalRules(
  law: LawRecord,
  tabulator: ProgramRecord,
  given: ArrayLike<number>,
  count: number,
): GuidedRule[] {
  const all = withKernel((kernel) => {
    const records = [
      uploadCompiled(kernel, writeLawRecord, law),
      uploadCompiled(kernel, writeProgramRecord, tabulator),
    ];
    return download(kernel, kernel.conditionalRules(records[0], records[1], upload(kernel, [given]), count));
  });
  let at = 0;
  return Array.from({ length: count }, () => {
    const [logMass, size] = [all[at++], all[at++]];
    const [weights, guide, values] = [0, 1, 2].map(() => new Float64Array(size));
    for (let j = 0; j < size; j++) {
      weights[j] = all[at++];
      guide[j] = all[at++];
      values[j] = all[at++];
    }
    return { logMass, weights, guide, values };
  });
}

/** For each coordinate, its values at `count` points of a lattice in the unit cube under each of `shifts` shifts. */
export function latticePoints(dimension: number, count: number, shifts: number): Float64Array[] {
  const all = withKernel((kernel) => download(kernel, kernel.latticePoints(dimension, count, shifts)));
  return Array.from({ length: dimension }, (_, k) => all.subarray(k * count * shifts, (k + 1) * count * shifts));
}

/** The columns of one sample whose rows are drawn one by one. */
export function drawSample(sampler: SamplerRecord, seed: number): Float64Array[] {
  const { n, rows } = sampler;
  return withKernel((kernel) => {
    const start = kernel.drawSample(upload(kernel, [tapeOf(writeSamplerRecord, sampler)]), seed) >>> 0;
    return Array.from({ length: rows?.columns ?? 1 }, (_, k) => doublesAt(kernel, start + 8 * k * n, n).slice());
  });
}

/** A simulation as `simulate` takes it: one array, which is cheap to hash and to send to a thread or a machine. */
export const simulationJob = (simulation: SimulationRecord): Float64Array => tapeOf(writeSimulationRecord, simulation);

/** The rows of `count` replicates from number `first` on (assembly/simulate/replicates.ts). */
export function simulate(job: Float64Array, seed: number, first: number, count: number): Float64Array {
  return withKernel((kernel) => download(kernel, kernel.simulate(upload(kernel, [job]), seed, first, count)));
}

/** For each look of a random walk, the probability of stopping there for the model, and then for the null. */
export function walk(record: WalkRecord): Float64Array {
  return withKernel((kernel) => download(kernel, kernel.walk(upload(kernel, [tapeOf(writeWalkRecord, record)]))));
}
