import { type Condition, checkConditions } from "../../index.js";
import { command } from "../command.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { parseNumber, parseNumbers } from "../input/numbers.js";
import { truth } from "../input/theta.js";
import { flattened } from "../output/table.js";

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

export default command({
  name: "check-conditions",
  summary: "which conditions of Clarke and Barron (CB) and of Fu and Kass (FK) hold, and what follows",
  example: '--model "x ~ normal(theta, 1); theta ~ normal(0, 1)" --truth theta=0',
  inputs: {
    model,
    truth,
    delta: flag("--delta <size>", "the δ of the envelopes K ± δ|Q| (default: 0.1)", parseNumber),
    at: flag("--at <values>", "where to give the envelopes, such as -1,0.5,2", parseNumbers),
  },
  run: ({ model, ...options }) => checkConditions(model, options),
  tabulate: ({ clarkeBarron, fuKass, envelopes, theorems }) => ({
    titles: ["condition", "verdict", "detail"],
    rows: [
      ...rowsOf("CB", clarkeBarron),
      ...rowsOf("FK", fuKass),
      ...envelopes.map((envelope) => ["envelopes", "", listed(envelope)]),
      ...theorems.map((theorem) => ["theorem", "applies", theorem]),
    ],
  }),
});
