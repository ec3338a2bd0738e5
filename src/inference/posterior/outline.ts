import type { Mode } from "../../kernel/integral.js";
import { exp, hypot, logSumExp } from "../../kernel/math.js";
import { evaluate } from "../../kernel/programs.js";
import { deviationsProgram } from "../../model/target/problem.js";
import { axisOf, modesOf, parametersAt, rowsForClosedForms } from "../coordinates.js";
import type { Solution } from "../solution.js";
import type { Fit } from "./fit.js";
import type { Quantity } from "./quantity.js";

/** A rough location and scale of a quantity's posterior. */
export interface Outline {
  readonly center: number;
  readonly scale: number;
}

function outlineAt(quantity: Quantity, solution: Solution, mode: Mode): Outline {
  const { transforms, eliminated } = solution.problem.joint;
  const valueAt = (point: Float64Array): number => quantity.at(parametersAt(solution, point));
  const sds = transforms.map(({ limits }, axis) => {
    if (limits) return 0;
    const step = axisOf(mode, axis);
    // A long step in a logarithmic coordinate would overshoot by many powers of ten.
    const share = 1 / Math.max(1, ...step.map((length, k) => (transforms[k].bounded ? Math.abs(length) : 0)));
    const [below, above] = [-share, share].map((part) => valueAt(mode.point.map((value, k) => value + part * step[k])));
    return (above - below) / (2 * share);
  });
  const run = { inputs: solution.inputs, points: rowsForClosedForms(solution), thetas: mode.point };
  const theta = parametersAt(solution, mode.point);
  const center = quantity.at(theta);
  // The mode may lie on the pole of a ratio.
  if (!Number.isFinite(center)) return { center: 0, scale: 1 };
  const deviations = eliminated.length > 0 ? evaluate(deviationsProgram(solution.problem), run) : [];
  const within = quantity.isDerived
    ? Array.from(deviations, (sd, place) => (sd > 0 ? quantity.at(theta.with(place, theta[place] + sd)) - center : 0))
    : [deviations[quantity.place] ?? 0];
  return { center, scale: hypot(...within, ...sds) };
}

/** The mean and standard deviation of the mixture of the normal approximations at the modes. It takes no integral. */
export function outlineOf(fit: Fit, quantity: Quantity): Outline {
  const parts = fit.evidence.solutions.flatMap((solution) => {
    const modes = modesOf(solution);
    const logShare = fit.shareOf([solution]).logValue;
    if (modes.length === 1) return { weight: exp(logShare), ...outlineAt(quantity, solution, modes[0]) };
    const logMass = logSumExp(modes.map((mode) => mode.logMass));
    return modes.map((mode) => ({
      weight: exp(logShare + (mode.logMass - logMass)),
      ...outlineAt(quantity, solution, mode),
    }));
  });
  const origin = parts[0].center;
  const center = parts.reduce((sum, part) => sum + part.weight * (part.center - origin), origin);
  const scale = hypot(...parts.map((part) => Math.sqrt(part.weight) * hypot(part.scale, part.center - center)));
  const fallback = quantity.atoms ? 1 : Number.EPSILON * Math.abs(center) || 1;
  return { center, scale: scale > 0 && scale < Infinity ? scale : fallback };
}
