import { addressOf, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { Subroutine, SubroutineReader, takeArguments } from "../evaluate/subroutine";
import { LawRecord } from "../generated/jobs";
import { Target } from "../optimize/target";
import { Integral } from "./integral";
import { gaussWeight, kronrodWeight } from "./kronrod";
import { Method, Status } from "./method";
import { Quantiles } from "./quantiles";

const BUDGET: f64 = 2e8;
/** The work of a rule beside its values, in operations on a value. */
const OVERHEAD: f64 = 10000;

/**
 * A quadrature rule for a density on a line, found afresh for each set of arguments, and a program of sums
 * over that rule. This is how expectations, normalising constants and quantiles enter an expression.
 */
export class Law extends Subroutine {
  /** Nodes in the target's coordinate, with weights that add up to 1. */
  readonly rule: Points;
  /** The arguments, then the log of the integral. */
  private inputs: Doubles;
  /** How many of the arguments the density depends on. */
  private leaves: i32;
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
  /** Whether nothing has run since `forget`, and whether the rule was the first after one. Such a rule has no past to forget. */
  private isForgotten: bool = true;
  private isFirstRule: bool = false;
  private workOfRule: f64 = 0;
  /** The most panels with which the last rule is still a start for the next: 0 if it is none. */
  private reusablePanels: i32 = 0;

  constructor(record: LawRecord, arity: i32, readSubroutine: SubroutineReader) {
    super(arity);
    const leaves = record.leaves;
    const inputs = doubles(leaves + 1);
    this.leaves = leaves;
    this.inputs = inputs;
    this.tolerance = record.tolerance;
    this.coarse = record.coarse;
    const inverts = record.inverts;
    const integral = new Integral(new Target(record.target, inputs, Points.none(), readSubroutine));
    this.integral = integral;
    const rule = Points.none();
    this.rule = rule;
    this.sums = new Program(record.sums, inputs, rule, readSubroutine);
    integral.continuous.wanted = Method.Adaptive;
    // A normalising constant counts n times, and unlike a panel, a tail that is left out loses all that it seems to.
    if (!inverts && this.sums.outputs.length === 1 && this.tolerance <= 1e-11) integral.line().tailMargin = 1e4;
    if (inverts) {
      integral.sumOutright();
      this.quantiles = new Quantiles(integral.line(), integral.target.discrete > 0);
    }
  }

  run(): void {
    const isNew = takeArguments(this, this.inputs, this.leaves) || !this.isBuilt;
    if (isNew) this.build();
    // The work is counted as if nothing had been kept, so that it does not depend on earlier replicates either.
    if (isNew || this.isForgotten) this.spent += this.workOfRule;
    this.isForgotten = false;
  }

  /** A sum over the rule, or for a law that inverts, the quantile at the last argument. NaN where there is no rule. */
  result(index: i32): f64 {
    if (this.rule.count === 0) return this.integral.status === Status.Divergent ? Infinity : NaN;
    const quantiles = this.quantiles;
    return quantiles !== null ? quantiles.at(this.arguments[this.leaves]) : this.sums.output(index);
  }

  private build(): void {
    const integral = this.integral;
    const estimate = this.estimate;
    this.isBuilt = true;
    this.isFirstRule = this.isForgotten;
    this.rule.count = 0;
    integral.target.refresh();
    integral.target.budget = BUDGET;
    const isFound = (!this.isForgotten && this.adjust()) || this.search();
    this.workOfRule = OVERHEAD + BUDGET - integral.target.budget;
    if (!isFound) return;
    this.collectNodes();
    this.inputs[this.leaves] = estimate.logValue;
    this.sums.refresh();
    this.sums.run(this.inputs, 1);
    const quantiles = this.quantiles;
    if (quantiles !== null) quantiles.prepare();
  }

  /** Integrates from scratch, and says whether that gave a rule. */
  private search(): bool {
    const integral = this.integral;
    const estimate = this.estimate;
    integral.integrate(this.tolerance, estimate);
    const isAccurate = estimate.error < max(1e-7, 10 * this.tolerance);
    const isFound = integral.status === Status.Done && isAccurate && estimate.logValue > -Infinity;
    const isSimple = isFound && integral.target.smooth && integral.target.discrete === 0 && this.isOneHill();
    this.reusablePanels = isSimple ? integral.line().count + 6 : 0;
    return isFound;
  }

  /**
   * Whether all modes lie within a few standard deviations of each other, as those do that a guide raises on one peak's
   * flanks.
   */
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
    return this.estimate.logValue > -Infinity && this.estimate.error <= this.tolerance && line.status === Status.Done;
  }

  forget(): void {
    this.isBuilt = this.isBuilt && this.isFirstRule;
    this.isForgotten = true;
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
