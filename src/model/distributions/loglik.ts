import { node } from "../graph/node.js";
import { substitution } from "../graph/substitute.js";
import { REAL_LINE } from "../support.js";
import { readShape } from "./density.js";
import type { Family } from "./family.js";
import { variableOn } from "./normalised.js";

/** A row's log-likelihood as it is given. */
export const loglik: Family = {
  name: "loglik",
  parameters: ["expression"],
  bind({ items }, context) {
    const y = variableOn(REAL_LINE);
    const { shape, ...rest } = readShape(items[0], y, context);
    return {
      ...rest,
      family: "loglik",
      args: [],
      measure: "",
      support: REAL_LINE,
      logDensity: (x) => substitution(new Map([[y, x]]))(shape),
      draw: () => node(NaN),
      lacksLaw: "loglik is no distribution of the data. Use density(…), or censor(A, lo, hi) for censored values",
    };
  },
};
