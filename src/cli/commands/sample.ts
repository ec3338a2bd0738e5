import { sample } from "../../index.js";
import { command } from "../command.js";
import { argument, group } from "../input/input.js";
import { checkDistribution } from "../input/model.js";
import { seed, size } from "../input/numbers.js";

export default command({
  name: "sample",
  summary: "random draws from a distribution, one a line",
  example: '"gamma(2.5, 1)" --n 10 --seed 7',
  inputs: {
    distribution: group({ text: argument("<distribution>", "a distribution in the notation") }, ({ text = "" }) =>
      checkDistribution(text),
    ),
    n: size,
    seed,
  },
  run: ({ distribution, ...options }) => sample(distribution, options),
  tabulate: (draws) => draws,
});
