// Standard laws on the line: the log-density, the logs of the probabilities below and above, and a draw.
import { logNormalCdf } from "../applied/linear.js";
import { LOG_ROOT_TWO_PI } from "../special.js";

const { abs, atan2, exp, expm1, hypot, log, log1p, max, PI, sqrt, tan } = Math;

export const softplus = (z) => max(z, 0) + log1p(exp(-abs(z)));

const symmetric = (at, below, draw) => ({ at, below, above: (z) => below(-z), draw });

const mirrored = ({ at, below, above, draw }) => ({
  at: (z) => at(-z),
  below: (z) => above(-z),
  above: (z) => below(-z),
  draw: (random) => -draw(random),
});

/** The log of a standard exponential variable. */
const minimum = {
  at: (z) => z - exp(z),
  below: (z) => (z < -40 ? z : log(-expm1(-exp(z)))),
  above: (z) => -exp(z),
  draw: ({ exponential }) => log(exponential()),
};

function studentBelow(z) {
  const root = hypot(sqrt(2), z);
  return z < 0 ? -log(root) - log(root - z) : log(0.5 + z / (2 * root));
}

export const SHAPES = {
  normal: symmetric(
    (z) => -0.5 * z * z - LOG_ROOT_TWO_PI,
    logNormalCdf,
    ({ normal }) => normal(),
  ),
  logistic: symmetric(
    (z) => -z - 2 * softplus(-z),
    (z) => -softplus(-z),
    ({ uniform }) => log(1 / uniform() - 1),
  ),
  cauchy: symmetric(
    (z) => -log(PI * (1 + z * z)),
    (z) => log(atan2(1, -z) / PI),
    ({ uniform }) => tan(PI * uniform()),
  ),
  /** With two degrees of freedom. */
  student: symmetric(
    (z) => -1.5 * log(2 + z * z),
    studentBelow,
    ({ normal, exponential }) => normal() / sqrt(exponential()),
  ),
  minimum,
  maximum: mirrored(minimum),
  /** The log of a gamma variable of shape 2. */
  erlang: {
    at: (z) => 2 * z - exp(z),
    below: (z) => (z < -6 ? 2 * z - log(2) + log1p(exp(z) * (exp(z) / 4 - 2 / 3)) : log(-expm1(softplus(z) - exp(z)))),
    above: (z) => softplus(z) - exp(z),
    draw: ({ gamma }) => log(gamma(2)),
  },
};
