// A polynomial that stands for an expensive log-density at the many nodes of a posterior's table.
import { addressOf, countOf, Doubles, doubles } from "../arrays";
import { exp, log } from "../math/scalar";
import { TERM_COST } from "../optimize/horner";
import { Modes } from "../optimize/mode";
import { PLACES, Polynomial } from "../optimize/polynomial";
import { Target } from "../optimize/target";
import { Draw, fillDraws } from "../random";

const CHECKS: i32 = 48;
const MOST_TERMS: f64 = 3000;
/** It must be this many times quicker than the density itself. */
const LEAST_GAIN: f64 = 2;
/** A density that is this many times the normal one anywhere may have mass beyond the polynomial's reach. */
const HEAVIEST: f64 = 300;

/** Chernoff's bound on the mass beyond |z|², with two more degrees of freedom so that it covers a variance too. */
function massBeyond(square: f64, dimension: i32): f64 {
  const mean = f64(dimension + 2);
  return square < mean ? 1 : exp(0.5 * (mean - square + mean * log(square / mean)));
}

/**
 * The polynomial of least degree that is right at random points out to where the mass ends, each weighted by the mass at
 * its distance and beyond. It is null where there is none, or where it would save nothing.
 */
export function checkedPolynomial(target: Target, modes: Modes, tolerance: f64): Polynomial | null {
  if (modes.count !== 1 || !modes.at(0).regular) return null;
  const size = target.dimension;
  const polynomial = new Polynomial(target, modes.at(0));
  const mostTerms = min(MOST_TERMS, target.costOfValue / (LEAST_GAIN * TERM_COST));
  if (polynomial.sizeAt(4) > mostTerms) return null;
  let reach = f64(size);
  while (massBeyond(reach, size) * HEAVIEST > 0.3 * tolerance) reach++;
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
    if (worst <= 0.3 * tolerance) {
      polynomial.reach = reach;
      return polynomial;
    }
    if (degree & 1) continue;
    if (!(worst < 0.3 * lastEven)) break;
    lastEven = worst;
  }
  return null;
}

/** Its degree, its reach and its coefficients; or nothing. */
export function describePolynomial(polynomial: Polynomial | null): f64[] {
  return polynomial === null ? [] : [f64(polynomial.degree), polynomial.reach].concat(polynomial.coefficients);
}

/** The same polynomial again, in a later job that has found the same mode. */
export function polynomialFrom(description: Doubles, target: Target, modes: Modes): Polynomial | null {
  if (countOf(description) === 0) return null;
  const polynomial = new Polynomial(target, modes.at(0));
  polynomial.reach = description[1];
  polynomial.restore(i32(description[0]), description.slice<Doubles>(2));
  return polynomial;
}
