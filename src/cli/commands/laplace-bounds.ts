import { laplaceBounds } from "../../index.js";
import { laplaceBoundsTable } from "../../text/tables/laplace-bounds.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { data } from "../input/data.js";
import { model } from "../input/model.js";
import { neighbourhood } from "../input/neighbourhood.js";
import { truth } from "../input/theta.js";

export default command({
  name: "laplace-bounds",
  summary: "the bounds of Clarke and Barron's Lemma 4.1 on log m/p for one sample, and whether their events hold",
  example: '--model "y ~ normal(mu, 3); mu ~ normal(25, 20)" --truth mu=25 --delta 1.5 --epsilon 0.3 data.csv',
  inputs: { model, truth, covariates, ...neighbourhood, data },
  run: ({ model, data: { columns, counts }, ...options }) => laplaceBounds(model, columns, { counts, ...options }),
  tabulate: laplaceBoundsTable,
});
