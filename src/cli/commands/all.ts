// Every command. A new one needs its file and a line here.

export { default as bayesFactor } from "./bayes-factor.js";
export { default as bayesPortfolio } from "./bayes-portfolio.js";
export { default as codeLength } from "./code-length.js";
export { default as compare } from "./compare.js";
export { default as compress } from "./compress.js";
export { default as decompress } from "./decompress.js";
export { default as divergence } from "./divergence.js";
export { default as eventProbabilities } from "./event-probabilities.js";
export { default as evidence } from "./evidence.js";
export { default as expansion } from "./expansion.js";
export { default as expansionOnset } from "./expansion-onset.js";
export { default as growthOptimal } from "./growth-optimal.js";
export { default as laplaceBounds } from "./laplace-bounds.js";
export { default as logLikelihood } from "./log-likelihood.js";
export { default as logRatioLaw } from "./log-ratio-law.js";
export { default as minimaxRedundancy } from "./minimax-redundancy.js";
export { default as posterior } from "./posterior.js";
export { default as posteriorTail } from "./posterior-tail.js";
export { default as redundancy } from "./redundancy.js";
export { default as sample } from "./sample.js";
export { default as tailRate } from "./tail-rate.js";
export { default as universalPortfolio } from "./universal-portfolio.js";
