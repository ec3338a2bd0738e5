// What the pictures need and no analysis returns. Each result is plain data, and none of this loads Plot.
export { withAsymptotes } from "./asymptotes.js";
export { type EnvelopeCurve, envelopeCurve } from "./envelopes.js";
export { type DesignCurveOptions, designCurve } from "./factor-design.js";
export { type LogRatioCurve, logRatioCurve } from "./log-ratio.js";
export { codeLengthPath, tailPath } from "./paths.js";
export { type PosteriorCurve, type PosteriorCurvesOptions, posteriorCurves } from "./posterior.js";
export { type PowerCurveOptions, powerCurve } from "./power.js";
export { wealthBenchmarks } from "./wealth.js";
