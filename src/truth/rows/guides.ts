// A guide is a function of the whole row, but the rule for one variable is made before the later ones have values.
import { Draw } from "../../../assembly/random/draw.js";
import { logDensityAnywhere } from "../../model/distributions/law.js";
import { abs, add, exp, log, mul, sqrt, sum } from "../../model/graph/algebra.js";
import { memoised, type Node, node, Op } from "../../model/graph/node.js";
import { substitution, withArguments } from "../../model/graph/substitute.js";
import type { Observed } from "../../model/structure.js";
import { valuesOf } from "./conditional.js";

/** A value of each kind of draw that is usual, and yet no point of symmetry at which a score would vanish. */
const TYPICAL_DRAWS: Record<Draw, (a: Node, b: Node) => Node> = {
  [Draw.Uniform]: () => node(0.7),
  [Draw.Normal]: () => node(0.7),
  [Draw.Cauchy]: () => node(0.7),
  [Draw.Exponential]: () => node(1.7),
  [Draw.Gamma]: (shape) => add(shape, sqrt(shape)),
  [Draw.LogGamma]: (shape) => log(add(shape, sqrt(shape))),
  [Draw.Poisson]: (rate) => add(rate, sqrt(rate)),
  [Draw.Binomial]: (trials, p) => mul(trials, sqrt(p)),
};

function typicalValueOf({ law }: Observed): Node {
  const values = valuesOf(law);
  if (values) return node(Math.max(...values));
  return memoised<Node>((x, typical) => {
    const args = x.args.map(typical);
    return x.op === Op.Draw ? TYPICAL_DRAWS[x.value as Draw](args[0], args[1]) : withArguments(x, args);
  })((law.censored?.whole ?? law).draw());
}

/** The mean over a last variable with no more values than this is written out. */
const MOST_SUMMED = 4;

/** For each variable, guides in it and the columns before it. They have the growth and the kinks of the whole row's. */
export function guidesByVariable(variables: readonly Observed[], guides: readonly Node[]): (readonly Node[])[] {
  const all = [guides];
  for (const variable of variables.slice(1).reverse()) {
    const { leaf, law } = variable;
    const at = (value: Node): Node[] => all[0].map(substitution(new Map([[leaf, value]])));
    const values = valuesOf(law)?.map((value) => node(value));
    if (all.length > 1 || !values || values.length > MOST_SUMMED) {
      all.unshift(at(typicalValueOf(variable)).map(abs));
      continue;
    }
    const terms = values.map((value) => at(value).map((guide) => mul(exp(logDensityAnywhere(law, value)), guide)));
    all.unshift(guides.map((_, k) => abs(sum(terms.map((each) => each[k])))));
  }
  return all;
}
