import { type Preset, T_TEST } from "./preset.js";

const STUDY = { model: T_TEST, null: "delta=0", design: "delta=0.35", threshold: "6" };

export const PLANNING: Preset[] = [
  {
    title: "How many observations?",
    lesson:
      "If the effect is 0.35 standard deviations, this is the n at which a t-test has an 80% chance of a Bayes factor of 6. Halve the effect, and the study needs over four times as many.",
    setup: { analysis: "sample-size", ...STUDY, power: "0.8" },
  },
  {
    title: "Evidence for a true null",
    lesson:
      "Here there is no effect. Misleading evidence for one is rare at every n, but evidence for the null comes slowly, since its factor grows only like √n.",
    setup: { analysis: "bayes-factor-design", ...STUDY, design: "delta=0", sizes: "10, 30, 100, 300, 1000, 3000, 1e4" },
  },
  {
    title: "Stopping when the evidence is in",
    lesson:
      "The same t-test looks after each row from the 10th, and stops at a factor of 6 either way. On average it needs half the rows of the fixed study with 80% power, at the price of some early stops for the null.",
    setup: { analysis: "bayes-factor-design", ...STUDY, sizes: "200", from: "10", tolerance: "0.003" },
  },
];
