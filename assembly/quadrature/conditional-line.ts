import { copy, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { exp, log } from "../math/scalar";
import { Mode } from "../optimize/mode";
import { Search } from "../optimize/search";
import { Target } from "../optimize/target";
import { AroundModes } from "./around-modes";
import { ModeRule } from "./convergence";
import { Method } from "./method";
import { stretchAt, stretched } from "./stretch";

const COARSEST: f64 = 1.4;
const FARTHEST: f64 = 60;
/** The first level goes on until a term is this small, so that no wide plateau is left out. */
const FAINTEST: f64 = 1e-12;
/** The share of the tolerance for the heaviest inner integral. A lighter one may be rougher, by the root of its weight. */
const INNER_SHARE: f64 = 0.4;
/** The relative error that Laplace's approximation is taken to have, where it stands in for a rule. */
const LAPLACE_ERROR: f64 = 1;

/**
 * The trapezoid rule along the first coordinate, at z = 3·sinh(t/3), with a rule around the conditional mode of the others
 * at each node (as in Rue, Martino and Chopin 2009). Given the scale of its levels a hierarchy is often nearly normal, and
 * this takes far fewer values than a lattice or a sample.
 */
export class ConditionalLine extends ModeRule {
  private coordinate: i32;
  private search: Search;
  private rules: AroundModes;
  private inner: Estimate = new Estimate();
  /** The last conditional mode on the way outward. */
  private last: Doubles;
  /** Over the nodes so far, in units of the first one's term. */
  private sum: f64 = 0;
  private errors: f64 = 0;
  private logUnit: f64 = NaN;
  /** On each side, the t beyond which no term matters. */
  private ends: Doubles = doubles(2);

  constructor(
    private target: Target,
    private mode: Mode,
    private tolerance: f64,
  ) {
    super();
    const search = new Search(target, doubles(mode.size), mode.first + 1);
    search.precision = 1e-3;
    copy(search.point, mode.point, mode.size);
    this.coordinate = mode.first;
    this.search = search;
    this.rules = new AroundModes(target, search.modes, mode.first + 1);
    this.last = doubles(mode.size);
    this.levels = 5;
  }

  /** Adds the node at t, and gives its term; or NaN where it has mass and no rule serves. */
  private addNode(t: f64): f64 {
    const search = this.search;
    const sd = this.mode.marginalSd(this.coordinate);
    search.point[this.coordinate] = this.mode.point[this.coordinate] + stretched(t) * sd;
    search.clear();
    search.optimiseFrom(this.last);
    if (search.modes.count === 0 || this.target.budget < 0) return NaN;
    const top = search.modes.at(0);
    copy(this.last, top.point, top.size);
    if (isNaN(this.logUnit)) this.logUnit = top.logMass;
    const stretch = stretchAt(t);
    let term = stretch * exp(top.logMass - this.logUnit);
    let error = LAPLACE_ERROR;
    const allowed = (INNER_SHARE * this.tolerance) / sqrt(min(term, 1));
    if (term > 0.01 * this.tolerance) {
      if (!this.integrateGiven(min(allowed, 0.1))) return NaN;
      term = stretch * exp(this.inner.logValue - this.logUnit);
      error = this.inner.error;
    }
    this.sum += term;
    this.errors += term * error;
    return term;
  }

  private integrateGiven(allowed: f64): bool {
    const rules = this.rules;
    const hasMany = this.mode.size - this.coordinate > 3;
    rules.unseen.levelsOff = false;
    if (hasMany && rules.integrate(Method.SphericalRadial, allowed, false, this.inner)) return true;
    return rules.integrate(Method.GaussHermite, allowed, false, this.inner);
  }

  /** Each level halves the spacing, and keeps the nodes of the last. */
  estimate(level: i32, _lastDifference: f64): f64 {
    const spacing = COARSEST / f64(1 << level);
    for (let side = 0; side < 2; side++) {
      copy(this.last, this.mode.point, this.mode.size);
      if (level === 0 && side === 0 && isNaN(this.addNode(0))) return NaN;
      for (let t = spacing; level === 0 || t < this.ends[side]; t += level === 0 ? spacing : 2 * spacing) {
        const term = t < FARTHEST ? this.addNode(side ? t : -t) : NaN;
        if (isNaN(term)) return NaN;
        if (level > 0) continue;
        if (term > 1e-3 * this.tolerance || t === spacing) this.ends[side] = t + spacing;
        if (term < FAINTEST) break;
      }
    }
    return this.logUnit + log(spacing * this.sum * this.mode.marginalSd(this.coordinate));
  }

  neighbour(): f64 {
    return NaN;
  }

  unseen(_largestDifference: f64): f64 {
    return this.errors / this.sum + 0.01 * this.tolerance;
  }
}
