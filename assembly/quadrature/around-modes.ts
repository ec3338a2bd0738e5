import { Estimate } from "../estimate";
import { exp, log, logAddExp } from "../math/scalar";
import { Mode, Modes } from "../optimize/mode";
import { Target } from "../optimize/target";
import { converge, Rigour } from "./convergence";
import { Edge } from "./edge";
import { Hermite } from "./hermite";
import { INTERPOLANT_DIMENSIONS, Interpolant } from "./interpolant";
import { LATTICE_DIMENSIONS, Lattice } from "./lattice";
import { Method } from "./method";
import { ModeNodes } from "./nodes";
import { SphericalRadial } from "./spherical-radial";
import { UnseenMass } from "./unseen";

/** Below this tolerance sampling is slow, and larger rules are worth a try. */
export const SAMPLING_REACH: f64 = 2e-4;
/** Where a spherical–radial rule needs more values than this, importance sampling is quicker. */
const SPHERICAL_NODES: f64 = 5e4;

/** The integral over the coordinates from `first` on, as a sum of rules for smooth peaks, one around each mode. */
export class AroundModes {
  readonly unseen: UnseenMass;
  /** Whether the modes are near known ones, as in a replicate. Their values are then too cheap to interpolate. */
  isTracked: bool = false;
  /** Whether the last spherical rules had an edge. */
  hasEdge: bool = false;
  private dimension: i32;
  private nodes: ModeNodes;
  private hermite: Hermite;
  private edge: Edge | null = null;
  private lattice: Lattice | null = null;
  /** Without an edge, and with one. */
  private spheres: StaticArray<SphericalRadial | null> = new StaticArray<SphericalRadial | null>(2);
  private part: Estimate = new Estimate();

  constructor(
    private target: Target,
    private modes: Modes,
    first: i32,
  ) {
    const nodes = new ModeNodes(target, modes);
    const unseen = new UnseenMass(target, nodes, modes);
    this.dimension = target.dimension - first;
    this.nodes = nodes;
    this.unseen = unseen;
    this.hermite = new Hermite(target, nodes, unseen);
  }

  /** Says whether the sum met the tolerance. A method that `isForced` is not given up for being slow. */
  integrate(method: Method, tolerance: f64, isForced: bool, result: Estimate): bool {
    const modes = this.modes;
    if (method === Method.Lattice && this.dimension > LATTICE_DIMENSIONS) return false;
    for (let i = 0; i < modes.count; i++) if (!modes.at(i).regular) return false;
    if (modes.hasNarrowWithinWide(-2 * log(tolerance))) return false;
    const rigour = isForced ? Rigour.Forced : this.target.isObserved ? Rigour.Reported : Rigour.Replicate;
    let logWhole = -Infinity;
    for (let i = 0; i < modes.count; i++) logWhole = logAddExp(logWhole, modes.at(i).logMass);
    // Laplace's masses only guide how the tolerance is shared out, so several modes need a margin.
    const each = modes.count > 1 ? (0.9 * tolerance) / f64(modes.count) : tolerance;
    result.set(-Infinity, 0);
    this.hasEdge = false;
    for (let i = 0; i < modes.count; i++) {
      const mode = modes.at(i);
      const allowed = min(0.3, each * exp(logWhole - mode.logMass));
      const isImage = i > 0 && this.isImageOfLast(mode);
      if (!isImage && !this.integrateAround(mode, method, allowed, tolerance, rigour)) return false;
      const integrated = this.nodes.mode;
      result.include(integrated.logDensity + integrated.logVolume + this.part.logValue, this.part.error);
    }
    return result.error <= tolerance;
  }

  /** Whether a mode is the last integrated one with its labels swapped, under a prior that does not tell them apart. */
  private isImageOfLast(mode: Mode): bool {
    const last = this.nodes.mode;
    const hasLabels = this.target.labelPermutations.length > 0 && !this.target.hasSupportIndicator;
    return hasLabels && abs(mode.logDensity - last.logDensity) < 1e-9 && abs(mode.logVolume - last.logVolume) < 1e-3;
  }

