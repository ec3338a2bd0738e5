import { capacity } from "../../index.js";
import { capacityTable } from "../../text/tables/capacity.js";
import { command } from "../command.js";
import { model } from "../input/model.js";
import { size, tolerance } from "../input/numbers.js";

export default command({
  name: "capacity",
  summary: "the least worst-case D_n at this n, and the least favourable prior",
  example: '--model "x ~ bernoulli(p); p ~ uniform(0, 1)" --n 10',
  inputs: { model, n: size, tolerance },
  run: ({ model, ...options }) => capacity(model, options),
  tabulate: capacityTable,
  plot: { subject: "the least favourable prior", draw: (plots, result, _, size) => plots.plotCapacity(result, size) },
});
