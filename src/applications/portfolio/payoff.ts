// Returns that are functions of a model's observed variables.
import { AsymbayesError } from "../../errors.js";
import { emit, ruleOf } from "../../kernel/programs.js";
import { type Law, withGaps } from "../../model/distributions/law.js";
import { variableOn } from "../../model/distributions/normalised.js";
import { abs, div, log, min, softplus } from "../../model/graph/algebra.js";
import { column, dependenceOn, type Node } from "../../model/graph/node.js";
import { solver } from "../../model/graph/solve.js";
import { expressionOf } from "../../model/notation/expression.js";
import { parseDistribution } from "../../model/notation/parser.js";
import { modelError } from "../../model/notation/syntax.js";
import { Rule } from "../../model/target/expectation.js";

/** Each asset's return as a multiple of cash's, from the observed columns. */
export type Payoffs = (row: readonly Node[]) => Node[];

/** That of the one risky asset, from the one observed column. */
export type Payoff = (x: Node) => Node;

export function readPayoffs(texts: readonly string[], observed: readonly string[], cash: number): Payoffs {
  const written = texts.map((text) => parseDistribution(text));
  return (row) =>
    written.map((syntax) => {
      const payoff = expressionOf(syntax, ({ name, place }) => {
        if (observed.includes(name)) return row[observed.indexOf(name)];
        const what = observed.length > 1 ? "variables" : "variable";
        throw modelError(
          place,
          `The payoff can use only the observed ${what} ${observed.join(", ")}, and not ${name}.`,
        );
      });
      return div(payoff, cash);
    });
}

/** For each observed column: its value at which the first payoff that uses it alone is a given multiple of cash's. */
export function inversesOf(payoffs: Payoffs, columns: number): Payoff[] {
  const unknowns = Array.from({ length: columns }, (_, k) => column(1 + k));
  const returns = payoffs(unknowns);
  return unknowns.map((unknown) => (ratio) => {
    const own = returns.find((each) => unknowns.every((other) => dependenceOn(other)(each) === (other === unknown)));
    const roots = own && solver(unknown)(own, ratio);
    if (roots?.length === 1) return roots[0];
    const advice = 'Use a payoff such as "exp(r)" or "1 + r", or give the history of that variable';
    throw new AsymbayesError(
      "OPTION",
      `With prices, each observed variable needs a payoff that can be solved for it. ${advice}.`,
    );
  });
}

export function badPayoff(observed: readonly number[], payoff: number, code: "DATA" | "CONDITION"): AsymbayesError {
  const found = `Where the observation is ${observed.map((value) => value.toPrecision(4)).join(", ")} the payoff is ${payoff.toPrecision(4)} times cash`;
  const advice = 'For log returns x use the payoff "exp(x)", and for others a law that cannot lose more than all';
  return new AsymbayesError(code, `${found}, but a price relative is finite and not negative. ${advice}.`);
}

/** Weighted values of the log of the payoff. */
export interface LogReturns {
  readonly values: Float64Array;
  readonly probabilities: Float64Array;
}

/** Nodes with less weight are left out of a rule. */
const LEAST = 1e-18;

/** Gives a rule for the log return at given inputs of a law, or the reason why there is none. */
export function tabulate(law: Law, payoff: Payoff): (inputs: readonly number[]) => LogReturns | AsymbayesError {
  const x = variableOn(law.support);
  const ratio = payoff(x);
  // The guide makes the rule resolve where the return passes that of cash, and find out where growth is infinite.
  const guide = softplus(log(abs(ratio)));
  const rule = new Rule(x, law.support, withGaps(law, x), [guide]);
  const compiled = rule.compileLaw([0], { tolerance: 1e-10 });
  const columns = rule.tabulator([x, min(ratio, Number.MAX_VALUE), log(ratio)]);
  return (given) => {
    const inputs = rule.leaves.map(({ value }) => given[value]);
    const points = ruleOf(compiled, inputs).rule;
    if (points.count === 0) {
      const cause = "its tails are too heavy, or its law cannot be integrated";
      return new AsymbayesError("CONDITION", `The payoff has no finite growth rate: ${cause}. Truncate the law.`);
    }
    const [guides, ...rest] = emit(columns, 4, { inputs, points });
    const matters = (_: number, j: number): boolean => points.weights[j] > LEAST;
    const weights = points.weights.map((weight, j) => weight / guides[j]).filter(matters);
    const [observed, ratios, values] = rest.map((column) => column.filter(matters));
    const bad = ratios.findIndex((value) => !(value >= 0));
    if (bad >= 0) return badPayoff([observed[bad]], ratios[bad], "CONDITION");
    const mass = weights.reduce((a, b) => a + b);
    return { values, probabilities: weights.map((weight) => weight / mass) };
  };
}
