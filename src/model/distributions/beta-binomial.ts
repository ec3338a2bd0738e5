import { add, div, sub } from "../graph/algebra.js";
import { wholeNumbers } from "../support.js";
import { beta } from "./beta.js";
import { binomialDraw } from "./draws.js";
import { family, positive, whole } from "./family.js";
import { logBetaTerm, logBinomialTerm } from "./forms.js";

export const betaBinomial = family({
  name: "beta_binomial",
  parameters: { trials: whole, a: positive, b: positive },
  support: ({ trials }) => wholeNumbers(trials),
  // Likelihood times prior over posterior, at the posterior mean. Nothing large cancels there, however large a and b are.
  logDensity(x, { trials, a, b }) {
    const failures = sub(trials, x);
    const [above, below] = [add(a, x), add(b, failures)];
    const [p, q] = [above, below].map((part) => div(part, add(add(a, b), trials)));
    return add(
      logBinomialTerm(x, failures, p, q, trials),
      sub(logBetaTerm(a, b, p, q), logBetaTerm(above, below, p, q)),
    );
  },
  draw: ({ trials, a, b }) => binomialDraw(trials, beta.of({ a, b }).draw()),
});
