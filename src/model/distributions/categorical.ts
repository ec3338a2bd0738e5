import { modelError } from "../notation/syntax.js";
import { readListed } from "./discrete.js";
import type { Family } from "./family.js";

/** With its probabilities written out. Under a Dirichlet prior it is built by ../simplex.ts. */
export const categorical: Family = {
  name: "categorical",
  parameters: ["p"],
  bind({ items: [p] }, { scope }) {
    if (p.kind === "name") throw modelError(p.place, `${p.name} needs a prior such as ${p.name} ~ dirichlet(3, 1).`);
    return readListed(p, scope);
  },
};
