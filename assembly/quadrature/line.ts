import { addressOf, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { exp, mul, splat, sub } from "../math";
import * as scalar from "../math/scalar";
import { Breaks } from "./breaks";
import { divergesAt } from "./divergence";
import { Integrand } from "./integrand";
import { kinkBound } from "./kink-bound";
import { Status } from "./method";
import { NODES, Panel, PanelRule, Side } from "./panel";

export const MOST_PANELS: i32 = 6000;
/** The work of a step beside its values, and of each panel that it looks over, in operations on a value. */
const STEP_COST: f64 = 3000;
const PANEL_COST: f64 = 6;
const ROUGH_PANELS: i32 = 60;
/** Across one kink or cliff a panel's real error is up to 7.5 times its estimate. Over many panels that evens out. */
const WORST_MARGIN: f64 = 7;

/**
 * Globally adaptive quadrature in one dimension, as in QUADPACK (Piessens et al. 1983). The integral is a sum over panels,
 * and the panel of largest estimated error is split until the errors add up to less than the tolerance. The panels start
 * at the known modes. The unexplored rest of each side counts as a panel too, with the mass that its decay suggests for
 * an error, so the line is followed outward until that is negligible.
 */
export class Line {
  readonly panels: Panel[] = [];
  count: i32 = 0;
  /** The log of the unit in which panels are measured. */
  shift: f64 = -Infinity;
  mass: f64 = 0;
  /** Whether a panel may hold a kink or a cliff. The largest error then counts several times. */
  isSharp: bool = false;
  /** Whether the kinks within a panel count at their worst. Over many inner lines their errors even out. */
  boundsKinks: bool = false;
  /** How far in t each side is followed, however small the integrand. */
  leastReach: f64 = 0;
  /** Whether that holds even where the density has fallen too far for a shoulder to matter. */
  hasPlateaus: bool = false;
  /**
   * Whether a side is followed for as long as it rises. A sum may start in a deep dip, as no search has found its
   * peaks.
   */
  followsRise: bool = false;
  /** The multiple of what a falling tail seems to hold that counts as its error. */
  tailMargin: f64 = 2;
  /** Says whether the integrand still mattered where doubles could not follow it, and if so whether it was falling. */
  status: Status = Status.Done;
  /** The panels before this one are settled, with `settled` as their mass. */
  private first: i32 = 0;
  private settled: f64 = 0;
  private sides: Side[] = [];
  private sideCount: i32 = 0;
  private densities: Doubles = doubles(NODES);
  private tolerance: f64 = 0;
  private logSlack: f64 = 0;

  constructor(
    readonly rule: PanelRule,
    private integrand: Integrand,
    private breaks: Breaks,
  ) {}

  clear(): void {
    this.sideCount = 0;
  }

  /** Adds the stretch from a center to `until`, which may be infinite. It is followed for at least `span`. */
  addSide(center: f64, scale: f64, until: f64, span: f64 = 0): void {
    if (this.sideCount === this.sides.length) this.sides.push(new Side());
    const side = this.sides[this.sideCount];
    side.center = center;
    side.scale = scale;
    side.until = until;
    side.span = span;
    side.limit = this.rule.abscissaOf(side, until);
    side.leastReach = span > 0 ? this.rule.abscissaOf(side, center + copysign(span, scale)) : 0;
    // A sum can count only 2⁵³ steps from its center, and what lies beyond is lost.
    side.isOpen = !isFinite(until) || (this.followsRise && abs(until - center) > 9007199254740992);
    if (side.limit > 0) this.sideCount++;
  }

  /** Drops all panels. Those to come are refined to a relative `tolerance`, or to an absolute one of exp(`logSlack`). */
  begin(tolerance: f64, logSlack: f64): void {
    this.tolerance = tolerance;
    this.logSlack = logSlack;
    this.count = this.first = 0;
    this.shift = -Infinity;
    this.mass = this.settled = 0;
  }

  /** Integrates over the sides. */
  integrate(tolerance: f64, logSlack: f64, result: Estimate): void {
    this.begin(tolerance, logSlack);
    for (let i = 0; i < this.sideCount; i++) this.addTail(this.sides[i], 0, Infinity);
    if (this.refine(MOST_PANELS, result)) this.conclude(result);
  }

  /** Adds a stretch between two positions, and refines it by itself, so that many thousands take no longer each. */
  addStretch(from: f64, to: f64, logSlack: f64, scratch: Estimate): void {
    this.first = this.count;
    this.settled = this.mass;
    this.logSlack = logSlack;
    this.addSide(from, 8 * (to - from), to);
    this.addTail(this.sides[this.sideCount - 1], 0, Infinity);
    this.refine(this.first + MOST_PANELS, scratch);
  }

  /** Integrates an integrand that has changed a little, starting from the panels as they are. */
  repeat(mostPanels: i32, result: Estimate): void {
    const panels = this.panels;
    let kept = 0;
    for (let i = 0; i < this.count; i++) {
      const panel = panels[i];
      panel.mass = 0;
      if (panel.isTail) continue;
      panels[i] = panels[kept];
      panels[kept++] = panel;
    }
    this.begin(this.tolerance, this.logSlack);
    this.count = kept;
    for (let i = 0; i < kept; i++) {
      this.evaluate(panels[i]);
      this.mass += panels[i].mass;
      if (panels[i].end === panels[i].side.reached) this.addTailAfter(panels[i]);
    }
    if (this.refine(mostPanels, result)) this.conclude(result);
  }

  /** Says whether the work sufficed. If not, `result` is the last sum that can be trusted. */
  private refine(mostPanels: i32, result: Estimate): bool {
    while (this.count < mostPanels && !this.integrand.isExhausted) {
      let worst: Panel | null = null;
      let reducible: f64 = 0;
      let fixed: f64 = 0;
      this.mass = this.settled;
      for (let i = this.first; i < this.count; i++) {
        const panel = this.panels[i];
        this.mass += panel.mass;
        fixed += panel.inherited + (panel.isFinal ? panel.error : 0);
        if (panel.isFinal) continue;
        reducible += panel.error;
        if (worst === null || panel.error > worst.error) worst = panel;
      }
      if (worst === null) break;
      if (worst.cliff > 0.01 * this.mass && worst.end - worst.start < 1e-6) break;
      if (this.isSharp) reducible += WORST_MARGIN * worst.error;
      if (reducible < Infinity && reducible <= max(this.allowance() - fixed, 0.5 * fixed)) break;
      this.integrand.target.budget -= STEP_COST + PANEL_COST * f64(this.count - this.first);
      const shift = this.shift;
      const mass = this.mass;
      if (worst.isTail) this.extend(worst);
      else this.split(worst);
      if (this.integrand.isExhausted) {
        // Inner integrals may have been cut short, so the last step does not count.
        this.status = Status.Done;
        result.set(shift + scalar.log(mass), mass > 0 ? (reducible + fixed) / mass : Infinity);
        return false;
      }
    }
    return true;
  }

  private allowance(): f64 {
    const slack = this.logSlack > this.shift - 700 ? scalar.exp(this.logSlack - this.shift) : 0;
    // A small mass may be the flank of a large peak, so it counts as negligible only once it is roughly known.
    const isKnowable = this.count - this.first < ROUGH_PANELS && abs(this.shift) < 1e13;
    return max(this.tolerance * (this.mass - this.settled), isKnowable ? min(slack, 0.3 * this.mass) : slack);
  }

  conclude(result: Estimate): void {
    let error: f64 = 0;
    let lost: f64 = 0;
    let largest: f64 = 0;
    this.first = 0;
    this.mass = this.settled = 0;
    for (let i = 0; i < this.count; i++) {
      const panel = this.panels[i];
      this.mass += panel.mass;
      error += panel.error + panel.inherited;
      if (!panel.isFinal) largest = max(largest, panel.error);
      lost += panel.lost;
    }
    if (this.isSharp) error += WORST_MARGIN * largest;
    const losesMass = lost > max(1e-4 * this.mass, this.allowance());
    this.status = losesMass && !this.integrand.isExhausted ? Status.Lost : Status.Done;
    for (let i = 0; i < this.count && this.status === Status.Lost; i++) {
      if (this.panels[i].lost > 1e-4 * this.mass && divergesAt(this.integrand, this.panels[i], this.densities))
        this.status = Status.Divergent;
    }
    if (this.mass > 0)
      result.set(this.shift + scalar.log(this.mass), losesMass ? Infinity : (error + lost) / this.mass);
    else result.set(-Infinity, 0);
  }

  private newPanel(side: Side, start: f64, end: f64): Panel {
    if (this.count === this.panels.length) this.panels.push(new Panel());
    const panel = this.panels[this.count++];
    panel.side = side;
    panel.start = start;
    panel.end = end;
    return panel;
  }

  private addTail(side: Side, start: f64, error: f64): void {
    const tail = this.newPanel(side, start, side.limit);
    tail.clear();
    tail.isTail = true;
    tail.isFinal = start >= side.limit;
    // The density before a jump says nothing of what follows it, so a jump at `start` itself counts too.
    const jump = this.breaks.nextJump(side, start * (1 - 1e-12));
    const reach = this.hasPlateaus || error > 1e-26 * this.mass ? this.leastReach : 0;
    const owed = start < max(reach, side.leastReach) || this.mass === 0 || jump < side.limit;
    tail.error = owed && !tail.isFinal ? Infinity : error;
  }

  /** Turns the start of a tail into a panel. */
  private extend(panel: Panel): void {
    const side = panel.side;
    panel.end = min(min(this.rule.nextEdge(side, panel.start), side.limit), this.breaks.nextJump(side, panel.start));
    this.evaluate(panel);
    this.mass += panel.mass;
    side.reached = panel.end;
    this.addTailAfter(panel);
  }

  /** Judges what lies beyond the panel that was just evaluated, by how fast the density falls at its end. */
  private addTailAfter(panel: Panel): void {
    const side = panel.side;
    const edge = this.densities[panel.count - 1];
    if (panel.end >= side.limit && !side.isOpen) {
      if (edge > 1e-3 * this.tolerance * this.mass) this.requireNeighbour(side.until);
      return;
    }
    const last = max(panel.count - 1, 1);
    const run = this.rule.abscissae[last] - this.rule.abscissae[last - 1];
    const decay = scalar.log(this.densities[last - 1] / edge) / run;
    // Beside a narrow peak, a side that is still nearly as high may hold any multiple of what has been seen.
    const isHigh = this.followsRise || this.integrand.logValues[panel.count - 1] > this.shift - 30;
    const rising = isHigh && decay < 0 && panel.end < side.limit ? Infinity : 1e6 * panel.end * edge;
    this.addTail(side, panel.end, edge === 0 ? 0 : decay > 0 ? (this.tailMargin * edge) / decay : rising);
    const tail = this.panels[this.count - 1];
    tail.lossPosition = panel.positions[panel.count - 1];
    tail.outward = Math.sign(side.scale);
  }

  /** Mass crosses the border between two peaks' sides, so the other must come all the way, through any valley. */
  private requireNeighbour(border: f64): void {
    for (let i = this.first; i < this.count; i++) {
      const panel = this.panels[i];
      if (!panel.isTail || panel.isFinal || panel.side.until !== border) continue;
      panel.side.leastReach = panel.side.limit;
      panel.error = Infinity;
    }
  }

  private split(panel: Panel): void {
    const middle = this.rule.middleOf(panel);
    panel.isFinal = isNaN(middle);
    if (panel.isFinal) return;
    const cut = isNaN(panel.spike) ? this.breaks.nearest(panel, middle) : panel.spike;
    const upper = this.newPanel(panel.side, cut, panel.end);
    upper.clear();
    panel.end = cut;
    this.evaluate(panel);
    this.evaluate(upper);
  }

  private evaluate(panel: Panel): void {
    const integrand = this.integrand;
    const densities = this.densities;
    const logValues = integrand.logValues;
    panel.clear();
    this.rule.place(panel);
    const count = panel.count;
    const width = abs(panel.positions[count - 1] - panel.positions[0]) + this.rule.stretches[0];
    const logSlack = max(this.logSlack, this.shift + scalar.log(this.tolerance * this.mass));
    integrand.evaluate(panel.positions, count, logSlack - scalar.log(30 * width));

    let top = -Infinity;
    for (let i = 0; i < count; i++) top = max(top, logValues[i]);
    if (top > this.shift) this.rescale(top);
    logValues[count] = top;
    for (let i = 0; i < count; i += 2) {
      const ratio = top > -Infinity ? exp(sub(v128.load(addressOf(logValues, i)), splat(this.shift))) : splat(0);
      v128.store(addressOf(densities, i), mul(ratio, v128.load(addressOf(this.rule.stretches, i))));
    }

    this.rule.weigh(panel, densities);
    for (let i = 0; i < count; i++) {
      panel.mass += panel.terms[i];
      if (panel.terms[i] > 0) panel.inherited += panel.terms[i] * integrand.errors[i];
      const isSpike = i > 0 && i + 1 < count && logValues[i] === top;
      if (isSpike && top > 5 + max(logValues[i - 1], logValues[i + 1])) panel.spike = this.rule.abscissae[i];
    }
    this.findCliffs(panel);
    if (this.boundsKinks && this.breaks.countIn(panel) > 0)
      panel.error = max(panel.error, kinkBound(panel.positions, logValues, panel.terms, count));
    if (panel.mass > 0) panel.error = max(panel.error, panel.mass * this.breaks.hiddenShare(panel));
  }

  /** Notes the density beside the nodes at which it could not be computed. */
  private findCliffs(panel: Panel): void {
    const logValues = this.integrand.logValues;
    for (let i = 1; i < panel.count; i++) {
      const density = this.densities[i] + this.densities[i - 1];
      if (min(logValues[i], logValues[i - 1]) > -Infinity || !(density > panel.cliff)) continue;
      if (!this.integrand.isUndefinedAt(panel.positions[logValues[i] === -Infinity ? i : i - 1])) continue;
      panel.cliff = density;
      panel.lossPosition = panel.positions[i];
      panel.outward = Math.sign(logValues[i] === -Infinity ? panel.side.scale : -panel.side.scale);
    }
  }

  private rescale(shift: f64): void {
    const factor = scalar.exp(this.shift - shift);
    this.shift = shift;
    this.mass *= factor;
    this.settled *= factor;
    for (let i = 0; i < this.count; i++) this.panels[i].rescale(factor);
  }
}
