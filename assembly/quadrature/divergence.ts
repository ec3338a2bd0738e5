import { Doubles } from "../arrays";
import { Integrand } from "./integrand";
import { Panel } from "./panel";

/**
 * Whether the mass is level or rising on the way to where a panel loses it, which shows that it is infinite. That must
 * be near an end of the range: in the log of the distance from there, or of a position that has grown huge. `positions`
 * is scratch.
 */
export function divergesAt(integrand: Integrand, panel: Panel, positions: Doubles): bool {
  const lossPosition = panel.lossPosition;
  if (!integrand.isLogarithmic && !(abs(lossPosition) > 1e12)) return false;
  const back = max(6, 0.1 * abs(lossPosition));
  for (let i = 0; i < 3; i++) {
    positions[i] = integrand.isLogarithmic
      ? lossPosition - panel.outward * back * 0.5 * f64(1 << i)
      : nearest(lossPosition / f64(1 << (4 << i)));
  }
  integrand.evaluate(positions, 3, -Infinity);
  const logs = integrand.logValues;
  const slack = min(integrand.errors[1] + integrand.errors[2], 0.01);
  const rise = logs[1] - logs[2] + (integrand.isLogarithmic ? 0 : 8 * Math.LN2);
  // Only a power law goes on as it has begun. Anything else may be the flank of a pole, whose mass can be finite.
  const bend = logs[0] - logs[1] - 0.5 * (logs[1] - logs[2]);
  return rise > -1e-4 - slack && rise < Infinity && (abs(lossPosition) > 100 || abs(bend) < 0.1);
}
