// The library's synchronous calls, which a worker can make in the caller's place.
export { codeLength } from "../applications/coding/code-length.js";
export { compress, decompress } from "../applications/coding/compress.js";
export { predictiveLoss } from "../applications/estimation/predictive-loss.js";
export { growthOptimal } from "../applications/portfolio/growth-optimal.js";
export { universalPortfolio } from "../applications/portfolio/universal.js";
export { bayesTest } from "../applications/testing/bayes-test.js";
export { expansion } from "../asymptotics/expansion.js";
export { minimaxRedundancy } from "../asymptotics/minimax.js";
export { laplaceBounds } from "../asymptotics/pathwise/laplace-bounds.js";
export { bayesFactor } from "../consistency/bayes-factor.js";
export { divergence } from "../consistency/divergence.js";
export { posteriorTail } from "../consistency/posterior-tail.js";
export { tailRate } from "../consistency/tail-rate.js";
export { compare } from "../inference/compare.js";
export { evidence } from "../inference/evidence.js";
export { logLikelihood } from "../inference/log-likelihood.js";
export { posterior } from "../inference/posterior/posterior.js";
export { sample } from "../inference/sample.js";
