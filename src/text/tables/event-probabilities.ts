import type { EventProbabilities } from "../../asymptotics/pathwise/event-probabilities.js";
import { rounded } from "../digits.js";
import { figures, type Table } from "../table.js";

export function eventsTable({ B, C, replicates }: EventProbabilities): Table {
  return figures(
    [`P(B fails at one of ${B.probes} probes)`, { value: B.value, error: B.standardError }],
    ["P(C fails)", { value: C.value, error: C.standardError }],
    ["Markov's bound on it", rounded(C.bound, 1e-6)],
    ["replicates", replicates],
  );
}
