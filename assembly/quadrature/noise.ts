import { Doubles } from "../arrays";
import { Mode } from "../optimize/mode";
import { Target } from "../optimize/target";

/**
 * The scatter of the log-density near a mode, from eighth differences over steps too small to show its shape. `z` is
 * scratch.
 */
export function measureNoise(target: Target, mode: Mode, z: Doubles): f64 {
  if (!mode.regular || !target.smooth) return 0;
  for (let i = 0; i < 16; i++) {
    for (let k = mode.first; k < mode.size; k++) {
      // A plateau in a log may be many powers of e wide, and its curvature says nothing of the shape so far away.
      const excess = target.logarithmic[k] ? max(1, mode.conditionalSd(k)) : 1;
      z[k] = (0.3 + 0.00037 * f64(i)) / excess;
    }
    mode.unwhiten(z);
    target.place(i, z);
  }
  target.evaluate(16);
  const values = target.values;
  const fall = abs(mode.logDensity - values[0]);
  for (let order = 1; order <= 8; order++) for (let i = 0; i < 16 - order; i++) values[i] -= values[i + 1];
  let squares: f64 = 0;
  for (let i = 0; i < 8; i++) squares += values[i] * values[i];
  // An eighth difference has 12,870 times the variance of its terms.
  const scatter = sqrt(squares / (8 * 12870));
  // Along a flat ridge the scale is a guess, and the steps may have landed far down a slope.
  return fall < 10 + 100 * scatter && isFinite(scatter) ? scatter : 0;
}
