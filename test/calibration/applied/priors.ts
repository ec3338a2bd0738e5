// Priors of positive parameters, as their text and the log-density of u = log of the parameter.
import { short } from "../random.js";
import { LOG_ROOT_TWO_PI, lgamma } from "../special.js";

const { exp, log, log1p, PI } = Math;

export const gammaPrior = (shape, rate) => ({
  text: `gamma(${shape}, ${rate})`,
  at: (u) => shape * (u + log(rate)) - rate * exp(u) - lgamma(shape),
});

export const lognormalPrior = (center, spread) => ({
  text: `lognormal(${center}, ${spread})`,
  at: (u) => -0.5 * ((u - center) / spread) ** 2 - log(spread) - LOG_ROOT_TWO_PI,
});

const halfCauchyPrior = (scale) => ({
  text: `half_cauchy(${scale})`,
  at: (u) => log(2 / (PI * scale)) + u - log1p((exp(u) / scale) ** 2),
});

const halfNormalPrior = (scale) => ({
  text: `half_normal(${scale})`,
  at: (u) => log(2 / scale) + u - 0.5 * (exp(u) / scale) ** 2 - LOG_ROOT_TWO_PI,
});

const uniformPrior = (most) => ({ text: `uniform(0, ${most})`, at: (u) => u - log(most), most: log(most) });

/** `vague` is the chance of a gamma prior of a tiny shape. */
export function positivePrior({ pick, spread, uniform }, typical, vague = 0.15) {
  if (uniform() < vague) {
    const shape = pick([0.1, 0.01, 0.001]);
    return gammaPrior(shape, short(shape / typical));
  }
  return pick([
    () => halfCauchyPrior(spread(0.5 * typical, 20 * typical)),
    () => lognormalPrior(short(log(typical) + 4 * uniform() - 2), pick([1, 2, 3])),
    () => halfNormalPrior(spread(typical, 30 * typical)),
    () => gammaPrior(pick([1, 2]), spread(0.1 / typical, 2 / typical)),
    () => uniformPrior(spread(5 * typical, 100 * typical)),
  ])();
}
