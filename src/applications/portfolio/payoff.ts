// The law of a risky return that is a function of a model's observed variable.
import { AsymbayesError } from "../../errors.js";
import { emit, ruleOf } from "../../kernel/programs.js";
import { type Law, withGaps } from "../../model/distributions/law.js";
import { variableOn } from "../../model/distributions/normalised.js";
import { abs, div, log, min, softplus } from "../../model/graph/algebra.js";
import { column, type Node } from "../../model/graph/node.js";
import { solver } from "../../model/graph/solve.js";
import { expressionOf } from "../../model/notation/expression.js";
import { parseDistribution } from "../../model/notation/parser.js";
import { modelError } from "../../model/notation/syntax.js";
import { Rule } from "../../model/target/expectation.js";

/** The risky return as a multiple of cash's. */
export type Payoff = (x: Node) => Node;

export function readPayoff(text: string, observed: string, cash: number): Payoff {
  const syntax = parseDistribution(text);
  return (x) => {
    const payoff = expressionOf(syntax, ({ name, place }) => {
      if (name === observed) return x;
      throw modelError(place, `The payoff can use only the observed variable ${observed}, and not ${name}.`);
    });
    return div(payoff, cash);
  };
}

/** The value of the observed variable at which the payoff is a given multiple of cash's. */
export function inverseOf(payoff: Payoff): Payoff {
  const unknown = column(1);
  return (ratio) => {
    const roots = solver(unknown)(payoff(unknown), ratio);
    if (roots?.length === 1) return roots[0];
    const advice = 'Use a payoff such as "exp(r)" or "1 + r", or give the history of that variable';
    throw new AsymbayesError(
      "OPTION",
      `With prices, the payoff must be one that can be solved for the observed variable. ${advice}.`,
    );
  };
}

export function badPayoff(observed: number, payoff: number, code: "DATA" | "CONDITION"): AsymbayesError {
  const found = `Where the observed variable is ${observed.toPrecision(4)} the payoff is ${payoff.toPrecision(4)} times cash`;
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
    if (bad >= 0) return badPayoff(observed[bad], ratios[bad], "CONDITION");
    const mass = weights.reduce((a, b) => a + b);
    return { values, probabilities: weights.map((weight) => weight / mass) };
  };
}
