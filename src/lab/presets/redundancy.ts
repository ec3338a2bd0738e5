import { CAUCHY_2, JEFFREYS_COIN, NORMAL, type Preset } from "./preset.js";

export const REDUNDANCY: Preset[] = [
  {
    title: "The expansion of Dₙ",
    results: [1, 2, 4],
    lesson:
      "Dₙ is what it costs, in nats, to predict n observations without knowing θ. By CB (1.4) it grows only like (d/2) log n, with a constant set by the prior and the Fisher information. The lower panel shows the gap closing. Try a wider prior on mu.",
    setup: {
      analysis: "redundancy",
      model: CAUCHY_2,
      truth: "mu=0, sigma=1",
      sizes: "10, 30, 100..1e9",
      tolerance: "0.003",
    },
  },
  {
    title: "A coin, exactly",
    results: [4, 21],
    lesson:
      "For a coin Dₙ is a finite sum, so these points have no sampling error. It is also the redundancy of the Bayes code, CB (3.4). Move the truth towards 0, and the expansion needs a larger n to take hold.",
    setup: { analysis: "redundancy", model: JEFFREYS_COIN, truth: "p=0.3", sizes: "1, 2, 5, 10..1e6" },
  },
  {
    title: "A prior that excludes the truth",
    results: [3],
    lesson:
      "This prior allows no p below 0.5, and the truth is 0.3. Each observation then costs the divergence K to the nearest p allowed, so Dₙ grows like n itself, which on this log axis is a steepening curve (CB, Section I).",
    setup: {
      analysis: "redundancy",
      model: "x ~ bernoulli(p)\np ~ uniform(0.5, 1)",
      truth: "p=0.3",
      sizes: "10, 30, 100, 300, 1000, 3000",
    },
  },
  {
    title: "A prior with an atom at the truth",
    results: [3],
    lesson:
      "The prior puts probability ¼ on the true value itself. Dₙ then stays bounded, and tends to −log ¼ = 1.386 (CB, Section I).",
    setup: {
      analysis: "redundancy",
      model: "x ~ bernoulli(p)\np ~ discrete([0.3, 0.5, 0.7], [0.25, 0.5, 0.25])",
      truth: "p=0.3",
      sizes: "1, 3, 10, 30, 100, 300, 1000",
    },
  },
  {
    title: "A misspecified model",
    results: [12],
    lesson:
      "The data are logistic and the model is normal. By CB (2.9), Dₙ is n times the divergence K to the closest normal, plus an excess. The picture has the excess alone, which follows the expansion (2.4), in which I and J now differ.",
    setup: { analysis: "redundancy", model: NORMAL, truth: "logistic(1, 1)", sizes: "3, 10..1e6" },
  },
  {
    title: "The terms, I and J, and the upper bounds",
    results: [9, 13],
    lesson:
      "I is the covariance of the score, and J the curvature of the divergence. Unless the model is misspecified they are equal, CB (2.8). Set the truth to normal(0, 1) to part them. The upper bounds are those of Theorem 2.3.",
    setup: { analysis: "expansion", model: CAUCHY_2, truth: "mu=0, sigma=1", n: "1000" },
  },
  {
    title: "Two parameters with one law",
    results: [14],
    lesson:
      "Here t = 1 and t = −1 give the same data, so the posterior never settles on one. Half its mass lies near each, and Dₙ is log 2 below the plain formula (CB, Section II). See the term for θ with one law.",
    setup: { analysis: "expansion", model: "x ~ normal(t^2, 1)\nt ~ normal(0, 1)", truth: "t=1", n: "1000" },
  },
  {
    title: "The two-sided exponential",
    results: [15],
    lesson:
      "This log-likelihood has a kink at every observation and no curvature between them. The divergence is smooth all the same, with I = J = 1, and the expansion holds (CB, Section II).",
    setup: {
      analysis: "redundancy",
      model: "x ~ laplace(mu, 1)\nmu ~ normal(0, 3)",
      truth: "mu=0",
      sizes: "3, 10, 30, 100",
      tolerance: "0.01",
    },
  },
  {
    title: "Jeffreys' prior levels the cost",
    results: [17, 23],
    lesson:
      "Under Jeffreys' prior Dₙ is nearly the same for every true p, at the minimax value. That is (d/2) log n and a constant, which meets Rissanen's lower bound. The uniform prior gains in the middle, and pays for it at the ends. Try beta(5, 5).",
    setup: {
      analysis: "redundancy-profile",
      model: JEFFREYS_COIN,
      rival: "x ~ bernoulli(p); p ~ beta(1, 1)",
      truths: "p=0.02..0.98",
      n: "1000",
    },
  },
];
