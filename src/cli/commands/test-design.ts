import { testDesign } from "../../index.js";
import { figures } from "../../text/table.js";
import { designFigures } from "../../text/tables/test-design.js";
import { command } from "../command.js";
import { model } from "../input/model.js";
import { size } from "../input/numbers.js";
import { hypothesis } from "../input/testing.js";
import { simulate } from "../simulation.js";

export default command({
  name: "test-design",
  summary: "the real errors of the Bayes test at one n, beside the theorem's limit and bounds",
  example: '--model "x ~ bernoulli(p); p ~ beta(1, 1)" --null p=0.3 --n 1000',
  inputs: { model, ...hypothesis, n: size, simulate },
  run: ({ model, simulate, ...options }) => simulate((settings) => testDesign(model, { ...options, ...settings })),
  tabulate: (design) => figures(...designFigures(design)),
});
