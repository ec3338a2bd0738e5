import { exp } from "../math/scalar";
import { Mode } from "./mode";
import { Profile } from "./profile";
import { Target } from "./target";

/** The profiles of all the axes of a target, over the coordinates from `first` on. */
export class Profiles {
  /** One for each axis once they have been traced, and until then none. */
  readonly traced: Profile[] = [];
  /** The share of the mass that they may leave out. */
  tolerance: f64 = 1e-6;
  private stored: Profile[] = [];

  constructor(
    private target: Target,
    private first: i32,
  ) {}

  clear(): void {
    if (this.traced.length > 0) this.traced.length = 0;
  }

  /** The share of the mass that may lie beyond their ends. */
  get shareLeftOut(): f64 {
    const traced = this.traced;
    let share: f64 = 0;
    for (let i = 0; i < traced.length; i++)
      if (traced[i].logRest > -Infinity) share += exp(traced[i].logRest - traced[i].logMass);
    return share;
  }

  /** Whether a grid was too long to be followed to its end. */
  get isCutShort(): bool {
    for (let i = 0; i < this.traced.length; i++)
      if (this.traced[i].isCutShort && this.traced[i].axis.isGridded) return true;
    return false;
  }

  /** Traces an axis through a mode. It gives null where an earlier profile stands: it met the mode, or ran out of work. */
  trace(axis: i32, through: Mode): Profile | null {
    const axes = this.target.axes;
    if (axis === this.stored.length) this.stored.push(new Profile(this.target, axes[axis], this.first));
    const profile = this.stored[axis];
    if (axis === this.traced.length) this.traced.push(profile);
    else if (profile.isCutShort || profile.passesThrough(through)) return null;
    profile.trace(through, this.tolerance / f64(axes.length));
    return profile;
  }
}
