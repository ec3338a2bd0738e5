import { orNull } from "../../errors.js";
import { exp, expm1, log, log1p, logNormalCdf } from "../../kernel/math.js";
import { type Fit, logComplement } from "./fit.js";
import { past, type Side, tailOf } from "./marginal.js";
import { ALLOWED, type Guess } from "./nodes/figure.js";
import { onNodes } from "./nodes/figures.js";
import { type Outline, outlineOf } from "./outline.js";
import type { Atoms, Quantity } from "./quantity.js";

/** On the stretched line, this is beyond all doubles. */
const FARTHEST = 1500;
/** Each round narrows a bracket by 10¹⁵. */
const MOST_ROUNDS = 20;
const MOST_CORRECTIONS = 3;

/** Φ⁻¹(eˣ), by Newton's method on the concave log Φ. */
function normalScore(logP: number): number {
  if (logP > -Math.LN2) return -normalScore(Math.min(logComplement(logP), -Math.LN2));
  let z = -Math.sqrt(-2 * logP);
  for (let step = 0; step < 7 && z > -1e3; step++) {
    const logCdf = logNormalCdf(z);
    z += (logP - logCdf) * exp(logCdf + 0.5 * z * z) * Math.sqrt(2 * Math.PI);
  }
  return z;
}

/** The atom strictly between two values that is nearest to x. */
function atomNear({ listed, wholeNumbers }: Atoms, x: number, lower: number, upper: number): number | undefined {
  const whole = wholeNumbers
    ? [Math.round(x), Math.floor(lower) + 1, Math.ceil(upper) - 1].filter(Number.isSafeInteger)
    : [];
  const inside = [...listed, ...whole].filter((atom) => atom > lower && atom < upper);
  return inside.sort((a, b) => Math.abs(a - x) - Math.abs(b - x))[0];
}

/** A one-to-one map of a range onto the line, under which a few doublings reach any magnitude. */
function stretchOf({ range: [lower, upper], atoms }: Quantity, center: number, scale: number) {
  if (atoms || (lower === -Infinity && upper === Infinity)) {
    const unit = 32 * scale;
    return {
      to: (x: number) => Math.sign(x - center) * log1p(Math.abs(x - center) / unit),
      from: (t: number) => center + Math.sign(t) * unit * expm1(Math.abs(t)),
    };
  }
  if (upper === Infinity) return { to: (x: number) => log(x - lower), from: (t: number) => lower + exp(t) };
  if (lower === -Infinity) return { to: (x: number) => -log(upper - x), from: (t: number) => upper - exp(-t) };
  const from = (t: number): number =>
    t < 0 ? lower + (upper - lower) / (1 + exp(-t)) : upper - (upper - lower) / (1 + exp(t));
  return { to: (x: number) => log(x - lower) - log(upper - x), from };
}

/** The root of a rising function lies above `below`, and at or below `above`. */
class Bracket {
  private readonly stretch: ReturnType<typeof stretchOf>;
  /** A standard deviation, and the first guess, on the stretched line. */
  private readonly sd: number;
  private readonly start: number;
  below: number;
  above: number;

  /** `excessAt` says by how many normal scores a value lies above the root, which is near the normal score `score`. */
  constructor(
    quantity: Quantity,
    { center, scale }: Outline,
    score: number,
    private readonly excessAt: (x: number) => number,
  ) {
    this.stretch = stretchOf(quantity, center, scale);
    const [middle, ...sides] = [center, center + scale, center - scale].map(this.stretch.to);
    this.sd =
      sides.map((side) => Math.abs(side - middle)).find((difference) => difference > 0 && difference < Infinity) ?? 1;
    this.start = (Number.isFinite(middle) ? middle : 0) + score * this.sd;
    this.below = past(quantity, quantity.range[0], -1);
    this.above = past(quantity, quantity.range[1], 1);
  }

  /** Moves one end to x, and gives the excess there. */
  attempt(x: number): number {
    if (!(x > this.below && x < this.above)) return x > this.below ? Infinity : -Infinity;
    const excess = this.excessAt(x);
    if (excess < 0) this.below = x;
    else this.above = x;
    return excess;
  }

