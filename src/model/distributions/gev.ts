import { add, div, exp, expm1, log, log1p, max, mul, neg, sum } from "../graph/algebra.js";
import { is, isConstant, type Node, node } from "../graph/node.js";
import { REAL_LINE } from "../support.js";
import { exponentialDraw } from "./draws.js";
import { family, positive, real } from "./family.js";
import { logComplement, standardised } from "./forms.js";

/** A shape that is never 0. The quotients below then reach their limits with no case of their own. */
const shapeOf = (xi: Node): Node => add(xi, 1e-150);

/** log(1 + ξz)/ξ, which has Gumbel's law. `bound` may hold ξz within the support. */
const reduced = (z: Node, xi: Node, bound = (w: Node): Node => w): Node =>
  is(xi, 0) ? z : div(log1p(bound(mul(shapeOf(xi), z))), shapeOf(xi));

/** Whether the support ends so many scales out that the density has long underflowed, and counting from there would cost digits. */
const hasFarEnd = (xi: Node): boolean => isConstant(xi) && Math.abs(xi.value) < 1e-4;

/** The generalised extreme value law. */
export const gev = family({
  name: "gev",
  parameters: { mu: real, sigma: positive, xi: real },
  support: REAL_LINE,
  admits: (x, { mu, sigma, xi }) => (hasFarEnd(xi) ? node(1) : add(1, mul(xi, standardised(x, mu, sigma)))),
  logDensity(x, { mu, sigma, xi }) {
    const t = reduced(standardised(x, mu, sigma), xi);
    return neg(sum([mul(add(1, xi), t), exp(neg(t)), log(sigma)]));
  },
  draw: ({ mu, sigma, xi }) =>
    add(mu, mul(sigma, div(expm1(mul(neg(shapeOf(xi)), log(exponentialDraw()))), shapeOf(xi)))),
  logTails(x, { mu, sigma, xi }) {
    const below = neg(exp(neg(reduced(standardised(x, mu, sigma), xi, (w) => max(w, -1)))));
    return [below, logComplement(below)];
  },
});
