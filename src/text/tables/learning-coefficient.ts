import type { LearningCoefficient } from "../../asymptotics/learning/coefficient.js";
import { figures, type Table } from "../table.js";

export function coefficientTable({ lambda, multiplicity, error, method }: LearningCoefficient): Table {
  return figures(
    ["λ", error > 0 ? { value: lambda, error, step: 1e-4 } : lambda],
    ["multiplicity", multiplicity],
    ["method", method],
  );
}
