// The expansion of a categorical model under a Dirichlet prior, in closed form for any number of symbols.
import { AsymbayesError } from "../errors.js";
import { symbolsInRows } from "../inference/conjugate/dirichlet.js";
import { gammaRest } from "../inference/conjugate/pair.js";
import { evaluate } from "../kernel/programs.js";
import { LIMITS } from "../limits.js";
import { deviance, log, mul, sub, sum } from "../model/graph/algebra.js";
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
