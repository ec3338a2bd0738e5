import bayesFactor from "./bayes-factor.js";
import bayesFactorDesign from "./bayes-factor-design.js";
import bayesPortfolio from "./bayes-portfolio.js";
import bayesTest from "./bayes-test.js";
import capacity from "./capacity.js";
import checkConditions from "./check-conditions.js";
import checkpoint from "./checkpoint.js";
import codeLength from "./code-length.js";
import compare from "./compare.js";
import compress from "./compress.js";
import concentration from "./concentration.js";
import decompress from "./decompress.js";
import divergence from "./divergence.js";
import eventProbabilities from "./event-probabilities.js";
import evidence from "./evidence.js";
import expansion from "./expansion.js";
import expansionOnset from "./expansion-onset.js";
import growthOptimal from "./growth-optimal.js";
import laplaceBounds from "./laplace-bounds.js";
import learningCoefficient from "./learning-coefficient.js";
import logLikelihood from "./log-likelihood.js";
import logRatioLaw from "./log-ratio-law.js";
import minimaxRedundancy from "./minimax-redundancy.js";
import minimaxRegret from "./minimax-regret.js";
import mutualInformation from "./mutual-information.js";
import posterior from "./posterior.js";
import posteriorNormality from "./posterior-normality.js";
import posteriorTail from "./posterior-tail.js";
import predictiveLoss from "./predictive-loss.js";
import predictiveRisk from "./predictive-risk.js";
import redundancy from "./redundancy.js";
import redundancyProfile from "./redundancy-profile.js";
import sample from "./sample.js";
import sampleSize from "./sample-size.js";
import tailRate from "./tail-rate.js";
import testDesign from "./test-design.js";
import uniformTest from "./uniform-test.js";
import uniformTestErrors from "./uniform-test-errors.js";
import universalPortfolio from "./universal-portfolio.js";
import wbic from "./wbic.js";
import worker from "./worker.js";

/** Every command, under the question that it answers. `--help` keeps this order, so the common ones come first. */
export const COMMANDS = {
  "Which model does my data favour?": [compare, evidence, bayesTest, bayesFactor, logLikelihood],
  "What does the posterior say, and how fast does it close in?": [
    posterior,
    posteriorTail,
    tailRate,
    concentration,
    posteriorNormality,
    divergence,
  ],
  "What does it cost not to know θ?": [
    redundancy,
    expansion,
    expansionOnset,
    redundancyProfile,
    minimaxRedundancy,
    capacity,
    minimaxRegret,
    mutualInformation,
    predictiveRisk,
    predictiveLoss,
  ],
  "How large a study do I need?": [sampleSize, bayesFactorDesign, testDesign, sample],
  "Does the theorem hold, and what if it fails?": [checkConditions, learningCoefficient, wbic],
  "How well can I compress, or invest?": [
    compress,
    decompress,
    codeLength,
    growthOptimal,
    universalPortfolio,
    bayesPortfolio,
  ],
  "How do I run a long simulation?": [checkpoint, worker],
  "What do the steps of Clarke and Barron's proofs give?": [
    logRatioLaw,
    laplaceBounds,
    eventProbabilities,
    uniformTest,
    uniformTestErrors,
  ],
};
