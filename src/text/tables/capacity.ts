import type { Capacity } from "../../asymptotics/minimax/capacity.js";
import { rounded, stepFor } from "../digits.js";
import { figures, type Table } from "../table.js";

export function capacityTable(result: Capacity, { tolerance }: { readonly tolerance?: number }): Table {
  const { value, error, expansion, parameter, prior } = result;
  return figures(
    ["capacity (nats)", { value, error, step: stepFor(tolerance) }],
    ["expansion", rounded(expansion, 1e-6)],
    ...prior.points.map(
      (point, j) => [`P(${parameter} = ${Number(point.toPrecision(7))})`, rounded(prior.weights[j], 1e-6)] as const,
    ),
  );
}
