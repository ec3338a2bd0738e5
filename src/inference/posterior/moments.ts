// Means and standard deviations. The integrator takes only positive integrands, so with z the quantity in
// standard units they come from the means of f(z) and f(−z), for a smooth positive f.

import type { Bounded } from "../../bounded.js";
import { cached } from "../../cached.js";
import { AsymbayesError, orNull } from "../../errors.js";
import { exp } from "../../kernel/math.js";
import { add, log1p, mul, softplus, square, sub } from "../../model/graph/algebra.js";
import { dependenceOn } from "../../model/graph/node.js";
import { Integral } from "../integral.js";
import type { Fit } from "./fit.js";
import { tailPowerOf } from "./heavy-tail.js";
import type { Moments } from "./nodes/figure.js";
import { onNodes } from "./nodes/figures.js";
import { type Outline, outlineOf } from "./outline.js";
import type { Quantity } from "./quantity.js";

/** The unit of z, in standard deviations. With a smaller unit, the factor f would make the integrand bimodal. */
const UNIT = 1.5;
/** The nodes serve where the density falls faster than this power of the distance, so that a fourth moment exists. */
const LIGHT_TAIL = 5.5;
/** Each round can shrink the unit a hundredfold and more. */
const MOST_ROUNDS = 12;

/** Of order 2, f is 1 + (z + 1)². Of order 1 it is 1 + log(1 + eᶻ), which needs no more than a mean. */
const factorIntegral = cached(
  ({ structure, value, range, isDerived }: Quantity, order: number, nearUpperEnd: boolean) =>
    new Integral(structure, (inputs) => {
      const [center, slope] = [inputs.add(), inputs.add()];
      return {
        // A gamma or a beta parameter may have no moments given the rest.
        eliminates: ({ conjugacy, place }) =>
          !dependenceOn(structure.parameters[place].leaf)(value) ||
          (!isDerived && (conjugacy === "normal" || conjugacy === "truncated")),
        terms: ({ inCoordinates }) => ({
          logFactor(momentsOf) {
            const [x, conditionalSd] = momentsOf(inCoordinates(value));
            // The distance from an upper end keeps digits that the value itself has lost.
            const z = mul(slope, nearUpperEnd ? sub(sub(range[1], center), sub(range[1], x)) : sub(x, center));
            return log1p(order === 2 ? add(square(add(1, z)), square(mul(slope, conditionalSd))) : softplus(z));
          },
        }),
      };
    }),
);

/** The sum and the difference of E f(z) and E f(−z), and the error of either. */
function meansOf(fit: Fit, quantity: Quantity, order: number, center: number, unit: number) {
  const subject = `the posterior ${order === 2 ? "variance" : "mean"} of ${quantity.name}`;
  const integral = factorIntegral(quantity, order, quantity.range[1] - center < 1e-3 * Math.abs(center));
  const [up, down] = [1, -1].map((sign) => {
    const { logValue, error } = fit.evaluate(integral, [center, sign / unit], subject);
    // Past this the factor overflows.
    if (error > 100) fit.checkError(error, `the posterior mean of ${quantity.name}`);
    return { value: exp(logValue), error: exp(logValue + error) - exp(logValue) };
  });
  return { sum: up.value + down.value, difference: up.value - down.value, error: up.error + down.error };
}

function momentsAround(fit: Fit, quantity: Quantity, { center, scale }: Outline): Moments {
  const unit = UNIT * scale;
  const { sum, difference, error } = meansOf(fit, quantity, 2, center, unit);
  const shift = difference / 4;
  const variance = sum / 2 - 2 - shift * shift;
  const slack = (error / 2) * (1 + Math.abs(shift) + error / 8);
  const sd = variance > slack ? Math.sqrt(variance) : 0;
  const sdError = sd > 0 ? sd - Math.sqrt(variance - slack) : Math.sqrt(2 * slack);
  return {
    mean: { value: center + unit * shift, error: (unit * error) / 4 + Number.EPSILON * Math.abs(center) },
    sd: { value: unit * sd, error: unit * sdError },
  };
}

/**
 * Where rounding has blurred the integrals, the normal approximation is the better figure, if it lies within their
 * error.
 */
function sharpened(found: Bounded, normal: number): Bounded {
  const difference = Math.abs(found.value - normal);
  return difference <= found.error ? { value: normal, error: found.error + difference } : found;
}

/** Repeats the integrals around what they find, until their center and unit fit the posterior. */
function settledMoments(fit: Fit, quantity: Quantity): Moments {
  const first = outlineOf(fit, quantity);
  let outline = first;
  let moments = momentsAround(fit, quantity, first);
  const isBlurred = fit.denominator.error > 2 * fit.tolerance && fit.evidence.solutions[0].globalMode.regular;
  if (isBlurred && !quantity.atoms) {
    const sharp = { mean: sharpened(moments.mean, first.center), sd: sharpened(moments.sd, first.scale) };
    if (sharp.sd !== moments.sd) return sharp;
  }
  for (let round = 1; round < MOST_ROUNDS; round++) {
    const { mean, sd } = moments;
    const shift = Math.abs(mean.value - outline.center);
    if (sd.value > 0.6 * outline.scale && sd.value < 4 * outline.scale && shift < 1.5 * outline.scale) return moments;
    // A center that may be right stays, as it may be the one value that has nearly all the probability.
    outline = { center: shift > mean.error ? mean.value : outline.center, scale: sd.value + sd.error };
    moments = momentsAround(fit, quantity, outline);
  }
  // A discrete quantity may have a variance of 0.
  const { value: estimate, error } = moments.sd;
  if (quantity.atoms || error < 100 * fit.tolerance * estimate) return moments;
  const message = `The moments of ${quantity.name} did not settle. Use its quantiles.`;
  throw new AsymbayesError("CONVERGENCE", message, { estimate, error });
}

/** The mean alone, for a posterior that has no variance. */
function meanAlone(fit: Fit, quantity: Quantity): Bounded {
  const { center, scale } = outlineOf(fit, quantity);
  const { difference, error } = meansOf(fit, quantity, 1, center, scale);
  return { value: center + scale * difference, error: scale * error + Number.EPSILON * Math.abs(center) };
}

/** The means and standard deviations of a fit, each computed once. They throw where there is none. */
export function momentsOf(fit: Fit): Record<keyof Moments, (quantity: Quantity) => Bounded> {
  const tailPower = cached((quantity: Quantity) => tailPowerOf(fit, quantity));
  const ifFinite = <T>(order: number, integrate: (fit: Fit, quantity: Quantity) => T, quantity: Quantity): T => {
    const found = tailPower(quantity) > order + 1 + 1e-4 && orNull(() => integrate(fit, quantity), "CONDITION");
    if (found) return found;
    const moment = order === 2 ? "standard deviation" : "mean";
    const message = `The posterior of ${quantity.name} has no ${moment}: ${quantity.isDerived ? "it has a pole, or " : ""}its tail is too heavy, or reaches past what doubles hold.`;
    throw new AsymbayesError("CONDITION", `${message} Use its quantiles, or a prior with a lighter tail.`);
  };
  const both = cached(
    (quantity: Quantity) =>
      (tailPower(quantity) > LIGHT_TAIL && onNodes(fit)(quantity).moments()) || ifFinite(2, settledMoments, quantity),
  );
  return {
    // A variance that is infinite or out of reach need not stand in the way of the mean.
    mean: cached(
      (of: Quantity) => orNull(() => both(of).mean, "CONDITION", "CONVERGENCE") ?? ifFinite(1, meanAlone, of),
    ),
    sd: (of) => both(of).sd,
  };
}
