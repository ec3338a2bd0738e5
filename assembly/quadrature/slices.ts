import { addressOf, Doubles, doubles } from "../arrays";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp } from "../math/scalar";
import { divideByTranspose } from "../optimize/cholesky";
import { Mode } from "../optimize/mode";
import { Target } from "../optimize/target";
import { Draw, fillDraws, uniform } from "../random";
import { ModeNodes } from "./nodes";
import { PointList } from "./point-list";
import { SphereRule } from "./sphere";

/** A density that has not faded this many standard deviations out is too far from normal. */
const FARTHEST: f64 = 24;

/**
 * Points for the law of one quantity under a nearly normal density. A randomly shifted lattice runs along the quantity's
 * gradient, and the slice across it at each node is integrated by a spherical–radial rule of degree 3 with a random
 * radius (Genz and Monahan 1999). The sum is unbiased. All slices share one rule, so most of its error cancels in the law.
 */
export class Slices {
  /** Whether the quantity changes with the coordinates from `first` on. If not, a single slice takes them all. */
  readonly hasLine: bool;
  private sphere: SphereRule;
  /** The unit normal of the mirror that takes the first whitened axis to the line of the gradient. */
  private mirror: Doubles;
  /** The shape of the gamma law of half the squared radius, and a draw from it. */
  private shape: Doubles = doubles(1);
  private drawn: Doubles = doubles(1);

  /** It serves modes over the coordinates from `first` on. */
  constructor(
    private target: Target,
    private nodes: ModeNodes,
    private gradient: Doubles,
    private first: i32,
  ) {
    let hasLine = false;
    for (let k = first; k < target.dimension; k++) hasLine = hasLine || gradient[k] !== 0;
    const across = target.dimension - first - i32(hasLine);
    this.sphere = new SphereRule(across);
    this.mirror = doubles(target.dimension);
    this.hasLine = hasLine;
    this.shape[0] = 0.5 * f64(across + 2);
  }

  private aimMirror(): void {
    const mirror = this.mirror;
    const first = this.first;
    for (let k = first; k < this.target.dimension; k++) mirror[k] = this.gradient[k];
    divideByTranspose(this.nodes.mode.factor, this.target.dimension, first, mirror);
    this.normaliseMirror();
    mirror[first] += mirror[first] < 0 ? -1 : 1;
    this.normaliseMirror();
  }

  private normaliseMirror(): void {
    let squares: f64 = 0;
    for (let k = this.first; k < this.target.dimension; k++) squares += this.mirror[k] * this.mirror[k];
    for (let k = this.first; k < this.target.dimension; k++) this.mirror[k] /= sqrt(squares);
  }

  private push(position: f64, direction: i32, radius: f64): void {
    const z = this.nodes.z;
    let overlap: f64 = 0;
    z[this.first] = position;
    this.sphere.write(direction, radius, z, this.first + i32(this.hasLine));
    for (let k = this.first; k < this.target.dimension; k++) overlap += this.mirror[k] * z[k];
    for (let k = this.first; k < this.target.dimension; k++) z[k] -= 2 * overlap * this.mirror[k];
    this.nodes.push(0.5 * radius * radius);
  }

  /** Appends one slice, and gives the size of its weights. That of the center may be negative. */
  private appendSlice(position: f64, unit: f64, out: PointList): f64 {
    const count = 2 * this.sphere.size;
    const radius = sqrt(2 * this.drawn[0]);
    const onSphere = (this.shape[0] - 1) / this.drawn[0];
    for (let i = 0; i <= count; i++) this.push(position, (i % count) >> 1, i === count ? 0 : i & 1 ? radius : -radius);
    const size = this.nodes.evaluate() / f64(count);
    for (let i = 0; i <= count; i++) {
      const weight = i === count ? 1 - onSphere : onSphere / f64(count);
      out.addFrom(this.target.batch, i, this.target.dimension, unit * weight * this.nodes.terms[i]);
    }
    return size;
  }

  /**
   * Appends a new draw of the rule around a mode, with weights in units of exp(`logUnit`), and says whether the density has
   * fallen to `cutOff` times that at the mode on both sides.
   */
  append(mode: Mode, spacing: f64, cutOff: f64, logUnit: f64, out: PointList): bool {
    const shift = spacing * uniform();
    this.nodes.mode = mode;
    this.sphere.turn();
    fillDraws(Draw.Gamma, addressOf(this.drawn), 1, addressOf(this.shape), 0, 0, 0);
    if (!this.hasLine) return isFinite(this.appendSlice(0, exp(mode.logMass - logUnit), out));
    const unit = spacing * exp(mode.logMass - LOG_SQRT_2PI - logUnit);
    this.aimMirror();
    for (let side = 0; side < 2; side++) {
      const step = side ? -spacing : spacing;
      for (let position = shift + min(step, 0); this.appendSlice(position, unit, out) > cutOff; position += step)
        if (abs(position) > FARTHEST) return false;
    }
    return true;
  }
}
