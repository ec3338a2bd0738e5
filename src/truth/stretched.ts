// A beta, gamma or inverse gamma law of small shape puts mass so near an end that its draws round onto it. Divergences
// and posteriors are the same on any scale of the observations, so they are found on the logit, the log or minus the log.
import { cached } from "../cached.js";
import { evaluate } from "../kernel/programs.js";
import { logGammaDraw } from "../model/distributions/draws.js";
import { logBetaTerm } from "../model/distributions/forms.js";
import type { Law } from "../model/distributions/law.js";
import { add, div, exp, log, log1p, logGamma, min, mul, neg, softplus, sub, sum } from "../model/graph/algebra.js";
import { column, type Node } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import { REAL_LINE } from "../model/support.js";
import { type Source, sourceOf } from "./source.js";

/** These forms are linear in their statistics, so no underflow of e^y can hurt them. */
function stretched({ family, args: [a, b], requirements }: Law): Law {
  const isBeta = family === "beta";
  const atMean = (): Node => logBetaTerm(a, b, div(a, add(a, b)), div(b, add(a, b)));
  const part = (shape: Node, other: Node, y: Node): Node => mul(shape, sub(log1p(div(other, shape)), softplus(y)));
  return {
    family: "density",
    args: [],
    support: REAL_LINE,
    requirements,
    logDensity: (y) =>
      sum(
        isBeta
          ? [atMean(), part(a, b, neg(y)), part(b, a, y)]
          : [mul(a, add(y, log(b))), neg(mul(b, exp(y))), neg(logGamma(a))],
      ),
    draw: () => sub(logGammaDraw(a), isBeta ? logGammaDraw(b) : log(b)),
  };
}

const stretchedSource = cached(({ structure, law }: Source, isMisspecified: boolean) => {
  const likelihoodAt = (theta: readonly Node[]): Law => stretched(structure.likelihoodAt(theta));
  const onLine = { ...structure, observed: column(0), likelihood: stretched(structure.likelihood), likelihoodAt };
  return sourceOf(onLine, isMisspecified ? stretched(law) : undefined);
});

/**
 * The source on a scale that doubles can hold, for the true parameters `values`, or none if the model is misspecified.
 */
export function unrounded(source: Source, values?: readonly number[]): Source {
  const { family, args } = source.law;
  if (family !== source.fitted.family || !["beta", "gamma", "inv_gamma"].includes(family)) return source;
  // Doubles come within 1e-16 of 1 and within 1e-308 of 0. The mass that lies nearer still is about that distance to
  // the power of the shape.
  const nearZero = mul(19, args[0]);
  const [reach] = evaluate(compile([family === "beta" ? min(nearZero, args[1]) : nearZero]), { inputs: values });
  return reach < 1 ? stretchedSource(source, !values) : source;
}
