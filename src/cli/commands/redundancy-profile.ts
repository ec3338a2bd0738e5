import { redundancyProfile } from "../../index.js";
import { label, profileTable } from "../../text/tables/redundancy-profile.js";
import { parseTheta } from "../../text/theta.js";
import { command } from "../command.js";
import { requiredFlag } from "../input/input.js";
import { model } from "../input/model.js";
import { size } from "../input/numbers.js";
import { simulate } from "../simulation.js";

export default command({
  name: "redundancy-profile",
  summary: "D_n at each of several θ₀, beside the minimax value to which Jeffreys' prior levels it",
  example: '--model "x ~ bernoulli(p); p ~ beta(0.5, 0.5)" --truths "0.05; 0.2; 0.5" --n 1000',
  inputs: {
    model,
    truths: requiredFlag(
      "--truths <list>",
      "values of θ₀ with semicolons between, each as for --truth",
      (text, name, earlier) => Promise.all(text.split(";").map((each) => parseTheta(each, name, earlier))),
    ),
    n: size,
    simulate,
  },
  run: ({ model, simulate, ...options }) =>
    simulate((settings) => redundancyProfile(model, { ...options, ...settings })),
  tabulate: profileTable,
  failures: ({ points }) =>
    points.flatMap((point) => ("failure" in point ? [[label(point.truth), point.failure] as const] : [])),
});
