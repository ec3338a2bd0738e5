import type { Evidence } from "../../inference/evidence.js";
import { rounded, stepFor } from "../digits.js";
import { type Table, tableOf } from "../table.js";

export function evidenceTable(results: Evidence | Evidence[], { tolerance }: { tolerance?: number }): Table {
  return tableOf([results].flat(), {
    "log evidence": ({ logEvidence, error }) => ({ value: logEvidence, error, step: stepFor(tolerance) }),
    Laplace: ({ laplace }) => rounded(laplace, 1e-3),
    BIC: ({ bic }) => rounded(bic, 1e-3),
    method: ({ method }) => method,
  });
}
