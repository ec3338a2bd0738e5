// Quantiles, as roots of a tail. In normal scores the tail is nearly a line, so the secant method takes few integrals.
import { AsymbayesError } from "../../errors.js";
import { exp, log, log1p, logNormalCdf } from "../../kernel/math.js";
import { type Fit, logComplement } from "./fit.js";
import { past, type Side, tailOf } from "./marginal.js";
import { outlineOf } from "./outline.js";
import type { Atoms, Quantity } from "./quantity.js";

const MOST_STEPS = 200;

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

/** A value that has been tried, and by how many normal scores it lies above the quantile. */
interface Trial {
  readonly x: number;
  readonly excess: number;
}

/** The atom strictly between two values that is nearest to x. */
function atomNear({ listed, wholeNumbers }: Atoms, x: number, lower: number, upper: number): number | undefined {
  const whole = wholeNumbers ? [Math.round(x), Math.floor(lower) + 1, Math.ceil(upper) - 1] : [];
  const inside = [...listed, ...whole].filter((atom) => atom > lower && atom < upper);
  return inside.sort((a, b) => Math.abs(a - x) - Math.abs(b - x))[0];
}

/** A one-to-one map of a range onto the line, under which a few doublings reach any magnitude. */
function stretchOf({ range: [lower, upper], atoms }: Quantity, center: number, scale: number) {
  if (atoms || (lower === -Infinity && upper === Infinity)) {
    const asinh = (z: number): number => Math.sign(z) * log1p(Math.abs(z) * (1 + Math.abs(z) / (1 + Math.hypot(1, z))));
    const unit = 8 * scale;
    return { to: (x: number) => asinh((x - center) / unit), from: (t: number) => center + unit * Math.sinh(t) };
  }
  if (upper === Infinity) return { to: (x: number) => log(x - lower), from: (t: number) => lower + exp(t) };
  if (lower === -Infinity) return { to: (x: number) => -log(upper - x), from: (t: number) => upper - exp(-t) };
  const from = (t: number): number =>
    t < 0 ? lower + (upper - lower) / (1 + exp(-t)) : upper - (upper - lower) / (1 + exp(t));
  return { to: (x: number) => log(x - lower) - log(upper - x), from };
}

/** The least x with P(quantity ≤ x) ≥ p. */
export function quantileOf(fit: Fit, quantity: Quantity, p: number): number {
  const { name, atoms, range } = quantity;
  const { center, scale } = outlineOf(fit, quantity);
  const side: Side = p <= 0.5 ? -1 : 1;
  const logWanted = side < 0 ? log(p) : log1p(-p);
  const wanted = normalScore(logWanted);
  const subject = `the ${p} quantile of ${name}`;
  const attempt = (x: number): Trial => {
    const { logValue, error } = tailOf(fit, quantity, side > 0 ? past(quantity, x, 1) : x, side);
    if (Math.abs(logValue - logWanted) > error + (atoms?.only ? 0 : fit.tolerance)) {
      return { x, excess: side * (wanted - normalScore(logValue)) };
    }
    return { x: fit.vouchFor(x, error, subject), excess: 0 };
  };

  const { to, from } = stretchOf(quantity, center, scale);
  const hasRoom = (x: number): boolean => Number.isFinite(to(x));
  const beside = [center + scale, center - scale].find(hasRoom);
  const width = beside !== undefined && hasRoom(center) ? Math.abs(to(beside) - to(center)) : 1;
  let below: Trial = { x: past(quantity, range[0], -1), excess: -Infinity };
  let above: Trial = { x: past(quantity, range[1], 1), excess: Infinity };
  let last: Trial | undefined;
  let reach = width;
  let t = (hasRoom(center) ? to(center) : 0) - side * wanted * width;

  for (let step = 0; step < MOST_STEPS; step++) {
    const guess = Math.max(-Number.MAX_VALUE, Math.min(from(t), Number.MAX_VALUE));
    const atom = atoms && atomNear(atoms, guess, below.x, above.x);
    if (atom === undefined && atoms?.only) return above.x;
    // With no atom left between them, the quantile may be the upper one.
    const isAtom =
      atom === undefined && atoms && atomNear(atoms, above.x, below.x, past(quantity, above.x, 1)) === above.x;
    const x = atom ?? (isAtom ? past(quantity, above.x, -1) : guess);
    const isInside = x > below.x && x < above.x;
    if (!isInside && step > 0 && t === 0.5 * (to(below.x) + to(above.x))) return above.x;
    const trial = isInside ? attempt(x) : { x, excess: x <= below.x ? -Infinity : Infinity };
    if (isAtom && trial.excess <= 0) return above.x;
    if (trial.excess === 0 && atom === undefined) return x;
    if (isInside && trial.excess < 0) below = trial;
    else if (isInside) above = trial;

    const [low, high] = [to(below.x), to(above.x)].map((end, k) => (Number.isNaN(end) ? (k - 0.5) * Infinity : end));
    const slope = last ? (to(x) - to(last.x)) / (trial.excess - last.excess) : width;
    const isSlow = last !== undefined && !(Math.abs(trial.excess) < 0.5 * Math.abs(last.excess));
    const secant = to(x) - trial.excess * slope;
    last = trial;
    if (!isSlow && secant > low && secant < high) t = secant;
    else if (Number.isFinite(low) && Number.isFinite(high)) t = 0.5 * (low + high);
    else {
      reach *= 4;
      t = Number.isFinite(low) ? low + reach : Number.isFinite(high) ? high - reach : 0;
      if (reach > 1e4) return Number.isFinite(low) ? above.x : below.x;
    }
  }
  throw new AsymbayesError("CONVERGENCE", `The search for ${subject} did not settle. Raise the tolerance.`, {
    estimate: above.x,
    error: above.x - below.x,
  });
}
