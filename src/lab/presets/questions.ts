// The data here is made up.
import { type Preset, T_TEST } from "./preset.js";

const pasted = (...lines: string[]) => ({ source: "csv", csv: `${lines.join("\n")}\n` }) as const;

const DIFFERENCES = pasted("y", ..."1.4 0.3 -0.6 2.1 0.9 1.7 -0.2 0.8 2.6 -1.1 1.2 0.5 1.9 0.1 1.0 0.7".split(" "));

const TRIALS = pasted(
  "study,y,se",
  "Aarhus,-0.62,0.21",
  "Bergen,-0.18,0.12",
  "Cork,0.21,0.25",
  "Delft,-0.45,0.16",
  "Evora,-0.95,0.38",
  "Ghent,-0.07,0.1",
  "Kiel,-0.36,0.3",
  "Lund,-0.51,0.14",
);

const LIFETIMES = pasted(
  "months,died",
  ..."2,1 4,1 5,0 6,1 8,1 9,1 10,0 11,1 13,1 14,1 15,0 17,1 19,1 20,0 22,1 25,1 27,0 30,1 36,0 36,0".split(" "),
);

const regression = (name: string, mean: string, ...coefficients: string[]): string =>
  [
    `# ${name}`,
    `y ~ normal(${mean}, s)`,
    ...coefficients.map((each) => `${each} ~ normal(0, 2)`),
    "s ~ lognormal(0, 1)",
  ].join("\n");

export const QUESTIONS: Preset[] = [
  {
    title: "A t-test",
    lesson:
      "Are these 16 made-up differences centred on 0? The null fixes the effect size delta and leaves the scale s free. With this prior on s you may look after every row, and stop when the factor crosses the line. Paste your own column y.",
    setup: { analysis: "bayes-test", model: T_TEST, null: "delta=0", ...DIFFERENCES },
  },
  {
    title: "How much does the prior's scale matter?",
    lesson:
      "The Bayes factor of the t-test, at 25 scales r of the prior on the effect. It is greatest near the effect that was seen. A narrow prior is hard to tell from the null, and a very wide one loses to it in the end. Try r=1..1000.",
    setup: {
      analysis: "compare",
      model: T_TEST,
      rival: "y ~ normal(0, s)\ns ~ log_flat()",
      set: "r=0.05..20",
      ...DIFFERENCES,
    },
  },
  {
    title: "Which regression?",
    lesson:
      "Three models meet the same 60 rows, which are simulated from the line. The parabola fits them at least as well, but pays for a coefficient that it does not need. Simulate with c=0.3, or drop a CSV with the columns x and y.",
    setup: {
      analysis: "compare",
      model: regression("parabola", "a + b * x + c * x^2", "a", "b", "c"),
      rival: `${regression("line", "a + b * x", "a", "b")}\n\n${regression("constant", "a", "a")}`,
      source: "simulate",
      drawTruth: "a=1, b=0.5, c=0, s=1",
      drawCovariates: "x ~ normal(0, 1)",
      rows: "60",
    },
  },
  {
    title: "A meta-analysis",
    lesson:
      "Eight made-up trials each give an estimate y with its standard error. Each has a true effect of its own, about the common mean mu with the spread tau. The noisy trials, such as Evora and Cork, are drawn furthest towards mu.",
    setup: {
      analysis: "posterior",
      model:
        "y ~ normal(effect[study], se)\neffect[study] ~ normal(mu, tau)\nmu ~ normal(0, 1)\ntau ~ half_normal(0.5)",
      ...TRIALS,
    },
  },
  {
    title: "A survival curve",
    lesson:
      "Of 20 made-up patients, 7 were alive when last seen, so their times are censored. The share that is alive at month t is a derived quantity, and a range for t draws its posterior as a curve. Clear the range to see the parameters.",
    setup: {
      analysis: "posterior",
      model:
        "months ~ survival(weibull(k, s), died)\nk ~ lognormal(0, 0.5)\ns ~ lognormal(3, 1)\nalive = exp(-(t / s)^k)\nt = 12",
      set: "t=1..60",
      tolerance: "1e-4",
      ...LIFETIMES,
    },
  },
  {
    title: "Does a series remember?",
    lesson:
      "In this simulated series each value keeps a share phi of the one before, which lag(y) reads. The first row is conditioned on. Simulate with phi=0, and the posterior moves over 0.",
    setup: {
      analysis: "posterior",
      model: "y ~ normal(phi * lag(y), s)\nphi ~ uniform(-1, 1)\ns ~ lognormal(0, 1)",
      source: "simulate",
      drawTruth: "phi=0.6, s=1",
      rows: "100",
    },
  },
];
