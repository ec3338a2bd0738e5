import { learningCoefficient } from "../../index.js";
import { parseNumber } from "../../text/numbers.js";
import { coefficientTable } from "../../text/tables/learning-coefficient.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { seed } from "../input/numbers.js";
import { truth } from "../input/theta.js";

export default command({
  name: "learning-coefficient",
  summary: "λ and m in D_n = λ log n − (m − 1) log log n + O(1), for singular and irregular models too",
  example: '--model "x ~ normal(a * b, 1); a ~ normal(0, 1); b ~ normal(0, 1)" --truth a=0,b=0',
  inputs: {
    model,
    truth,
    covariates,
    tolerance: flag("--tolerance <error>", "the error in λ to reach (default: it aims at 0.004)", parseNumber),
    seed,
  },
  run: ({ model, ...options }) => learningCoefficient(model, options),
  tabulate: coefficientTable,
});
