// What stands for an expensive log-density at the many nodes of a posterior's table, or at its draws.
import { addressOf, doubles } from "../arrays";
import { exp, log } from "../math/scalar";
import { TERM_COST } from "../optimize/horner";
import { Mode } from "../optimize/mode";
import { PLACES, Polynomial } from "../optimize/polynomial";
import { Surrogate, Target } from "../optimize/target";
import { Projection } from "../projection/projection";
import { Draw, fillDraws } from "../random";
import { Tape } from "../tape";
import { ContinuousIntegral } from "./continuous";

const CHECKS: i32 = 48;
const MOST_TERMS: f64 = 3000;
/** It must be this many times quicker than the density itself. */
const LEAST_GAIN: f64 = 2;
/** A density that is this many times the normal one anywhere may have mass beyond the polynomial's reach. */
const HEAVIEST: f64 = 300;
/**
 * A projection's residual of root mean square e moves at most e/2 of the mass. As it has no terms of low degree, it moves the
 * 95% interval's ends by under e/2 standard deviations too.
 */
const RESIDUAL_SHARE: f64 = 0.5;

/** Chernoff's bound on the mass beyond |z|², with two more degrees of freedom so that it covers a variance too. */
function massBeyond(square: f64, dimension: i32): f64 {
  const mean = f64(dimension + 2);
  return square < mean ? 1 : exp(0.5 * (mean - square + mean * log(square / mean)));
}

/**
 * The polynomial of least degree that is right at random points out to where the mass ends, each weighted by the mass at
 * its distance and beyond. It is null where there is none, or where it would save nothing.
 */
function checkedPolynomial(target: Target, mode: Mode, reach: f64, tolerance: f64): Polynomial | null {
  const size = target.dimension;
  const polynomial = new Polynomial(target, mode);
  const mostTerms = min(MOST_TERMS, target.costOfValue / (LEAST_GAIN * TERM_COST));
  if (polynomial.sizeAt(4) > mostTerms) return null;
  const points = new StaticArray<StaticArray<f64>>(CHECKS);
  const squares = doubles(CHECKS);
  for (let i = 0; i < CHECKS; i++) {
    const z = doubles(size);
    let length: f64 = 0;
    fillDraws(Draw.Normal, addressOf(z), size, 0, 0, 0, 0);
    for (let k = 0; k < size; k++) length += z[k] * z[k];
    squares[i] = (reach * f64((i + 8) * (i + 8))) / f64((CHECKS + 7) * (CHECKS + 7));
    for (let k = 0; k < size; k++) z[k] *= sqrt(squares[i] / length);
    polynomial.mode.unwhiten(z);
    points[i] = z;
    target.place(i, z);
  }
  target.evaluate(CHECKS);
  const ratios = doubles(CHECKS);
  for (let i = 0; i < CHECKS; i++) {
    ratios[i] = exp(target.values[i] - polynomial.mode.logDensity + 0.5 * squares[i]);
    if (!(ratios[i] < HEAVIEST)) return null;
  }
  let lastEven = Infinity;
  for (let degree = 4; degree < PLACES.length && polynomial.sizeAt(degree) <= mostTerms; degree++) {
    polynomial.raiseTo(degree);
    for (let i = 0; i < CHECKS; i++) target.place(i, points[i]);
    polynomial.evaluate(CHECKS);
    let worst: f64 = 0;
    for (let i = 0; i < CHECKS; i++) {
      const ratio = exp(target.values[i] - polynomial.mode.logDensity + 0.5 * squares[i]);
      worst = max(worst, abs(ratio - ratios[i]) * massBeyond(squares[i], size));
    }
    if (worst <= 0.3 * tolerance) return polynomial;
    if (degree & 1) continue;
    if (!(worst < 0.3 * lastEven)) break;
    lastEven = worst;
  }
  return null;
}

/**
 * A regression's projection whose error is `allowed`, or else a polynomial that meets the tolerance; null where neither holds
 * around the one mode that has been found.
 */
export function surrogateOf(integral: ContinuousIntegral, tolerance: f64, allowed: f64): Surrogate | null {
  const target = integral.target;
  const modes = integral.search.modes;
  if (modes.count !== 1 || !modes.at(0).regular) return null;
  let reach = f64(target.dimension);
  while (massBeyond(reach, target.dimension) * HEAVIEST > 0.3 * tolerance) reach++;
  const projection = integral.projection;
  let surrogate: Surrogate | null = projection;
  if (projection === null || !(projection.fit(modes.at(0), allowed, RESIDUAL_SHARE) <= allowed))
    surrogate = checkedPolynomial(target, modes.at(0), reach, tolerance);
  if (surrogate !== null) surrogate.reach = reach;
  return surrogate;
}

/** Its error comes first. */
export function describeSurrogate(surrogate: Surrogate | null): f64[] {
  return surrogate === null
    ? []
    : [surrogate.error, f64(surrogate instanceof Projection), surrogate.reach].concat(surrogate.describe());
}

/** The same one again, in a later job that has found the same mode. The description comes behind its length. */
export function surrogateFrom(description: Tape, integral: ContinuousIntegral): Surrogate | null {
  if (description.integer() === 0) return null;
  const mode = integral.search.modes.at(0);
  const error = description.double();
  const projection: Projection | null = description.flag() ? integral.projection : null;
  if (projection !== null) projection.centerOn(mode);
  const surrogate: Surrogate =
    projection !== null ? (projection as Surrogate) : (new Polynomial(integral.target, mode) as Surrogate);
  surrogate.error = error;
  surrogate.reach = description.double();
  surrogate.restore(description);
  return surrogate;
}
