import type { Bounded } from "../../bounded.js";
import { cached } from "../../cached.js";
import { betaPair } from "../../inference/conjugate/beta.js";
import { ratePair } from "../../inference/conjugate/gamma.js";
import { normalPair } from "../../inference/conjugate/normal.js";
import { ROUNDING, sizeOf } from "../../inference/conjugate/pair.js";
import { NO_POINTS, type Points } from "../../kernel/memory.js";
import { evaluate } from "../../kernel/programs.js";
import { add, div, exp, log, min, mul, neg, sub } from "../../model/graph/algebra.js";
import { coordinate, type Node, node } from "../../model/graph/node.js";
import { compile } from "../../model/program/compile.js";
import type { Definition, Structure } from "../../model/structure.js";
import { Inputs } from "../../model/target/inputs.js";
import {
  betaDecomposition,
  categoricalDecomposition,
  type Decomposition,
  exponentialDecomposition,
  normalDecomposition,
  poissonDecomposition,
} from "./decompositions.js";

/** The trapezoid rule in u, where t = exp(u − e⁻ᵘ)/fastest, has an error of about exp(−π²/STEP). */
const STEP = 1 / 8;
/** Here t·fastest is 10⁻¹⁹. */
const FIRST = -3.7;

function decompositionOf(structure: Structure, n: Node, args: readonly Node[]): Decomposition | undefined {
  const beta = betaPair(structure);
  if (beta) return betaDecomposition(beta, n, args.at(-1) as Node);
  const normal = normalPair(structure);
  if (normal) return normalDecomposition(normal, n, args[0], args[1]);
  const rate = ratePair(structure);
  if (!rate) return undefined;
  return structure.likelihood.family === "poisson"
    ? poissonDecomposition(rate.prior, n, args[0], rate.factor)
    : exponentialDecomposition(rate.prior, n, div(args[0], rate.factor));
}

function compileDecomposition(
  { atMean, jensenGap, fastest, slowest }: Decomposition,
  requirements: readonly Node[] = [],
) {
  const u = coordinate(0);
  const logFastest = log(fastest);
  const squeeze = exp(neg(u));
  const integrand = mul(jensenGap(exp(sub(sub(u, squeeze), logFastest))), add(1, squeeze));
  const last = add(sub(logFastest, log(slowest)), 4.2);
  return {
    outline: compile([atMean, sizeOf(atMean), last, requirements.reduce(min, node(0))]),
    integrand: compile([integrand], { batched: true }),
  };
}

/** Their inputs are n and the scalar parameters. */
const programsFor = cached(({ structure, simplex }: Definition) => {
  const inputs = new Inputs();
  if (simplex) return simplex.concentrations && compileDecomposition(categoricalDecomposition(inputs.count));
  if (structure?.columns.length !== 1) return undefined;
  const { args, requirements } = structure.likelihoodAt(structure.parameters.map(() => inputs.add()));
  const decomposition = decompositionOf(structure, inputs.count, args);
  return decomposition && compileDecomposition(decomposition, requirements);
});

/** D_n of a conjugate pair, at a cost that grows like log n. A categorical θ₀ comes as weighted rows of symbols. */
export function conjugateRedundancy(
  definition: Definition,
  theta: readonly number[],
  n: number,
  symbols: Points = NO_POINTS,
): Bounded | undefined {
  const programs = programsFor(definition);
  if (!programs) return undefined;
  const run = { inputs: [n, ...theta], points: symbols };
  const [atMean, size, last, margin] = evaluate(programs.outline, run);
  if (!(margin >= 0) || !Number.isFinite(atMean + size + last)) return undefined;

  const thetas = Float64Array.from({ length: Math.ceil((last - FIRST) / STEP) }, (_, j) => FIRST + j * STEP);
  const terms = evaluate(programs.integrand, { ...run, thetas, count: thetas.length });
  const jensenGap = STEP * terms.reduce((sum, term) => sum + term, 0);
  // The rule on every other node is off by this much, and the full rule by about its square.
  const coarseError = STEP * Math.abs(terms.reduce((sum, term, j) => sum + (j % 2 ? term : -term), 0));
  const error = ROUNDING * (size + jensenGap) + coarseError;
  return Number.isFinite(error) ? { value: Math.max(atMean - jensenGap, 0), error } : undefined;
}
