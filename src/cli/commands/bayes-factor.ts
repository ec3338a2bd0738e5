import { bayesFactor } from "../../index.js";
import { parseNumber } from "../../text/numbers.js";
import { bayesFactorTable } from "../../text/tables/bayes-factor.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { tolerance } from "../input/numbers.js";
import { parameter } from "../input/tail.js";

export default command({
  name: "bayes-factor",
  summary:
    "the Bayes factor for a parameter lying in an interval, against its lying elsewhere; bayes-test is against a point",
  example: '--model "y ~ cauchy(mu, 3); mu ~ normal(0, 50)" --parameter mu --lower 24 data.csv',
  inputs: {
    model,
    parameter,
    lower: flag("--lower <value>", "the interval's lower end, if it has one", parseNumber),
    upper: flag("--upper <value>", "its upper end, if it has one", parseNumber),
    tolerance,
    data,
  },
  run: ({ model, data: { columns, counts }, ...options }) => bayesFactor(model, columns, { counts, ...options }),
  tabulate: bayesFactorTable,
});
