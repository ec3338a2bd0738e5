import type { LaplaceBounds, SampleEvent } from "../../asymptotics/pathwise/laplace-bounds.js";
import { rounded } from "../digits.js";
import type { Cell, Table } from "../table.js";

const verdict = (holds: SampleEvent["holds"], probed: boolean): string =>
  holds === true ? (probed ? "yes, where probed" : "yes") : holds || "no";

const rowOf = (name: string, { figure, threshold, holds, probed }: SampleEvent): Cell[] => [
  `${name} ≤ ${threshold}`,
  rounded(figure, 1e-4),
  verdict(holds, probed),
];

export function laplaceBoundsTable({ logRatio, error, upper, lower, jensen, events, rho }: LaplaceBounds): Table {
  return {
    titles: ["quantity", "value", "holds"],
    rows: [
      ["upper bound (4.4)", rounded(upper.value, 1e-4), verdict(upper.applies, true)],
      ["log m/p", { value: logRatio, error, step: 1e-4 }, null],
      ["lower bound (4.5)", rounded(lower.value, 1e-4), verdict(lower.applies, true)],
      ["lower bound (5.1)", { value: jensen.lower, error: jensen.standardError + error, step: 1e-4 }, "yes"],
      rowOf("A: odds against N", events.A),
      rowOf("B: gap in information", events.B),
      rowOf("C: mean score", events.C),
      ["rho, as probed", rounded(rho, 1e-4), null],
    ],
  };
}
