import { Doubles } from "../arrays";

/** For the terms of higher order in the spacing. */
const MARGIN: f64 = 1.2;

/**
 * The most that kinks between a rule's nodes can add to its sum of `terms`. By the Euler–Maclaurin formula, a kink between
 * nodes h apart, where the slope of log f changes by J, adds at most J·f·h²/12. The values show those changes. Their bounds
 * are added up in full, since on rounded or evenly spaced data the errors do not cancel, and two rules share them.
 */
export function kinkBound(positions: Doubles, logValues: Doubles, terms: Doubles, count: i32): f64 {
  let bound: f64 = 0;
  let before = (logValues[1] - logValues[0]) / (positions[1] - positions[0]);
  for (let i = 1; i + 1 < count; i++) {
    const slope = (logValues[i + 1] - logValues[i]) / (positions[i + 1] - positions[i]);
    const part = abs((before - slope) * (positions[i + 1] - positions[i - 1])) * terms[i];
    // The edge of the support is no kink.
    if (part < Infinity) bound += part;
    before = slope;
  }
  return (MARGIN * bound) / 24;
}
