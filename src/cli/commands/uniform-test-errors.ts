import { uniformTestErrors } from "../../index.js";
import { uniformErrorsTable } from "../../text/tables/uniform-test-errors.js";
import { command } from "../command.js";
import { critical } from "../input/critical.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { size } from "../input/numbers.js";
import { parseTruth } from "../input/theta.js";
import { simulate } from "../simulation.js";

export default command({
  name: "uniform-test-errors",
  summary: "the simulated errors of uniform-test, beside Clarke and Barron's bound",
  example: '--model "x ~ normal(mu, 1); mu ~ normal(0, 1)" --null mu=0 --alternatives "mu=0.5; cauchy(1, 1)" --n 2000',
  inputs: {
    model,
    ...critical,
    alternatives: flag(
      "--alternatives <laws>",
      "parameter values or distributions, with semicolons between them",
      (text, name, earlier) => Promise.all(text.split(";").map((each) => parseTruth(each.trim(), name, earlier))),
    ),
    n: size,
    simulate,
  },
  run: ({ model, simulate, ...options }) =>
    simulate((settings) => uniformTestErrors(model, { ...options, ...settings })),
  tabulate: uniformErrorsTable,
});
