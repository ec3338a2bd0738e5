// The library's calls that may simulate.
export { predictiveRisk } from "../applications/estimation/predictive-risk.js";
export { bayesPortfolio } from "../applications/portfolio/bayes.js";
export { sampleSize } from "../applications/sample-size.js";
export { testDesign } from "../applications/testing/design.js";
export { bayesFactorDesign } from "../applications/testing/planning/factor-design.js";
export { mutualInformation } from "../asymptotics/mutual-information.js";
export { expansionOnset } from "../asymptotics/onset.js";
export { eventProbabilities } from "../asymptotics/pathwise/event-probabilities.js";
export { logRatioLaw } from "../asymptotics/pathwise/log-ratio-law.js";
export { redundancyProfile } from "../asymptotics/profile.js";
export { redundancy, redundancyCurve } from "../asymptotics/redundancy.js";
export { concentration } from "../consistency/concentration.js";
export { posteriorNormality } from "../consistency/normality.js";
export { uniformTestErrors } from "../consistency/uniform-test.js";
