import { type RedundancyProfile, redundancyProfile } from "../../index.js";
import { namesOf, profileTable, truthText } from "../../text/tables/redundancy-profile.js";
import { parseTruths } from "../../text/theta.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { requiredFlag } from "../input/input.js";
import { models } from "../input/model.js";
import { size } from "../input/numbers.js";
import { simulate } from "../simulation.js";

export default command({
  name: "redundancy-profile",
  summary: "D_n at each of several θ₀ under one prior or several, beside the minimax value",
  example: '--model "x ~ bernoulli(p); p ~ beta(0.5, 0.5)" --truths "0.05; 0.2; 0.5" --n 1000',
  inputs: {
    models,
    truths: requiredFlag(
      "--truths <list>",
      "values of θ₀ with semicolons between, each as for --truth; one value may be a range, as in p=0.02..0.98",
      (text, name, { models = [] }) => models.map((earlier) => parseTruths(text, name, earlier)),
    ),
    covariates,
    n: size,
    simulate,
  },
  run: ({ models, truths, simulate, ...options }) =>
    simulate(async (settings, onPoint) => {
      const profiles: RedundancyProfile[] = [];
      for (const [k, { model }] of models.entries()) {
        profiles.push(await redundancyProfile(model, { ...settings, ...options, truths: truths[k], onPoint }));
      }
      return profiles.length === 1 ? profiles[0] : profiles;
    }),
  tabulate: (result, { models }) => profileTable([result].flat(), namesOf(models)),
  failures: (result) =>
    [result]
      .flat()
      .flatMap(({ points }) => points)
      .flatMap((point) => ("failure" in point ? [[truthText(point.truth), point.failure] as const] : [])),
  plot: {
    subject: "D_n over θ₀ under each prior",
    draw(plots, result, { models }, size) {
      const names = namesOf(models);
      return plots.plotProfile(
        [result].flat().map((profile, k) => ({ ...profile, label: names[k] })),
        size,
      );
    },
  },
});