  /** Closes in on the root. With `atoms` it tries only those, until none is left between the ends. */
  narrow(atoms?: Atoms): void {
    const { to, from } = this.stretch;
    let [low, high] = [Math.max(to(this.below), -FARTHEST), Math.min(to(this.above), FARTHEST)];
    let t = this.start > low && this.start < high ? this.start : 0.5 * (low + high);
    let last = { t: NaN, excess: Infinity };
    for (let reach = 4 * this.sd; ; reach *= 4) {
      const x = atoms ? atomNear(atoms, from(t), this.below, this.above) : from(t);
      if (x === undefined) return;
      if (atoms) t = to(x);
      const excess = this.attempt(x);
      [low, high] = excess < 0 ? [t, high] : [low, t];
      const middle = 0.5 * (low + high);
      if (!atoms && (excess === 0 || !(high - low > 4 * Number.EPSILON * (Math.abs(middle) + this.sd)))) return;

      const secant = t - excess * ((t - last.t) / (excess - last.excess) || this.sd);
      const converges = Math.abs(excess) < 0.5 * Math.abs(last.excess) && secant > low && secant < high;
      last = { t, excess };
      t = converges ? secant : Math.max(t - reach, Math.min(middle, t + reach));
    }
  }
}

/**
 * Newton's steps from what the nodes gave, with a tail integral for each. The density is small in a tail, but its
 * probability is smaller still, so a rough integral will do.
 */
function corrected(fit: Fit, quantity: Quantity, p: number, { value, density, sd }: Guess): number | undefined {
  const [side, tail]: [Side, number] = p <= 0.5 ? [-1, p] : [1, 1 - p];
  const ofNormalLaw = exp(-0.5 * normalScore(log(tail)) ** 2) / Math.sqrt(2 * Math.PI);
  const allowed = ALLOWED * fit.tolerance * Math.min(sd * density, ofNormalLaw);
  const rough = fit.within(Math.max(fit.tolerance, (0.6 * allowed) / tail - fit.tolerance));
  for (let step = 0, x = value; step < MOST_CORRECTIONS && Number.isFinite(x); step++) {
    const { logValue, error } = tailOf(rough, quantity, x, side);
    const excess = exp(logValue) - tail;
    x += (side * excess) / density;
    // The density is taken to be right to a third.
    if (error * tail + Math.abs(excess) / 3 <= allowed) return x;
  }
  return undefined;
}

/** The least x with P(quantity ≤ x) ≥ p. `guess` is what the nodes gave, if they have been asked. */
export function quantileOf(fit: Fit, quantity: Quantity, p: number, guess?: Guess): number {
  const read = guess ? undefined : onNodes(fit)(quantity).quantile(p);
  if (read?.isMet) return read.value;
  const { name, atoms } = quantity;
  const start = guess ?? read;
  const near =
    start && start.error < 0.5 * start.sd && !atoms
      ? orNull(() => corrected(fit, quantity, p, start), "CONVERGENCE")
      : null;
  if (typeof near === "number") return near;
  const side: Side = p <= 0.5 ? -1 : 1;
  const logWanted = side < 0 ? log(p) : log1p(-p);
  const wanted = normalScore(logWanted);
  let isMet = false;
  const excessAt = (x: number): number => {
    const { logValue, error } = tailOf(fit, quantity, side > 0 ? past(quantity, x, 1) : x, side);
    if (Math.abs(logValue - logWanted) > error + fit.tolerance) return side * (wanted - normalScore(logValue));
    fit.checkError(error, `the ${p} quantile of ${name}`);
    isMet = true;
    return 0;
  };
  const outline = outlineOf(fit, quantity);
  const bracket = new Bracket(quantity, outline, -side * wanted, excessAt);
  if (atoms) {
    bracket.narrow(atoms);
    const atom = bracket.above;
    const isAtom = atoms.listed.includes(atom) || (atoms.wholeNumbers && Number.isInteger(atom));
    if (atoms.only || (isAtom && bracket.attempt(past(quantity, atom, -1)) <= 0)) return atom;
  }
  bracket.narrow();
  // An outline that is far too wide, as that of a ratio may be, leaves the bracket coarse. It is then its own outline.
  let last = bracket;
  for (let round = 0; round < MOST_ROUNDS && !isMet && Number.isFinite(last.above - last.below); round++) {
    const { below, above } = last;
    if (above - below < 1e-12 * Math.abs(above)) break;
    last = new Bracket(quantity, { center: 0.5 * (below + above), scale: above - below }, 0, excessAt);
    [last.below, last.above] = [below, above];
    last.narrow();
  }
  return last.above;
}
