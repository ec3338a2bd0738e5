import type { Condition, Conditions } from "../../consistency/conditions/check.js";
import { flattened, type Table } from "../table.js";

function listed(values: unknown): string {
  const entries = flattened(values).map(([name, value]) => `${name} = ${Number(Number(value).toPrecision(6))}`);
  return entries.join(", ");
}

/** A row for the verdict, and one below it for each thing that is said of it. */
function rowsOf(paper: string, conditions: Readonly<Record<string, Condition>>): string[][] {
  return Object.entries(conditions).flatMap(([name, { holds, statement, reason, figures, witness, follows }]) => {
    const shown = witness?.thetas?.map(listed).join(" and ") ?? listed(witness ?? {});
    const notes = Object.entries({ why: reason, figures: listed(figures), witness: shown, follows });
    return [
      [`${paper} ${name.replace("condition", "")}`, holds === "unknown" ? holds : holds ? "holds" : "fails", statement],
      ...notes.flatMap(([label, text]) => (text ? [["", "", `  ${label}: ${text}`]] : [])),
    ];
  });
}

export function conditionsTable({ clarkeBarron, fuKass, envelopes, theorems }: Conditions): Table {
  return {
    titles: ["condition", "verdict", "detail"],
    rows: [
      ...rowsOf("CB", clarkeBarron),
      ...rowsOf("FK", fuKass),
      ...envelopes.map((envelope) => ["envelopes", "", listed(envelope)]),
      ...theorems.map((theorem) => ["theorem", "applies", theorem]),
    ],
  };
}
