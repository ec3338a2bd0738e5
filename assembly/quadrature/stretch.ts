// The substitution z = R·sinh(t/R), which lets evenly spaced t reach far into the tails of a standardised z.
import { exp } from "../math/scalar";

/** R. Within about this many standard deviations of the mode the nodes are evenly spaced, and beyond it they thin out. */
export const EVEN_REACH: f64 = 3;

export function stretched(t: f64): f64 {
  const grow = exp(t / EVEN_REACH);
  return 0.5 * EVEN_REACH * (grow - 1 / grow);
}

/** dz/dt. */
export function stretchAt(t: f64): f64 {
  const grow = exp(t / EVEN_REACH);
  return 0.5 * (grow + 1 / grow);
}
