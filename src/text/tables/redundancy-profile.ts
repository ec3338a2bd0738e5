import type { RedundancyProfile } from "../../asymptotics/profile.js";
import { rounded, stepFor } from "../digits.js";
import { type Table, tableOf } from "../table.js";
import { notesOnTarget } from "./redundancy.js";

export const truthText = (truth: object): string =>
  Object.entries(truth)
    .map(([name, value]) => `${name}=${value}`)
    .join(",");

/** A model's file, or the statements of its text that the others do not all share. */
export function namesOf(given: readonly { label: string }[]): string[] {
  const statements = given.map(({ label }) => label.split(/[;\n]/).map((statement) => statement.trim()));
  return statements.map(
    (own) =>
      own.filter((each) => !statements.every((other) => other.includes(each))).join("; ") ||
      own.slice(1).join("; ") ||
      own[0],
  );
}

function tableOfOne({ points, minimax, capacity }: RedundancyProfile): Table {
  return tableOf(points, {
    "θ₀": ({ truth }) => truthText(truth),
    "D_n (nats)": (point) =>
      "failure" in point ? "failed" : { value: point.value, error: point.standardError + point.error, step: stepFor() },
    expansion: (point) => ("failure" in point ? null : rounded(point.expansion, 1e-6)),
    minimax: () => rounded(minimax, 1e-6),
    capacity: () => rounded(capacity, 1e-4),
  });
}

/** Several profiles come one after another, with a column that names their models. */
export function profileTable(profiles: readonly RedundancyProfile[], names: readonly string[]): Table {
  const tables = profiles.map(tableOfOne);
  const notes = notesOnTarget(profiles.flatMap(({ points }) => points));
  if (names.length === 1) return { ...tables[0], ...notes };
  const rows = tables.flatMap(({ rows }, k) => rows.map((row) => [...row, names[k]]));
  return { titles: [...tables[0].titles, "model"], rows, ...notes };
}
