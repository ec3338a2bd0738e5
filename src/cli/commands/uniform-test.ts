import { uniformTest } from "../../index.js";
import { figures, flattened } from "../../text/table.js";
import { command } from "../command.js";
import { critical } from "../input/critical.js";
import { data } from "../input/data.js";
import { model } from "../input/model.js";

export default command({
  name: "uniform-test",
  summary: "test a null by the distance of the data's empirical law from it",
  example: '--model "y ~ cauchy(mu, 3); mu ~ normal(0, 50)" --null mu=0 --epsilon 0.2 data.csv',
  inputs: { model, ...critical, data },
  run: ({ model, data: { columns, counts }, ...options }) => uniformTest(model, columns, { counts, ...options }),
  tabulate: ({ cuts: _, ...rest }) => figures(...flattened(rest)),
});
