// Weighted points that stand for a posterior whose modes and mass are known. Each weight is a share of that mass.
import { Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { PosteriorNodes, RulePoints } from "../generated/results";
import { SHIFTS } from "../importance/sequence";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp, log } from "../math/scalar";
import { describeAll } from "../optimize/describe";
import { Mode, Modes } from "../optimize/mode";
import { Target } from "../optimize/target";
import { seedStream } from "../random";
import { handBack, Tape } from "../tape";
import { Integral } from "./integral";
import { Lattice } from "./lattice";
import { Layers } from "./layers";
import { ModeNodes } from "./nodes";
import { PointList } from "./point-list";
import { appendDraws, MOST_COORDINATES } from "./rules";
import { Slices } from "./slices";
import { describeSurrogate, surrogateFrom, surrogateOf } from "./surrogate";
import { UnseenMass } from "./unseen";

/** The far points start at this many standard deviations, each lies this much farther, and they end at this weight. */
const NEAREST: f64 = 6;
const GROWTH: f64 = 1.5;
const FAINTEST: f64 = 1e-100;
const SLICED_PARTS: i32 = 8;
/** The spacing of layers, in standard deviations, where the quantity varies within each. */
const WIDEST_LAYERS: f64 = 1;

/** Points ever farther out along each axis of a mode and of the coordinates, with a rough share of the mass for each. */
function addFarPoints(target: Target, mode: Mode, logMass: f64, out: PointList): void {
  const dimension = target.dimension;
  const point = doubles(dimension);
  let steps: Doubles[] = [];
  for (let ray = 0; ray < 4 * dimension; ray++) {
    const step = doubles(dimension);
    mode.axis(ray >> 2, step);
    for (let k = 0; k < dimension; k++) step[k] = k > ray >> 2 && ray & 2 ? 0 : ray & 1 ? step[k] : -step[k];
    steps.push(step);
  }
  for (let z = NEAREST; steps.length > 0 && z < 1 / FAINTEST; z *= GROWTH) {
    for (let i = 0; i < steps.length; i++) {
      for (let k = 0; k < dimension; k++) point[k] = mode.point[k] + z * steps[i][k];
      target.place(i, point);
    }
    target.evaluate(steps.length);
    const going: Doubles[] = [];
    for (let i = 0; i < steps.length; i++) {
      const weight = (GROWTH - 1) * z * exp(target.values[i] - mode.logDensity + mode.logMass - logMass - LOG_SQRT_2PI);
      out.addFrom(target.batch, i, dimension, weight);
      if (weight > FAINTEST) going.push(steps[i]);
    }
    steps = going;
  }
}

/** Finds the modes, which each of these jobs needs first. */
export function locateModes(integral: Integral, tolerance: f64, budget: f64): void {
  seedStream(0, 0);
  integral.target.reserveFrom(tolerance);
  integral.target.grant(budget);
  integral.continuous.highest(1e-8);
}

/** What may stand for the log-density, for `useSurrogate`. It may move a figure by `allowed` standard deviations. */
export function fitSurrogate(integral: Integral, tolerance: f64, allowed: f64): f64[] {
  return describeSurrogate(surrogateOf(integral.continuous, tolerance, allowed));
}

export function useSurrogate(integral: Integral, description: usize): void {
  integral.target.surrogate = surrogateFrom(new Tape(description), integral.continuous);
}

/** The modes, with the widths that the density has along their axes. */
function modesOf(integral: Integral): Modes {
  const search = integral.continuous.search;
  for (let i = 0; i < search.modes.count; i++)
    if (search.modes.at(i).regular) search.newton.lineSearch.calibrate(search.modes.at(i));
  return search.modes;
}

