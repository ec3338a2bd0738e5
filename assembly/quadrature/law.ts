import { addressOf, copy, Doubles, doubles, Integers } from "../arrays";
import { Estimate } from "../estimate";
import { Points } from "../evaluate/points";
import { Program, Subroutine } from "../evaluate/program";
import { Target } from "../optimize/target";
import { Tape } from "../tape";
import { Integral } from "./integral";
import { gaussWeight, kronrodWeight } from "./kronrod";
import { Method, Status } from "./method";
import { Quantiles } from "./quantiles";

const BUDGET: f64 = 2e8;

/**
 * A quadrature rule for a density on a line, found afresh for each set of arguments, and a program of sums
 * over that rule. This is how expectations, normalising constants and quantiles enter an expression.
 */
export class Law extends Subroutine {
  /** Nodes in the target's coordinate, with weights that add up to 1. */
  readonly rule: Points;
  /** The arguments, then the log of the integral. */
  private inputs: Doubles;
  private arity: i32;
  private tolerance: f64;
  /** Whether to keep only the Gauss nodes: half as many, and right to about the tolerance and not far beyond. */
  private coarse: bool;
  private integral: Integral;
  private sums: Program;
  private quantiles: Quantiles | null = null;
  private estimate: Estimate = new Estimate();
  private nodes: Doubles = doubles(0);
  private weights: Doubles = doubles(0);
  private isBuilt: bool = false;
  /** The most panels with which the last rule is still a start for the next: 0 if it is none. */
  private reusablePanels: i32 = 0;

  constructor(tape: Tape, operands: Integers) {
    super(operands, doubles(operands.length));
    const arity = tape.integer();
    const inputs = doubles(arity + 1);
    this.arity = arity;
    this.inputs = inputs;
    this.tolerance = tape.double();
    this.coarse = tape.flag();
    const inverts = tape.flag();
    const integral = new Integral(new Target(tape, inputs, Points.none(), readLaw));
    this.integral = integral;
    const rule = Points.none();
    this.rule = rule;
    this.sums = new Program(tape, inputs, rule, readLaw);
    integral.continuous.wanted = Method.Adaptive;
    // A normalising constant counts n times, and unlike a panel, a tail that is left out loses all that it seems to.
    if (!inverts && this.sums.outputs.length === 1 && this.tolerance <= 1e-11) integral.line().tailMargin = 1e4;
    if (inverts) {
      integral.sumOutright();
      this.quantiles = new Quantiles(integral.line(), integral.target.discrete > 0);
    }
  }

  /** A sum over the rule, or for a law that inverts, the quantile at the last argument. NaN where there is no rule. */
  result(index: i32): f64 {
    for (let k = 0; k < this.arity; k++) if (this.inputs[k] !== this.arguments[k]) this.isBuilt = false;
    if (!this.isBuilt) this.build();
    if (this.rule.count === 0) return this.integral.status === Status.Unbounded ? Infinity : NaN;
    const quantiles = this.quantiles;
    return quantiles !== null ? quantiles.at(this.arguments[this.arity]) : this.sums.output(index);
  }

  private build(): void {
    const integral = this.integral;
    const estimate = this.estimate;
    copy(this.inputs, this.arguments, this.arity);
    this.isBuilt = true;
    this.rule.count = 0;
    integral.target.refresh();
    integral.target.budget = BUDGET;
    if (!this.adjust()) {
      integral.integrate(this.tolerance, estimate);
      this.reusablePanels = 0;
      const accurate = estimate.error < max(1e-7, 10 * this.tolerance);
      if (integral.status !== Status.Done || !accurate || estimate.logValue === -Infinity) {
        this.wasted += BUDGET - integral.target.budget;
        return;
      }
      const isSimple = integral.target.smooth && integral.target.discrete === 0 && this.isOneHill();
      if (isSimple) this.reusablePanels = integral.line().count + 6;
    }

    this.collectNodes();
    this.inputs[this.arity] = estimate.logValue;
    this.sums.refresh();
    this.sums.run(this.inputs, 1);
    const quantiles = this.quantiles;
    if (quantiles !== null) quantiles.prepare();
  }

  /** Whether all modes lie within a few widths of each other, as those do that a guide raises on one peak's flanks. */
  private isOneHill(): bool {
    const modes = this.integral.continuous.search.modes;
    for (let i = 1; i < modes.count; i++) {
      const other = modes.at(i);
      if (!(max(other.distanceSquared(modes.at(0).point), modes.at(0).distanceSquared(other.point)) < 16)) return false;
    }
    return modes.count === this.integral.continuous.modesFound;
  }

  /** Tries the panels of the last arguments on the new ones, which saves the search while a single peak stays in view. */
  private adjust(): bool {
    const line = this.integral.line();
    if (this.reusablePanels === 0 || line.count > this.reusablePanels) return false;
    line.repeat(2 * this.reusablePanels, this.estimate);
    return this.estimate.logValue > -Infinity && this.estimate.error <= this.tolerance && !line.unbounded;
  }

  forget(): void {
    this.isBuilt = false;
    this.reusablePanels = 0;
  }

  private collectNodes(): void {
    const line = this.integral.line();
    const coarse = this.coarse && this.integral.target.discrete === 0;
    if (this.nodes.length < 18 * line.count) {
      this.nodes = doubles(36 * line.count);
      this.weights = doubles(36 * line.count);
    }
    let count = 0;
    let sum: f64 = 0;
    for (let p = 0; p < line.count; p++) {
      const panel = line.panels[p];
      for (let i = 0; i < panel.count; i++) {
        const term = coarse ? (panel.terms[i] * gaussWeight(i)) / kronrodWeight(i) : panel.terms[i];
        if (!(term > 0)) continue;
        this.nodes[count] = panel.positions[i];
        this.weights[count++] = term;
        sum += term;
      }
    }
    for (let i = 0; i < count; i++) this.weights[i] /= sum;
    this.rule.count = count;
    this.rule.columns = addressOf(this.nodes);
    this.rule.weights = addressOf(this.weights);
  }
}

export function readLaw(tape: Tape): Subroutine {
  return new Law(tape, tape.integers());
}
