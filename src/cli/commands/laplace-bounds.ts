import type { SampleEvent } from "../../asymptotics/pathwise/laplace-bounds.js";
import { laplaceBounds } from "../../index.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { model } from "../input/model.js";
import { neighbourhood } from "../input/neighbourhood.js";
import { truth } from "../input/theta.js";
import { rounded } from "../output/digits.js";
import type { Cell } from "../output/table.js";

const verdict = (holds: SampleEvent["holds"], probed: boolean): string =>
  holds === true ? (probed ? "yes, where probed" : "yes") : holds || "no";

const rowOf = (name: string, { figure, threshold, holds, probed }: SampleEvent): Cell[] => [
  `${name} ≤ ${threshold}`,
  rounded(figure, 1e-4),
  verdict(holds, probed),
];

export default command({
  name: "laplace-bounds",
  summary: "the bounds of Clarke and Barron's Lemma 4.1 on log m/p for one sample, and whether their events hold",
  example: '--model "y ~ normal(mu, 3); mu ~ normal(25, 20)" --truth mu=25 --delta 1.5 --epsilon 0.3 data.csv',
  inputs: { model, truth, ...neighbourhood, data },
  run: ({ model, data: { columns, counts }, ...options }) => laplaceBounds(model, columns, { counts, ...options }),
  tabulate: ({ logRatio, error, upper, lower, jensen, events, rho }) => ({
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
  }),
});
