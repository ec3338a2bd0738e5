// The expansion of a categorical model under a Dirichlet prior, in closed form for any number of symbols.
import { AsymbayesError } from "../errors.js";
import { symbolsInRows } from "../inference/conjugate/dirichlet.js";
import { evaluate } from "../kernel/programs.js";
import { LIMITS } from "../limits.js";
import { gammaRest } from "../model/distributions/forms.js";
import { deviance, div, factorialRest, log, logGamma, mul, sub, sum } from "../model/graph/algebra.js";
import { type Node, node } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import { chanceColumns, type Symbols, symbolRows } from "../truth/symbols.js";
import { refusal } from "./limit.js";

/** log det I, which is −Σ log p, and log w(θ₀). */
export function categoricalLimit(symbols: Symbols): { logDeterminant: number; logPrior: number } {
  const unseen = symbols.probabilities.indexOf(0);
  if (unseen >= 0) throw refusal(`symbol ${unseen} has probability 0, and θ₀ must be interior`);
  const over = symbolsInRows(chanceColumns()[0]);
  const strength = over((a) => a);
  const surprise = over((a, p) => sum([deviance(a, mul(strength, p)), gammaRest(a), log(p)]));
  const program = compile([over((_, p) => log(p)), sub(gammaRest(strength), surprise)]);
  const [logProduct, logPrior] = evaluate(program, { points: symbolRows(symbols) });
  return { logDeterminant: -logProduct, logPrior };
}

/** The c of the term c/n, from Stirling's series for each log Γ, and the moments of each count. */
export function categoricalNextCoefficient({ concentrations, probabilities }: Symbols): number {
  const stirling = (a: number): number => (a * (a - 1) + 1 / 6) / 2;
  const terms = probabilities.map(
    (p, k) => ((1 - p) * ((1 + p) / 12 - (concentrations[k] - 0.5) / 2) + stirling(concentrations[k])) / p,
  );
  return terms.reduce((rest, term) => rest - term, stirling(concentrations.reduce((a, b) => a + b)));
}

/** λ. A symbol that the truth never gives costs its concentration in the place of ½. */
export const categoricalLearningCoefficient = ({ concentrations, probabilities }: Symbols): number =>
  probabilities.reduce((lambda, p, k) => lambda + (p > 0 ? 0.5 : concentrations[k]), -0.5);

/** The mean of log(√det I / w) under the Dirichlet itself, where E log p = ψ(a) − ψ(Σa). */
export function categoricalMeanConstant(concentrations: Float64Array): number {
  const over = symbolsInRows(node(0));
  const strength = over((a) => a);
  // log Γ(a) − (a − ½) ψ(a) + a, from parts that stay small.
  const rest = (a: Node): Node =>
    sum([gammaRest(a), mul(0.5, log(a)), mul(sub(a, 0.5), sub(div(1, a), factorialRest(a, 1)))]);
  const constant = sub(sub(over(rest), rest(strength)), mul(0.5 * (concentrations.length - 1), logGamma(strength, 1)));
  return evaluate(compile([constant]), { points: { count: concentrations.length, columns: [concentrations] } })[0];
}

/** Gives an object the matrices I and J in all but the last probability. Past a limit, reading one throws. */
export function withMatrices<T extends object>(rest: T, { probabilities }: Symbols): T & Record<"I" | "J", number[][]> {
  const free = probabilities.slice(0, -1);
  const common = 1 / probabilities[free.length];
  const matrix = (): number[][] => free.map((p, i) => free.map((_, j) => common + (i === j ? 1 / p : 0)));
  if (probabilities.length <= LIMITS.matrixSymbols) return { ...rest, I: matrix(), J: matrix() };
  const get = (): never => {
    const advice = "Each entry is 1 over the last probability, and on the diagonal 1 over its own is added.";
    throw new AsymbayesError("LIMIT", `I and J are written out for at most ${LIMITS.matrixSymbols} symbols. ${advice}`);
  };
  return Object.defineProperties(rest, { I: { get }, J: { get } }) as T & Record<"I" | "J", never>;
}
