import { Doubles, doubles } from "../arrays";
import { exp, log } from "../math/scalar";
import { factorise } from "../optimize/cholesky";
import { Mode, Modes } from "../optimize/mode";
import { Profile } from "../optimize/profile";
import { Target } from "../optimize/target";
import { BLOCK, BLOCK_BYTES, Columns } from "./columns";
import { Component } from "./component";
import { Fit } from "./fit";
import { MOST_COMPONENTS, Proposal } from "./proposal";
import { KNOTS, Shape } from "./shape";

const PRIOR_BLOCKS: i32 = 8;
/** The distance, in its standard deviations, up to which a component draws enough points for a refit to follow a ridge. */
const COMPONENT_REACH: f64 = 2.5;

/**
 * Sets up the first proposal: components at the modes and along the ridges, and two defensive ones, a wide one and the
 * prior.
 */
export class FirstProposal {
  private target: Target;
  private plain: Shape = new Shape();
  private noCounts: Doubles = doubles(KNOTS);
  private precision: Doubles;
  private draws: Columns;
  private block: Columns;

  /** `fixed` holds the discrete coordinates. */
  constructor(
    private proposal: Proposal,
    private fit: Fit,
    private fixed: Doubles,
  ) {
    const dimension = proposal.dimension;
    this.target = proposal.target;
    this.precision = doubles(dimension * dimension);
    this.draws = new Columns(dimension + 1, BLOCK);
    this.block = new Columns(dimension, BLOCK);
  }

  /** Gives a component the mode's normal shape, which has to be factored anew in the proposal's order. */
  private fromMode(component: Component, mode: Mode): void {
    const size = component.dimension;
    const order = this.target.order;
    const factor = this.precision;
    for (let k = 0; k < size; k++) {
      for (let j = 0; j <= k; j++) {
        let entry: f64 = 0;
        for (let i = max(order[k], order[j]); i < mode.size; i++) {
          entry += mode.factor[i * mode.size + order[k]] * mode.factor[i * mode.size + order[j]];
        }
        factor[k * size + j] = entry;
      }
    }
    factorise(factor, size, 0);
    for (let k = 0; k < size; k++) {
      const conditional = component.conditionals[k];
      conditional.reset(mode.point[order[k]], 1 / factor[k * size + k], this.plain);
      for (let j = 0; j < k; j++) {
        conditional.location[j + 1] = -factor[k * size + j] / factor[k * size + k];
        conditional.location[0] -= conditional.location[j + 1] * mode.point[order[j]];
      }
    }
  }

  /** Fits a component to draws from the prior, and says whether there were enough. */
  private fromPrior(component: Component): bool {
    const target = this.target;
    const fit = this.fit;
    const size = component.dimension;
    for (let blocks = 0; blocks < PRIOR_BLOCKS; blocks++) {
      target.prior.points.count = BLOCK;
      target.prior.emitted = this.draws.at(0);
      target.prior.run(this.fixed, 1);
      for (let k = 0; k < size; k++) {
        memory.copy(this.block.at(0, k), this.draws.at(0, target.order[k] - target.discrete), BLOCK_BYTES);
      }
      for (let i = 0; i < BLOCK; i++) {
        let finite = true;
        for (let k = 0; k < size; k++) finite = finite && abs(this.block.get(i, k)) < 1e100;
        if (finite) fit.add(this.block.at(i), 1);
      }
    }
    if (fit.count < BLOCK) {
      fit.count = 0;
      return false;
    }
    for (let k = 0; k < size; k++) {
      // The nearest of a few draws to the first is a scale that no tail can spoil.
      let scale: f64 = 1e100;
      for (let i = 1; i < 5; i++) scale = min(scale, abs(fit.members.get(i, k) - fit.members.get(0, k)));
      component.conditionals[k].reset(fit.members.get(0, k), max(4 * scale, 1e-100), this.plain);
    }
    fit.apply(component, 5);
    return true;
  }

  /** Turns a fitted component into a defensive one around it. */
  widen(component: Component): void {
    for (let k = 0; k < component.dimension; k++) {
      component.conditionals[k].logScale[0] += log(1 + 2 / sqrt(f64(component.dimension)));
    }
  }

  /**
   * Adds shapes along the profiles wherever no mode is near, the heaviest first, down to a share of `negligible`. It gives
   * the share for which there was no room.
   */
  private followRidges(shapes: Modes, profiles: Profile[], negligible: f64): f64 {
    const shape = new Mode(this.target.dimension);
    let uncovered: f64 = 0;
    for (let p = 0; p < profiles.length; p++) {
      const cells = profiles[p].cells;
      for (
        let most = Infinity, least: f64 = 0.1;
        most > 0;
        most = least, least = least > negligible ? 0.1 * least : 0
      ) {
        for (let cell = 0; cell < cells.count; cell++) {
          const share = exp(cells.logMassOf(cell) - profiles[p].logMass);
          if (!(share > least && share <= most)) continue;
          cells.readPoint(cell, shape.point);
          if (shapes.leastDistanceSquared(shape.point) < COMPONENT_REACH * COMPONENT_REACH) continue;
          const hasRoom = least > 0 && shapes.count < MOST_COMPONENTS / 2 - 2;
          if (hasRoom) profiles[p].ridge.shapeAt(cells, cell, shape);
          if (hasRoom && isFinite(shape.logMass)) shapes.add(shape);
          else uncovered += share;
        }
      }
    }
    return uncovered;
  }

  /** Gives the share of the profiles' mass that no component has been put near. */
  build(found: Modes, profiles: Profile[], negligible: f64): f64 {
    const modes = profiles.length > 0 ? found.copy() : found;
    const uncovered = this.followRidges(modes, profiles, negligible);
    const proposal = this.proposal;
    const top = modes.at(0);
    this.plain.fit(this.noCounts, 0, this.fit.tails);
    proposal.count = 0;
    this.fromMode(proposal.add(0), top);
    this.widen(proposal.at(0));
    // A concave density has nothing far from its mode for the prior to find.
    const withPrior = this.target.hasPrior && !this.target.isConcave;
    if (withPrior && !this.fromPrior(proposal.add(0))) proposal.count--;
    proposal.defensive = proposal.count;
    let regular = true;
    let logTop = NaN;
    for (let i = 0; i < modes.count && proposal.count < MOST_COMPONENTS / 2; i++) {
      const mode = modes.at(i);
      regular = regular && mode.regular;
      if (!mode.isResolved() || !isFinite(mode.logMass)) continue;
      if (isNaN(logTop)) logTop = mode.logMass;
      this.fromMode(proposal.add(exp(mode.logMass - logTop)), mode);
    }
    // The tip of a funnel is no mode and says nothing of where the mass lies, but the prior can be led there.
    if (!regular && (proposal.defensive > 1 || isNaN(logTop)))
      proposal.add(0.3).assign(proposal.at(proposal.defensive - 1));
    proposal.apportion();
    return uncovered;
  }
}
