// Draws of the indexed parameters, given the others. Each level is then a small model of its own rows.
import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { flat } from "../../model/distributions/flat.js";
import type { Structure } from "../../model/structure.js";
import { Integral } from "../integral.js";
import { drawsFromSolutions } from "./draws.js";
import type { Fit } from "./fit.js";
import { rowsOfLevel } from "./level-rows.js";

/** Each level has this many random streams, after as many for the scalar parameters. */
const STREAMS = 1024;

/** The integral over one level's parameters. Its inputs are the scalar parameters. */
const levelIntegral = cached((structure: Structure) => {
  const given = structure.parameters.map((each) => ({ ...each, prior: flat.of({}) }));
  return new Integral({ ...structure, parameters: [...given, ...structure.indexed], indexed: [] }, (inputs) => ({
    held: new Map(given.map(({ leaf }, place) => [place, inputs.add(leaf.range)])),
    eliminates: ({ conjugacy }) => conjugacy !== "truncated",
  }));
});

/** For each indexed parameter, one draw at each level. */
export function levelDraws({ structure, data }: Fit, theta: readonly number[], seed: number): Float64Array[] {
  const { indexed } = structure;
  if (indexed.length === 0) return [];
  const [{ index }] = indexed;
  if (indexed.some((each) => each.index !== index))
    throw new AsymbayesError(
      "CONDITION",
      "The levels can only be drawn where all indexed parameters have the same index.",
    );
  const count = data.levels?.[index.value]?.length ?? 0;
  const drawn = indexed.map(() => new Float64Array(count));
  for (let code = 0; code < count; code++) {
    const rows = rowsOfLevel(data, index.value, code);
    const { solutions, logValue } = levelIntegral(structure).evaluate(rows, theta, {
      tolerance: 1e-3,
      subject: "a level's law",
    });
    const logShares = solutions.map((solution) => solution.logValue - logValue);
    const values = drawsFromSolutions(solutions, logShares, 1, seed, STREAMS * (1 + code));
    for (const [k, column] of drawn.entries()) column[code] = values[theta.length + k][0];
  }
  return drawn;
}
