import type { RedundancyProfile } from "../../asymptotics/profile.js";
import { rounded, stepFor } from "../digits.js";
import { type Table, tableOf } from "../table.js";

export const label = (truth: object): string =>
  Object.entries(truth)
    .map(([name, value]) => `${name}=${value}`)
    .join(",");

export function profileTable({ points, minimax }: RedundancyProfile): Table {
  return tableOf(points, {
    "θ₀": ({ truth }) => label(truth),
    "D_n (nats)": (point) =>
      "failure" in point ? "failed" : { value: point.value, error: point.standardError + point.error, step: stepFor() },
    expansion: (point) => ("failure" in point ? null : rounded(point.expansion, 1e-6)),
    minimax: () => rounded(minimax, 1e-6),
  });
}
