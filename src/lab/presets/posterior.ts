import { CAUCHY, CAUCHY_2, drawing, type Preset } from "./preset.js";

export const POSTERIOR: Preset[] = [
  {
    title: "A posterior and its normal limit",
    results: [32],
    lesson:
      "With 12 observations the posterior of the scale is still skewed. Raise their number, and both posteriors take the normal shape of FK (1.1). You can also use a CSV file with a column x.",
    setup: { analysis: "posterior", model: CAUCHY_2, ...drawing("cauchy(0, 1)", "12") },
  },
  {
    title: "How fast the posterior turns normal",
    results: [16, 32],
    lesson:
      "By Theorem 2.4 of CB, the log posterior density of √n(θ − θ₀) tends to that of a normal in mean absolute value. The table also has the mass within one standard deviation, which tends to 0.683, FK (1.1).",
    setup: {
      analysis: "posterior-normality",
      model: CAUCHY,
      truth: "mu=0",
      sizes: "100..1e6",
      t: "1",
      interval: "-1, 1",
      tolerance: "0.003",
    },
  },
  {
    title: "Tails fall exponentially",
    results: [11, 33, 36],
    lesson:
      "The posterior probability of being more than ε from the truth falls like exp(−nK), where K is the least divergence out there (FK, Theorem 2.1). For an r below K, a tail above exp(−nr) becomes rare (CB, Theorem 2.2).",
    setup: {
      analysis: "concentration",
      model: CAUCHY,
      truth: "mu=0",
      sizes: "10, 30, 100..1e6",
      parameter: "mu",
      epsilon: "0.5",
      r: "0.03",
    },
  },
  {
    title: "The tails of one sample",
    results: [37, 38],
    lesson:
      "Along one sample the log tail wanders about the slope −K. The table sets the exact tails beside the bare exponent, the first term of the series FK (2.22), and a refined normal approximation. Try another seed for the sample.",
    setup: {
      analysis: "posterior-tail",
      model: CAUCHY,
      parameter: "mu",
      epsilon: "1",
      ...drawing("cauchy(0, 1)", "1000"),
    },
  },
  {
    title: "The conditions: a normal mean",
    results: [10, 34, 35, 39],
    lesson:
      "In the example of FK, Section 3, the mean log ratio does not tend to K uniformly, so (1.5) fails. Divided by Q(θ) = θ it does, and it then stays between the envelopes. As an exponential family, the model also meets the conditions of CB.",
    setup: { analysis: "check-conditions", model: "x ~ normal(theta, 1)\ntheta ~ normal(0, 1)", truth: "theta=0" },
  },
  {
    title: "The uniformly consistent test",
    results: [30],
    lesson:
      "Consistency rests on a test whose errors fall exponentially for all distant laws at once (CB, Propositions 6.1 and 6.2). It rejects where the empirical law is far from the null. Its real errors lie well below the bound.",
    setup: {
      analysis: "uniform-test-errors",
      model: CAUCHY,
      null: "mu=0",
      alternatives: "mu=1; exponential(1)",
      n: "1000",
      tolerance: "0.005",
    },
  },
];
