import type { Expansion } from "../../asymptotics/expansion.js";
import { rounded } from "../digits.js";
import { figures, flattened, type Table } from "../table.js";

/** Past this many values of θ, the matrices would bury the rest. */
const MOST_FOR_MATRICES = 33;

export function expansionTable(result: Expansion): Table {
  const { value, terms, upperBounds, theta } = result;
  // An error that the six decimals do not show is left out.
  const left = [
    ...(result.error < 1e-7 ? ["error"] : []),
    "value",
    "terms",
    "nextTerm",
    "upperBounds",
    ...(flattened(theta).length > MOST_FOR_MATRICES ? ["I", "J"] : []),
  ];
  const names = Object.keys(result).filter((name) => !left.includes(name)) as (keyof Expansion)[];
  const inNats = flattened({ expansion: value, terms, upperBounds }, (nats) => rounded(nats, 1e-6));
  const next = [
    "nextTerm",
    result.nextTerm === null ? null : rounded(result.nextTerm, 1e-4 * Math.abs(result.nextTerm) || 1e-6),
  ] as const;
  return { ...figures(), rows: [...inNats, next, ...names.flatMap((name) => flattened(result[name], Number, name))] };
}
