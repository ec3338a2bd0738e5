/**
 * Models, and every analysis of them.
 *
 * @module asymbayes
 */

export type { CodeLength } from "./applications/coding/byte-length.js";
export { codeLength } from "./applications/coding/code-length.js";
export { compress, type DecompressOptions, decompress } from "./applications/coding/compress.js";
export type { CodingOptions } from "./applications/coding/input.js";
export type { ModelCodeLength, ModelCodingOptions } from "./applications/coding/model-length.js";
export {
  type PredictiveLoss,
  type PredictiveLossOptions,
  predictiveLoss,
} from "./applications/estimation/predictive-loss.js";
export type { PredictiveRisk, PredictiveRiskOptions } from "./applications/estimation/predictive-risk.js";
export {
  type GrowthOptimal,
  type GrowthOptimalOptions,
  growthOptimal,
  type Optimum,
} from "./applications/portfolio/growth-optimal.js";
export type * from "./applications/portfolio/results.js";
export type { PricesOption, Returns } from "./applications/portfolio/returns.js";
export {
  type UniversalPortfolio,
  type UniversalPortfolioOptions,
  universalPortfolio,
} from "./applications/portfolio/universal.js";
export { type BayesTest, type BayesTestOptions, bayesTest } from "./applications/testing/bayes-test.js";
export type { TestDesign, TestDesignOptions } from "./applications/testing/design.js";
export type { DesignOption } from "./applications/testing/planning/design-law.js";
export type { BayesFactorDesign, BayesFactorDesignOptions } from "./applications/testing/planning/factor-design.js";
export type { SizeForDesign, SizeOptions } from "./applications/testing/planning/size.js";
export type { PowerOptions, SizeForPower } from "./applications/testing/power.js";
export { type Expansion, type ExpansionOptions, expansion } from "./asymptotics/expansion.js";
export {
  type LearningCoefficient,
  type LearningCoefficientOptions,
  learningCoefficient,
} from "./asymptotics/learning/coefficient.js";
export { type Capacity, type CapacityOptions, capacity } from "./asymptotics/minimax/capacity.js";
export { type Minimax, type MinimaxOptions, minimaxRedundancy } from "./asymptotics/minimax/redundancy.js";
export { type MinimaxRegret, type MinimaxRegretOptions, minimaxRegret } from "./asymptotics/minimax/regret.js";
export type { MutualInformation, MutualInformationOptions } from "./asymptotics/mutual-information.js";
export type { ExpansionOnset, ExpansionOnsetOptions } from "./asymptotics/onset.js";
export type { EventProbabilities, EventProbabilitiesOptions } from "./asymptotics/pathwise/event-probabilities.js";
export { type LaplaceBounds, type LaplaceBoundsOptions, laplaceBounds } from "./asymptotics/pathwise/laplace-bounds.js";
export type { LogRatioLaw, LogRatioLawOptions } from "./asymptotics/pathwise/log-ratio-law.js";
export type { ProfilePoint, RedundancyProfile, RedundancyProfileOptions } from "./asymptotics/profile.js";
export type { Redundancy, RedundancyCurveOptions, RedundancyOptions } from "./asymptotics/redundancy.js";
export { type Background, background } from "./background/background.js";
export type { BackgroundPosterior } from "./background/posterior.js";
export * from "./background/stoppable.js";
export { type BayesFactor, type BayesFactorOptions, bayesFactor } from "./consistency/bayes-factor.js";
export type { Concentration, ConcentrationOptions } from "./consistency/concentration.js";
export {
  type CheckConditionsOptions,
  type Condition,
  type Conditions,
  checkConditions,
} from "./consistency/conditions/check.js";
export { type DivergenceOptions, divergence } from "./consistency/divergence.js";
export type { PosteriorNormality, PosteriorNormalityOptions } from "./consistency/normality.js";
export { type PosteriorTail, type PosteriorTailOptions, posteriorTail } from "./consistency/posterior-tail.js";
export { type TailRate, type TailRateOptions, tailRate } from "./consistency/tail-rate.js";
export type { SizeForTail, TailSizeOptions } from "./consistency/tail-size.js";
export {
  type UniformTest,
  type UniformTestErrors,
  type UniformTestErrorsOptions,
  type UniformTestOptions,
  uniformTest,
} from "./consistency/uniform-test.js";
export { AsymbayesError, type ErrorCode, type Position } from "./errors.js";
export { type CompareOptions, type Comparison, compare } from "./inference/compare.js";
export type { Data } from "./inference/data.js";
export { type Evidence, type EvidenceOptions, evidence } from "./inference/evidence.js";
export { type LogLikelihoodOptions, logLikelihood } from "./inference/log-likelihood.js";
export type { DrawOptions } from "./inference/posterior/draws.js";
export type { Loo } from "./inference/posterior/loo.js";
export { type PosteriorOptions, posterior } from "./inference/posterior/posterior.js";
export type { DataSet } from "./inference/posterior/replicate.js";
export type { Posterior, SummaryRow } from "./inference/posterior/result.js";
export { type Wbic, type WbicOptions, wbic } from "./inference/wbic.js";
export { type Model, model } from "./model/model.js";
export type { Draws, Theta } from "./model/values.js";
export type { FailedSize } from "./simulation/curve.js";
export type { Executor } from "./simulation/executor.js";
export type { Progress, SimulationOptions } from "./simulation/options.js";
export { type InitOptions, init } from "./threads/init.js";
export type { CovariatesOption } from "./truth/rows/process.js";
export { type ModelSampleOptions, type Sample, type SampleOptions, sample } from "./truth/sample.js";
export type { TruthOption } from "./truth/truth.js";
