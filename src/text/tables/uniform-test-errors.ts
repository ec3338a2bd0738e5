import type { UniformTestErrors } from "../../consistency/uniform-test.js";
import { type Table, tableOf } from "../table.js";

export function uniformErrorsTable({ typeI, typeII, epsilon }: UniformTestErrors): Table {
  return tableOf(
    [{ law: "null", distance: 0, ...typeI }, ...typeII.map((each, i) => ({ law: `alternative ${i + 1}`, ...each }))],
    {
      law: ({ law }) => law,
      distance: ({ distance }) => distance,
      epsilon: () => epsilon,
      "wrong decisions": ({ value, standardError }) => ({ value, error: standardError }),
      bound: ({ bound }) => bound,
      replicates: ({ replicates }) => replicates,
    },
  );
}