  private integrateAround(mode: Mode, method: Method, allowed: f64, tolerance: f64, rigour: Rigour): bool {
    let met: bool;
    this.nodes.mode = mode;
    if (method === Method.GaussHermite) met = this.byHermite(allowed, tolerance, rigour);
    else met = method === Method.Lattice ? this.byLattice(allowed, rigour) : this.bySpheres(allowed, rigour);
    this.nodes.edge = -1;
    return met;
  }

  private get isFirstMode(): bool {
    return this.nodes.mode === this.modes.at(0);
  }

  /** An edge's rule has no node in the many powers of ten near the end, where a nonlinear parameter may do anything. */
  private findEdge(): Edge | null {
    const mode = this.nodes.mode;
    let mayHaveOne = false;
    for (let k = mode.first; k < mode.size; k++) mayHaveOne = mayHaveOne || mode.mayBeEdge(k);
    if (!mayHaveOne || this.unseen.profiles.length > 0) return null;
    if (this.edge === null) this.edge = new Edge(this.nodes);
    return (this.edge as Edge).isFound() ? this.edge : null;
  }

  private byLattice(allowed: f64, rigour: Rigour): bool {
    if (this.lattice === null) this.lattice = new Lattice(this.target, this.nodes, this.unseen, this.dimension);
    const lattice = this.lattice as Lattice;
    this.unseen.measure(0);
    if (this.isFirstMode) this.unseen.tally(true);
    lattice.tolerance = allowed;
    return lattice.offRidge < allowed && converge(lattice, allowed, rigour, this.part);
  }

  private bySpheres(allowed: f64, rigour: Rigour): bool {
    const edge = this.findEdge();
    const spheres = this.spheres;
    const kind = i32(edge !== null);
    if (spheres[kind] === null)
      spheres[kind] = new SphericalRadial(this.target, this.nodes, this.unseen, this.dimension, edge);
    const rule = spheres[kind] as SphericalRadial;
    this.hasEdge = this.hasEdge || edge !== null;
    this.unseen.measure(edge ? edge.farthest : 0);
    if (this.isFirstMode) this.unseen.tally(false);
    rule.prepare(allowed, min(SPHERICAL_NODES, (0.2 * this.target.budget) / this.target.costOfValue));
    return this.unseen.beyond(3, Infinity) < allowed && converge(rule, allowed, rigour, this.part);
  }

  private byHermite(allowed: f64, tolerance: f64, rigour: Rigour): bool {
    const target = this.target;
    const hermite = this.hermite;
    const isAlone = this.modes.count === 1;
    hermite.prepare(
      isAlone ? this.findEdge() : null,
      allowed,
      rigour === Rigour.Forced ? 2e6 : this.mostNodes(tolerance),
    );
    if (this.isFirstMode) this.unseen.tally(false);
    hermite.givesUpEarly = rigour !== Rigour.Forced;
    if (hermite.givesUpEarly && hermite.isHopeless) return false;
    const interpolates =
      isAlone && this.dimension > 1 && this.dimension <= INTERPOLANT_DIMENSIONS && this.nodes.edge < 0;
    if (interpolates && target.isExpensive && !this.isTracked) {
      const interpolant = new Interpolant(target, hermite, this.unseen, this.nodes.mode, allowed);
      if (converge(interpolant, allowed, rigour, this.part)) return true;
    }
    return converge(hermite, allowed, rigour, this.part);
  }

  /** The size of Gauss–Hermite rule beyond which another method is quicker. */
  private mostNodes(tolerance: f64): f64 {
    const target = this.target;
    if (this.dimension <= LATTICE_DIMENSIONS || tolerance >= SAMPLING_REACH) return this.dimension === 1 ? 32 : 5000;
    return min(5e6, (0.3 * target.budget) / target.costOfValue);
  }
}
