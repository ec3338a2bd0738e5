import type { Expansion } from "../../asymptotics/expansion.js";
import { rounded } from "../digits.js";
import { figures, flattened, type Table } from "../table.js";

export function expansionTable({ value, terms, upperBounds, ...rest }: Expansion): Table {
  return figures(
    ...flattened({ expansion: value, terms, upperBounds }, (nats) => rounded(nats, 1e-6)),
    ...flattened(rest),
  );
}
