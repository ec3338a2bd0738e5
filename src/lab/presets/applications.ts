import { COIN, COUNTS, drawing, type Preset } from "./preset.js";

export const APPLICATIONS: Preset[] = [
  {
    title: "The risk of prediction",
    results: [19, 20],
    lesson:
      "The risk of predicting the next observation is about d/2n, and the risks add up to Dₙ, CB (3.2). Beside it is the risk of plugging in one estimate of θ, (3.3). The two differ most at a small n.",
    setup: { analysis: "predictive-risk", model: COUNTS, truth: "rate=3.5", n: "64" },
  },
  {
    title: "Predicting one observation at a time",
    results: [18],
    lesson:
      "Each observation is predicted from those before it by the Bayes density, CB (3.1). The regret is the loss beyond that of the best θ in hindsight, and it grows only like (d/2) log n.",
    setup: {
      analysis: "predictive-loss",
      model: COUNTS,
      path: "1, 3, 10, 30, 100..1e5",
      ...drawing("poisson(3.5)", "1e5"),
    },
  },
  {
    title: "Universal coding",
    results: [21, 22],
    lesson:
      "A code that knows nothing of these four symbols' frequencies still reaches their entropy. Its whole excess is about (d/2) log₂ n bits, here with d = 3 (CB, Proposition 3.B).",
    setup: {
      analysis: "code-length",
      model: "x ~ categorical(p)\np ~ dirichlet(4, 0.5)",
      ...drawing("discrete([0, 1, 2, 3], [0.6, 0.25, 0.1, 0.05])", "1e5"),
    },
  },
  {
    title: "The power of the Bayes test",
    results: [24],
    lesson:
      "Averaged over the prior, the type II error of the best test falls like exp(−Dₙ): as a power of n, and not exponentially. Proposition 3.C of CB puts it between the bounds (3.5) and (3.6).",
    setup: { analysis: "test-design", model: COIN, null: "p=0.3", sizes: "10, 30, 100..1e6" },
  },
  {
    title: "Stein's lemma",
    results: [25],
    lesson:
      "A prior with one point is a simple alternative. Dₙ is then n times a divergence, and the type II error falls exponentially (CB, Section III-C).",
    setup: {
      analysis: "test-design",
      model: "x ~ poisson(rate)\nrate ~ discrete([3], [1])",
      null: "rate=2",
      sizes: "5, 10, 20, 40, 80, 160",
    },
  },
  {
    title: "A Bayes factor as data arrive",
    results: [24],
    lesson:
      "This coin is slightly biased. Under the null, the Bayes factor ever reaches 1/α with probability at most α, so you may stop as soon as it does. Draw from bernoulli(0.5) to see a fair coin.",
    setup: {
      analysis: "bayes-test",
      model: "x ~ bernoulli(p)\np ~ beta(20, 20)",
      null: "p=0.5",
      ...drawing("bernoulli(0.54)", "3000"),
    },
  },
  {
    title: "Learning to bet",
    results: [26, 27],
    lesson:
      "A bet at even odds wins 60% of the time. One gambler knows that, and the other learns it by Bayes' rule. On average the learner's log wealth trails by at most Dₙ, so both grow at the same rate in the end (CB, Proposition 3.D).",
    setup: {
      analysis: "bayes-portfolio",
      model: "w ~ bernoulli(p)\np ~ beta(1, 1)",
      truth: "p=0.6",
      payoff: "2 * w",
      ...drawing("bernoulli(0.6)", "1000"),
    },
  },
];
