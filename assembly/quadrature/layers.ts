import { doubles } from "../arrays";
import { exp, log } from "../math/scalar";
import { Mode } from "../optimize/mode";
import { Search } from "../optimize/search";
import { Target } from "../optimize/target";
import { uniform } from "../random";
import { PointList } from "./point-list";
import { Slices } from "./slices";
import { stretchAt, stretched } from "./stretch";

/** The step in t between two conditional modes, and the most steps on a side. */
const STEP: f64 = 1;
const MOST_STEPS: i32 = 24;

/**
 * Points for a density that is nearly normal given its first coordinate, as a hierarchy is given the scale of its levels. A
 * randomly shifted lattice runs along that coordinate at z = 3·sinh(t/3), and each of its layers is cut into slices.
 */
export class Layers {
  /** On each side, the conditional modes at t = 0, ±`STEP`, …, up to the first whose mass is negligible. */
  private below: Mode[] = [];
  private above: Mode[] = [];
  private layer: Mode;
  /** Whether both sides have been followed so far. */
  readonly isWhole: bool;

  constructor(
    private target: Target,
    private mode: Mode,
    private cutOff: f64,
  ) {
    this.layer = new Mode(mode.size);
    this.isWhole = this.follow(-STEP, this.below) && this.follow(STEP, this.above);
  }

  private positionAt(t: f64): f64 {
    return this.mode.point[0] + stretched(t) * this.mode.conditionalSd(0);
  }

  /** The log of dθ/dt. */
  private logStretchAt(t: f64): f64 {
    return log(stretchAt(t) * this.mode.conditionalSd(0));
  }

  private follow(step: f64, found: Mode[]): bool {
    const search = new Search(this.target, doubles(this.mode.size), 1);
    search.precision = 0.01;
    for (let last = this.mode; found.length < MOST_STEPS; ) {
      const t = step * f64(found.length);
      search.point[0] = this.positionAt(t);
      search.clear();
      search.optimiseFrom(last.point);
      if (search.modes.count === 0 || !search.modes.at(0).regular) return false;
      last = new Mode(last.size);
      last.assign(search.modes.at(0));
      found.push(last);
      if (last.logMass + this.logStretchAt(t) < this.mode.logMass + log(this.cutOff)) return true;
    }
    return false;
  }

  /** Sets `layer` between the two conditional modes beside t. Any shape would leave the sum unbiased. */
  private interpolate(t: f64): void {
    const layer = this.layer;
    const found = t < 0 ? this.below : this.above;
    const index = i32(abs(t) / STEP);
    const share = abs(t) / STEP - f64(index);
    const near = found[index];
    const far = found[index + 1];
    layer.assign(near);
    for (let k = 0; k < layer.size; k++) layer.point[k] += share * (far.point[k] - near.point[k]);
    for (let i = 0; i < layer.size * layer.size; i++) layer.factor[i] += share * (far.factor[i] - near.factor[i]);
    layer.point[0] = this.positionAt(t);
    layer.logDensity += share * (far.logDensity - near.logDensity);
    layer.measure();
  }

  /** As `Slices.append`. The layers are `layerSpacing` apart in t. */
  append(slices: Slices, layerSpacing: f64, spacing: f64, logUnit: f64, out: PointList): bool {
    const end = STEP * f64(this.above.length - 1);
    for (let t = layerSpacing * uniform() - STEP * f64(this.below.length - 1) + 1e-9; t < end; t += layerSpacing) {
      this.interpolate(t);
      const logWeight = log(layerSpacing) + this.logStretchAt(t);
      const cutOff = min(0.1, this.cutOff * exp(this.mode.logMass - this.layer.logMass - logWeight));
      if (!slices.append(this.layer, spacing, cutOff, logUnit - logWeight, out)) return false;
    }
    return true;
  }
}
