import { copy, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Points } from "../evaluate/points";
import { EvidenceRecord } from "../generated/jobs";
import { logAddExp } from "../math/scalar";
import { Status } from "../quadrature/method";
import { RepeatedIntegral } from "../quadrature/repeated";
import { seedStream } from "../random";
import { readSubroutine } from "../subroutines";

const BUDGET: f64 = 2e9;

/** An evidence of the first rows, as a sum over the branches of its prior. */
export class Evidence {
  /** It is infinite where the integral diverges. */
  logValue: f64 = 0;
  /** It is infinite where the integral failed. */
  error: f64 = 0;
  private branches: RepeatedIntegral[] = [];
  private estimate: Estimate = new Estimate();
  private hasOneMode: bool = false;
  private start: Doubles;

  constructor(records: StaticArray<EvidenceRecord>, points: Points) {
    this.start = doubles(records[0].problem.target.dimension);
    for (let i = 0; i < records.length; i++)
      this.branches.push(new RepeatedIntegral(records[i].problem, records[i].inputs, points, readSubroutine));
  }

  /** Takes in the first `n` observations, and gives the part of a branch's log-density that is free of θ. */
  private load(branch: i32, n: f64): f64 {
    const target = this.branches[branch].integral.target;
    target.inputs[0] = n;
    target.budget = BUDGET;
    // The search's starts are the same for every sample, which makes the result a function of the sample alone.
    seedStream(0, 0);
    return this.branches[branch].load();
  }

  /** Laplace's approximation at the mode that the last one leads to. It is NaN unless there was one regular mode. */
  approximate(n: f64): f64 {
    const integral = this.branches[0].integral;
    if (!this.hasOneMode) return NaN;
    const fixed = this.load(0, n);
    if (integral.target.dimension === 0) {
      integral.integrate(1, this.estimate);
      return fixed + this.estimate.logValue;
    }
    integral.continuous.track({ starts: [this.start], only: true });
    const mode = integral.continuous.highest(1e-3);
    integral.continuous.track({ starts: [], only: false });
    if (mode === null || !mode.regular) return NaN;
    copy(this.start, mode.point, integral.target.dimension);
    return fixed + mode.logMass;
  }

  take(n: f64, tolerance: f64): void {
    this.logValue = -Infinity;
    this.error = 0;
    this.hasOneMode = false;
    for (let i = 0; i < this.branches.length; i++) {
      const integral = this.branches[i].integral;
      const fixed = this.load(i, n);
      if (fixed === -Infinity) continue;
      if (isFinite(fixed)) integral.integrate(tolerance, this.estimate);
      if (!isFinite(fixed) || integral.status === Status.Divergent) {
        this.logValue = Infinity;
        return;
      }
      const logValue = fixed + this.estimate.logValue;
      const error = this.estimate.error + integral.continuous.noise + 1e-15 * (abs(fixed) + abs(logValue) + n);
      if (integral.status !== Status.Done) this.error = Infinity;
      if (logValue === -Infinity) continue;
      this.error = max(this.error, error);
      this.logValue = this.logValue > -Infinity ? logAddExp(this.logValue, logValue) : logValue;
      const target = integral.target;
      const isPlain = this.branches.length === 1 && target.smooth && target.discrete === 0;
      this.hasOneMode = isPlain && (target.dimension === 0 || integral.continuous.modesFound === 1);
      if (this.hasOneMode) copy(this.start, integral.globalMode.point, target.dimension);
    }
  }
}
