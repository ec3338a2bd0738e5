// What the façade calls. A job arrives as a tape, and its result leaves as a tape or as a plain array of doubles.
import { copy, countOf, doubles, SLACK } from "./arrays";
import { Estimate } from "./estimate";
import { Points } from "./evaluate/points";
import { Program } from "./evaluate/program";
import { LawRecord, ProgramRecord, ProjectionRecord, TargetRecord, Tracking } from "./generated/jobs";
import { FoundModes, Integration, LawRule } from "./generated/results";
import { describe, describeAll } from "./optimize/describe";
import { Target } from "./optimize/target";
import { Projection } from "./projection/projection";
import { Integral } from "./quadrature/integral";
import { Law } from "./quadrature/law";
import { Method } from "./quadrature/method";
import { seedStream } from "./random";
import { readSubroutine } from "./subroutines";
import { handBack, Slice, Tape } from "./tape";

/** Frees everything on the heap. Tables that must outlive a call lie in static memory. */
export function reset(): void {
  __reset();
}

/** Room for doubles that the caller will fill. */
export function allocate(count: i32): usize {
  return heap.alloc(usize(count + SLACK) << 3);
}

export function startOf(array: f64[]): usize {
  return array.dataStart;
}

export function lengthOf(array: f64[]): i32 {
  return array.length;
}

export function newPoints(count: i32, columns: usize, weights: usize): Points {
  return new Points(count, columns, count, weights);
}

export function newProgram(program: usize, inputs: usize, points: Points): Program {
  return new Program(ProgramRecord.read(new Tape(program)), new Tape(inputs).doubles(), points, readSubroutine);
}

/** The outputs at each of `count` θ, which lie one after another at `thetas`. Rows are emitted at `emitted`. */
export function runProgram(program: Program, thetas: usize, count: i32, dimension: i32, emitted: usize): f64[] {
  const capacity = program.capacity;
  const batch = doubles(dimension * capacity);
  const tape = new Tape(thetas);
  const width = program.outputs.length;
  const outputs = new Array<f64>(count * width);
  program.emitted = emitted;
  for (let first = 0; first < count; first += capacity) {
    const size = min(capacity, count - first);
    for (let i = 0; i < size; i++) for (let k = 0; k < dimension; k++) batch[k * capacity + i] = tape.double();
    program.run(batch, size);
    for (let i = 0; i < size; i++)
      for (let k = 0; k < width; k++) outputs[(first + i) * width + k] = program.output(k, i);
  }
  return outputs;
}

/** Emits `count` rows of a program that draws them. */
export function drawRows(program: Program, count: i32, emitted: usize): void {
  program.points.count = count;
  program.emitted = emitted;
  program.run(program.inputs, 1);
}

export function ruleOf(record: usize, inputs: usize): usize {
  const values = new Tape(inputs).doubles();
  const law = new Law(LawRecord.read(new Tape(record)), countOf(values), readSubroutine);
  copy(law.arguments, values, law.arity);
  law.run();
  return handBack<LawRule>({
    result: law.result(0),
    nodes: new Slice(law.rule.columns, law.rule.count),
    weights: new Slice(law.rule.weights, law.rule.count),
  });
}

export function newIntegral(record: usize, inputs: usize, points: Points): Integral {
  const target = new Target(TargetRecord.read(new Tape(record)), new Tape(inputs).doubles(), points, readSubroutine);
  target.isObserved = target.hasPrior;
  // A profile along the only coordinate has looked wherever a restart could.
  const isProfiled = target.dimension === 1 && target.axes.length === 1;
  if (points.count < 1500 && !isProfiled) target.restarts += target.cheapRestarts;
  return new Integral(target);
}

export function addSubsample(integral: Integral, record: usize, inputs: usize, points: Points): void {
  const target = new Target(TargetRecord.read(new Tape(record)), new Tape(inputs).doubles(), points, readSubroutine);
  target.isObserved = true;
  integral.target.subsample = target;
}

export function addProjection(integral: Integral, record: usize): void {
  integral.continuous.projection = new Projection(
    ProjectionRecord.read(new Tape(record)),
    integral.target,
    readSubroutine,
  );
}

export function track(integral: Integral, tracking: usize): void {
  integral.continuous.track(Tracking.read(new Tape(tracking)));
}

export function integrate(integral: Integral, tolerance: f64, method: Method, budget: f64, logWhole: f64): usize {
  const estimate = new Estimate();
  const continuous = integral.continuous;
  seedStream(0, 0);
  continuous.wanted = method;
  integral.target.logWhole = logWhole;
  integral.target.grant(budget);
  integral.integrate(tolerance, estimate);
  return handBack<Integration>({
    status: integral.status,
    method: continuous.used,
    logValue: estimate.logValue,
    error: estimate.error,
    noise: continuous.noise,
    globalMode: describe(integral.globalMode),
    faintModes: describeAll(continuous.search.modes, continuous.search.modes.count, continuous.modesFound),
    modes: describeAll(continuous.search.modes),
  });
}

/** The modes that local optimisations from `count` starts reach, and with `search` all others that can be found. */
export function findModes(
  integral: Integral,
  starts: usize,
  count: i32,
  search: bool,
  precision: f64,
  budget: f64,
): usize {
  const finder = integral.continuous.search;
  const tape = new Tape(starts);
  seedStream(0, 0);
  integral.target.grant(budget);
  finder.precision = precision;
  finder.modes.count = 0;
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < integral.target.dimension; k++) finder.point[k] = tape.double();
    finder.optimiseFrom(finder.point);
  }
  if (search) finder.run();
  return handBack<FoundModes>({ modes: describeAll(finder.modes) });
}
