import type { Preset } from "./preset.js";

const PRODUCT = { model: "x ~ normal(a * b, 1)\na ~ normal(0, 1)\nb ~ normal(0, 1)", truth: "a=0, b=0" };

export const BEYOND: Preset[] = [
  {
    title: "Dₙ of a logistic regression",
    lesson:
      "With covariates, I and J are means over their law, and the expansion holds as before. Widen the law of x to normal(0, 3): each row then says more about the slope b, and less about a.",
    setup: {
      analysis: "redundancy",
      model: "y ~ bernoulli(inv_logit(a + b * x))\na ~ normal(0, 2.5)\nb ~ normal(0, 2.5)",
      truth: "a=-0.5, b=1",
      covariates: "x ~ normal(0, 1)",
      sizes: "30, 100..1e6",
      tolerance: "0.005",
    },
  },
  {
    title: "Dₙ of an autoregression",
    lesson:
      "These observations depend on one another, and the information in each is 1/(1 − phi²). Move phi towards 1: the constant grows, and the expansion takes longer to hold.",
    setup: {
      analysis: "redundancy",
      model: "y ~ normal(phi * lag(y), 1)\nphi ~ uniform(-1, 1)",
      truth: "phi=0.6",
      sizes: "10, 30, 100..1e6",
      tolerance: "0.005",
    },
  },
  {
    title: "A singular model",
    lesson:
      "Every θ with a = 0 or b = 0 gives the true law, so J is singular and there is no expansion. Dₙ grows like ½ log n − log log n, far below the log n that two parameters would cost. With the truth a=1, b=1 the log log n goes.",
    setup: { analysis: "redundancy", ...PRODUCT, sizes: "10..1e8", tolerance: "0.01" },
  },
  {
    title: "The learning coefficient",
    lesson:
      "Watanabe's λ takes the place of d/2, and is found without simulating Dₙ. BIC charges this singular model for two parameters, and so penalises it far too much.",
    setup: { analysis: "learning-coefficient", ...PRODUCT },
  },
  {
    title: "The least favourable prior",
    lesson:
      "The capacity is the least Dₙ that one code can keep to for every p. The prior that reaches it sits on a few points, with the most weight at the ends. As n grows they multiply, and approach Jeffreys' prior. Try n = 200.",
    setup: { analysis: "capacity", model: "x ~ bernoulli(p)\np ~ uniform(0, 1)", n: "30" },
  },
];
