// The pictures alone. They take plain data and compute nothing, so a page that imports only these loads no kernel.
export type { PlotOptions } from "../draw/options.js";
export { svgText } from "../draw/svg.js";
export { type Band, plotBands } from "./bands.js";
export { plotCapacity } from "./capacity.js";
export { type CodeLengthPoint, plotCodeLength } from "./code-length.js";
export { type LabelledComparison, plotComparison } from "./comparison.js";
export type { Estimate, Missing } from "./estimates.js";
export { plotDesign, plotStopping } from "./factor-design.js";
export { type CredibleInterval, plotForest } from "./forest.js";
export { plotLogRatioLaw } from "./log-ratio.js";
export { plotNormality, plotPosterior } from "./posterior.js";
export { type LabelledProfile, plotProfile } from "./profile.js";
export { plotRedundancy, type RedundancyPoint } from "./redundancy.js";
export { plotSensitivity, type SensitivityCurve } from "./sensitivity.js";
export { plotEnvelopes, plotTail, type TailPoint } from "./tail.js";
export { plotBayesFactor, plotPower } from "./testing.js";
export { type Benchmark, plotWealth, type Wealth } from "./wealth.js";
