// The points and weights behind an integral, for work that goes on with the same ones.
import { addressOf, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Points } from "../evaluate/points";
import { IntegralWithPoints, RulePoints } from "../generated/results";
import { BLOCK, Columns } from "../importance/columns";
import { RUN } from "../importance/sequence";
import { exp, log } from "../math/scalar";
import { seedStream } from "../random";
import { handBack, Tape } from "../tape";
import { Cubature } from "./cubature";
import { Integral } from "./integral";
import { gaussWeight, kronrodWeight } from "./kronrod";
import { Line, MOST_PANELS } from "./line";
import { PointList } from "./point-list";

/** No more draws are handed out than have this many coordinates in all. */
export const MOST_COORDINATES: f64 = 1e7;

/** Appends the nodes of a finished cubature and of those within it, each with its weight in both rules. */
function appendNodes(
  integral: Integral,
  level: Cubature,
  depth: i32,
  fine: f64,
  coarse: f64,
  slack: f64,
  out: PointList,
): void {
  const line = level.line as Line;
  const inner = level.inner;
  const position = doubles(1);
  const innerSlack = max(slack, line.shift + log(0.01 * level.tolerance * line.mass));
  for (let p = 0; p < line.count; p++) {
    const panel = line.panels[p];
    for (let i = 0; i < panel.count; i++) {
      const share = panel.terms[i] / line.mass;
      if (!(share > 0)) continue;
      const coarseShare = (share * gaussWeight(i)) / kronrodWeight(i);
      position[0] = integral.point[depth] = panel.positions[i];
      if (inner !== null) {
        level.evaluate(position, 1, innerSlack - log(abs(panel.positions[panel.count - 1] - panel.positions[0])));
        appendNodes(integral, inner, depth + 1, fine * share, coarse * coarseShare, innerSlack, out);
        continue;
      }
      out.weights.push(fine * share);
      out.coarse.push(coarse * coarseShare);
      for (let k = 0; k <= depth; k++) out.coordinates.push(integral.point[k]);
    }
  }
}

/**
 * Appends new draws from the proposal of a finished importance sampler, `multiple` times as many as it needed. Its
 * randomisations go to the lists in turn. The coarse weights are for the first mode's normal approximation.
 */
export function appendDraws(integral: Integral, logValue: f64, multiple: i32, lists: PointList[]): void {
  const proposal = integral.continuous.importance().proposal;
  const target = integral.target;
  const mode = integral.continuous.search.modes.at(0);
  const dimension = proposal.dimension;
  const block = new Columns(dimension + 1, BLOCK);
  for (let c = 0; c < proposal.count; c++) {
    const component = proposal.at(c);
    const share = component.pointShare / f64(multiple);
    const blocks = multiple * component.sequence.blocks;
    for (component.sequence.restart(); component.sequence.blocks < blocks; ) {
      component.sequence.next(block.at(0));
      proposal.weigh(component, integral.point, block.at(0), block.at(0, dimension));
      for (let i = 0; i < BLOCK; i++) {
        const weight = share * exp(block.get(i, dimension) - logValue);
        if (!(weight > 0)) continue;
        const list = lists[(i / RUN) % lists.length];
        const logNormal = mode.logDensity - 0.5 * mode.distanceSquared(target.batch, i, BLOCK) - mode.logMass;
        list.addFrom(target.batch, i, dimension, weight);
        list.coarse.push(share * exp(block.get(i, dimension) - target.values[i] + logNormal));
      }
    }
  }
}

/**
 * For a target with one mode and no discrete coordinate: its integral, and the points that this took.
 * With no `multiple` they are nodes, weighted by Kronrod's and by Gauss's rule.
 */
export function weightedPoints(
  integral: Integral,
  tolerance: f64,
  multiple: i32,
  seed: f64,
  budget: f64,
  reach: f64,
): usize {
  const continuous = integral.continuous;
  const modes = continuous.search.modes;
  const estimate = new Estimate();
  seedStream(seed, 0);
  integral.target.budget = budget;
  continuous.search.optimiseFrom(doubles(integral.target.dimension));
  const out = new PointList();
  if (modes.count === 0)
    return handBack<IntegralWithPoints>({ logValue: -Infinity, error: Infinity, budget, points: out.describe() });
  if (reach > 0) continuous.cubature().expectPlateaus(reach);
  if (multiple > 0) continuous.importance().integrate(modes, [], tolerance, estimate);
  else continuous.cubature().integrate(modes, 0.7 * tolerance, -Infinity, estimate);

  const draws = multiple > 0 ? f64(multiple) * continuous.importance().sampler.size : 0;
  // The inner lines are laid out again, and must not be cut short this time.
  integral.target.budget += budget;
  if (estimate.error <= tolerance && draws * f64(integral.target.dimension) <= MOST_COORDINATES) {
    if (multiple > 0) appendDraws(integral, estimate.logValue, multiple, [out]);
    else appendNodes(integral, continuous.cubature(), 0, 1, 1, -Infinity, out);
  }
  return handBack<IntegralWithPoints>({
    logValue: estimate.logValue,
    error: estimate.error,
    budget: integral.target.budget - budget,
    points: out.describe(),
  });
}

/** Refines the panels of an integral over one coordinate, so that they serve for other inputs and rows as well. */
export function alsoCover(integral: Integral, inputs: usize, rows: Points): void {
  const target = integral.target;
  const values = new Tape(inputs).doubles();
  memory.copy(addressOf(target.inputs), addressOf(values), usize(values.length) << 3);
  target.points.assign(rows);
  target.refresh();
  integral.continuous.cubature().breaks.locate(integral.point);
  integral.line().repeat(MOST_PANELS, new Estimate());
}

/** The nodes of those panels, with their weights in Kronrod's rule and in Gauss's, free of any density. */
export function panelNodes(integral: Integral): usize {
  const line = integral.line();
  const out = new PointList();
  for (let p = 0; p < line.count; p++) {
    const panel = line.panels[p];
    if (panel.isTail) continue;
    line.rule.place(panel);
    for (let i = 1; i < panel.count - 1; i++) {
      const width = 0.5 * (panel.end - panel.start) * line.rule.stretches[i];
      out.weights.push(width * kronrodWeight(i));
      out.coarse.push(width * gaussWeight(i));
      out.coordinates.push(panel.positions[i]);
    }
  }
  return handBack<RulePoints>(out.describe());
}
