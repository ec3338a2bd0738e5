import { eventProbabilities } from "../../index.js";
import { eventsTable } from "../../text/tables/event-probabilities.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { model } from "../input/model.js";
import { neighbourhood } from "../input/neighbourhood.js";
import { size } from "../input/numbers.js";
import { truth } from "../input/theta.js";
import { simulate } from "../simulation.js";

export default command({
  name: "event-probabilities",
  summary: "how often the events B and C of Clarke and Barron's Lemma 4.1 fail",
  example: '--model "x ~ bernoulli(p); p ~ beta(1, 1)" --truth p=0.3 --n 1000 --delta 0.1 --epsilon 0.5',
  inputs: { model, truth, covariates, n: size, ...neighbourhood, simulate },
  run: ({ model, simulate, ...options }) =>
    simulate((settings) => eventProbabilities(model, { ...options, ...settings })),
  tabulate: eventsTable,
});
