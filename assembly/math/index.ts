// Special functions on two doubles. A lane's result never depends on the other lane.
// The errors that they state are the worst at the points of `test/kernel/reference/values.py 3000`, rounded up.
export { deviance } from "./deviance";
export { decay, exp, expm1 } from "./exp";
export { factorialRest, logGamma } from "./gamma";
export * from "./lanes";
export { log, log1p, log1pSquare } from "./log";
export { sigmoid, softplus } from "./logistic";
export { logNormalCdf } from "./normal";
export { cos, sin } from "./trigonometry";
