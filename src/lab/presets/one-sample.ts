import { CAUCHY, CAUCHY_2, drawing, type Preset } from "./preset.js";

export const ONE_SAMPLE: Preset[] = [
  {
    title: "The chi-square law of the log ratio",
    results: [5, 7, 8],
    lesson:
      "From sample to sample, log m/p varies like half a chi-square with d degrees of freedom, CB (1.7). The table has the remainder of (1.6), which tends to 0, and the Wilks term of (1.5), which tends to −d/2. Try n = 5.",
    setup: { analysis: "log-ratio-law", model: CAUCHY_2, truth: "mu=0, sigma=1", n: "1e4", tolerance: "0.005" },
  },
  {
    title: "The evidence, Laplace and BIC",
    results: [1, 6, 31],
    lesson:
      "The evidence m is the likelihood averaged over the prior, CB (1.2). Laplace's approximation closes in on it as the sample grows, as the lower panel shows, and Schwarz's BIC stays off by a constant. Narrow the prior about the truth to see the term that (6.4) bounds.",
    setup: { analysis: "evidence", model: CAUCHY_2, ...drawing("cauchy(0, 1)", "2000") },
  },
  {
    title: "Laplace's method, with bounds",
    results: [13, 28],
    lesson:
      "Where three events A, B and C hold, Lemma 4.1 of CB traps log m/p between (4.4) and (4.5). Jensen's bound (5.1) needs none of them. Make ε smaller: the upper bound tightens, but the events get harder to meet.",
    setup: {
      analysis: "laplace-bounds",
      model: CAUCHY,
      truth: "mu=0",
      delta: "0.1",
      epsilon: "0.3",
      ...drawing("cauchy(0, 1)", "5000"),
    },
  },
  {
    title: "How often the bounds' events fail",
    results: [29],
    lesson:
      "The proof needs the events B and C to fail with probability O(1/n), CB (4.16) and (4.17). Markov's bound gives that rate, and is far from tight.",
    setup: {
      analysis: "event-probabilities",
      model: CAUCHY,
      truth: "mu=0",
      n: "1000",
      delta: "0.1",
      epsilon: "0.3",
      tolerance: "0.005",
    },
  },
];
