// What the façade calls. A job arrives as a tape, and its result leaves as an array of doubles.
import { copy, doubles, SLACK } from "./arrays";
import { Estimate } from "./estimate";
import { Points } from "./evaluate/points";
import { Program } from "./evaluate/program";
import { Mode, Modes } from "./optimize/mode";
import { Target } from "./optimize/target";
import { Integral } from "./quadrature/integral";
import { Law } from "./quadrature/law";
import { Method } from "./quadrature/method";
import { readSubroutine } from "./quadrature/subroutines";
import { seedStream } from "./random";
import { Tape } from "./tape";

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

export function newProgram(job: usize, points: Points): Program {
  const tape = new Tape(job);
  return new Program(tape, tape.doubles(), points, readSubroutine);
}

/** The outputs at each of `count` θ, which lie one after another at `thetas`. Rows are emitted at `emitted`. */
export function runProgram(program: Program, thetas: usize, count: i32, dimension: i32, emitted: usize): f64[] {
  const capacity = program.capacity;
  const batch = doubles(dimension * capacity);
  const tape = new Tape(thetas);
  const outputs: f64[] = [];
  program.emitted = emitted;
  for (let first = 0; first < count; first += capacity) {
    const size = min(capacity, count - first);
    for (let i = 0; i < size; i++) for (let k = 0; k < dimension; k++) batch[k * capacity + i] = tape.double();
    program.run(batch, size);
    for (let i = 0; i < size; i++) for (let k = 0; k < program.outputs.length; k++) outputs.push(program.output(k, i));
  }
  return outputs;
}

/** Emits `count` rows of a program that draws them. */
export function drawRows(program: Program, count: i32, emitted: usize): void {
  program.points.count = count;
  program.emitted = emitted;
  program.run(program.inputs, 1);
}

/** A law's first result, then the nodes of its rule, then their weights. */
export function ruleOf(job: usize): f64[] {
  const tape = new Tape(job);
  const values = tape.doubles();
  const law = new Law(tape, values.length - SLACK, readSubroutine);
  copy(law.arguments, values, law.arity);
  law.run();
  const result: f64[] = [law.result(0)];
  for (let i = 0; i < law.rule.count; i++) result.push(load<f64>(law.rule.columns + usize(i << 3)));
  for (let i = 0; i < law.rule.count; i++) result.push(load<f64>(law.rule.weights + usize(i << 3)));
  return result;
}

export function newIntegral(job: usize, points: Points): Integral {
  const tape = new Tape(job);
  const target = new Target(tape, tape.doubles(), points, readSubroutine);
  target.isObserved = target.hasPrior;
  if (points.count < 1500) target.restarts += target.cheapRestarts;
  return new Integral(target);
}

export function track(integral: Integral, tracking: usize): void {
  integral.continuous.track(new Tape(tracking));
}

function describe(mode: Mode, out: f64[]): void {
  out.push(mode.height);
  out.push(mode.logMass);
  out.push(f64(mode.regular));
  for (let k = 0; k < mode.size; k++) out.push(mode.point[k]);
  for (let k = 0; k < mode.size * mode.size; k++) out.push(mode.factor[k]);
}

function describeAll(modes: Modes, out: f64[]): f64[] {
  for (let i = 0; i < modes.count; i++) describe(modes.at(i), out);
  return out;
}

/** The integral's status, method, log, error and noise, then its highest mode and the last search's modes. */
export function integrate(integral: Integral, tolerance: f64, method: Method, budget: f64): f64[] {
  const estimate = new Estimate();
  const continuous = integral.continuous;
  seedStream(0, 0);
  continuous.wanted = method;
  integral.target.grant(budget);
  integral.integrate(tolerance, estimate);
  const out: f64[] = [integral.status, continuous.used, estimate.logValue, estimate.error, continuous.noise];
  describe(integral.summit, out);
  return describeAll(continuous.search.modes, out);
}

/** The modes that climbs from `count` starts reach, and with `search` all others that can be found. */
export function findModes(
  integral: Integral,
  starts: usize,
  count: i32,
  search: bool,
  precision: f64,
  budget: f64,
): f64[] {
  const finder = integral.continuous.search;
  const tape = new Tape(starts);
  seedStream(0, 0);
  integral.target.grant(budget);
  finder.precision = precision;
  finder.modes.count = 0;
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < integral.target.dimension; k++) finder.point[k] = tape.double();
    finder.climbFrom(finder.point);
  }
  if (search) finder.run();
  return describeAll(finder.modes, []);
}