/** Points far out in the tails, with rough weights. With many rows, a mode's own widths are good enough for that. */
export function farPoints(integral: Integral, logMass: f64): usize {
  const modes = integral.target.isExpensive ? integral.continuous.search.modes : modesOf(integral);
  const far = new PointList();
  for (let i = 0; i < modes.count; i++) addFarPoints(integral.target, modes.at(i), logMass, far);
  return handBack<RulePoints>(far.describe());
}

function handBackParts(integral: Integral, parts: PointList[]): usize {
  if (integral.target.budget < 0) parts.length = 0;
  const described = new Array<RulePoints>(parts.length);
  for (let i = 0; i < parts.length; i++) described[i] = parts[i].describe();
  return handBack<PosteriorNodes>({ parts: described, modes: describeAll(integral.continuous.search.modes) });
}

/** One part: a lattice around each mode, which leaves out about `cutOff` of the mass. No part where that fails. */
export function latticeNodes(integral: Integral, logMass: f64, spacing: f64, cutOff: f64): usize {
  const target = integral.target;
  const modes = modesOf(integral);
  const nodes = new ModeNodes(target, modes);
  const lattice = new Lattice(target, nodes, new UnseenMass(target, nodes, modes), target.dimension);
  const out = new PointList();
  nodes.kept = out;
  nodes.logUnit = logMass;
  lattice.tolerance = cutOff;
  for (let i = 0; i < modes.count; i++) {
    nodes.mode = modes.at(i);
    if (!nodes.mode.regular || isNaN(lattice.logSumAt(spacing))) return handBackParts(integral, []);
  }
  return handBackParts(integral, [out]);
}

/** An importance sample, `multiple` times as large as a rough integral takes, with a part for each randomisation. */
export function sampledNodes(integral: Integral, logMass: f64, tolerance: f64, multiple: i32): usize {
  const modes = modesOf(integral);
  if (modes.count === 0) return handBackParts(integral, []);
  const importance = integral.continuous.importance();
  importance.integrate(modes, [], 4 * tolerance, new Estimate());
  const size = f64(multiple) * importance.sampler.size;
  const target = integral.target;
  const parts = new Array<PointList>(SHIFTS);
  for (let i = 0; i < SHIFTS; i++) parts[i] = new PointList();
  if (size * target.costOfValue > target.budget || size * f64(target.dimension) > MOST_COORDINATES) parts.length = 0;
  else appendDraws(integral, logMass, multiple, parts);
  return handBackParts(integral, parts);
}

/**
 * Points for the quantity that has the given gradient, around each mode or `inLayers` through the only one. Each part pools
 * `multiple` draws of the rule.
 */
export function slicedNodes(
  integral: Integral,
  logMass: f64,
  tolerance: f64,
  multiple: i32,
  spacing: f64,
  gradient: usize,
  inLayers: bool,
): usize {
  const target = integral.target;
  const modes = integral.continuous.search.modes;
  const cutOff = 0.03 * tolerance;
  let serves = modes.count > 0;
  for (let i = 0; i < modes.count; i++) serves = serves && modes.at(i).regular;
  const layers = serves && inLayers ? new Layers(target, modes.at(0), cutOff) : null;
  if (layers !== null) serves = layers.isWhole;
  const slices = new Slices(target, new ModeNodes(target, modes), new Tape(gradient).doubles(), i32(inLayers));
  const logUnit = logMass + log(f64(SLICED_PARTS * multiple));
  const parts: PointList[] = [];
  for (let draw = 0; draw < SLICED_PARTS * multiple && serves && target.budget > 0; draw++) {
    if (draw < SLICED_PARTS) parts.push(new PointList());
    const part = parts[draw % SLICED_PARTS];
    if (layers !== null)
      serves = layers.append(slices, slices.hasLine ? WIDEST_LAYERS : spacing, spacing, logUnit, part);
    else
      for (let i = 0; i < modes.count && serves; i++)
        serves = slices.append(modes.at(i), spacing, cutOff, logUnit, part);
  }
  return handBackParts(integral, serves ? parts : []);
}
