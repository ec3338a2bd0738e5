// The law of the returns at each node in θ. One risky asset has its log return on a grid that all nodes share. Several
// have outcomes of their own at each node: a product of Gauss rules, each for a variable given those before it.
import { AsymbayesError } from "../../errors.js";
import { joined, type Points } from "../../kernel/memory.js";
import { emit } from "../../kernel/programs.js";
import type { Law } from "../../model/distributions/law.js";
import { min } from "../../model/graph/algebra.js";
import { column } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import { Conditional } from "../../truth/rows/conditional.js";
import { afterSteps, firstNodes } from "../../truth/rows/nodes.js";
import { type GridLaw, gridLawOf, outcomesOf } from "./grid.js";
import type { OutcomeLaws, WeightedThetas } from "./mixture.js";
import { badPayoff, type Payoff, type Payoffs, tabulate } from "./payoff.js";
import { LEAST_RETURN, MOST_RETURN } from "./returns.js";

/** The log of a prior weight that may go without a law. */
const NEGLIGIBLE = -18;

function endsOf(sizes: readonly number[]): number[] {
  const ends = [...sizes];
  for (let j = 1; j < ends.length; j++) ends[j] += ends[j - 1];
  return ends;
}

/** For cash and one risky asset. `law` has θ in its inputs. */
export function lawsOnGrid(law: Law, payoff: Payoff): (nodes: WeightedThetas) => OutcomeLaws {
  const logReturnsAt = tabulate(law, payoff);
  const known = new Map<string, GridLaw | AsymbayesError>();

  /** Where θ gives no law of returns it gets none, and the kernel counts its posterior mass as error. */
  function gridLawAt(theta: readonly number[], logWeight: number): GridLaw {
    if (!known.has(`${theta}`)) {
      const rule = logReturnsAt(theta);
      known.set(`${theta}`, rule instanceof AsymbayesError ? rule : gridLawOf(rule.values, rule.probabilities));
    }
    const onGrid = known.get(`${theta}`) as GridLaw | AsymbayesError;
    if (!(onGrid instanceof AsymbayesError)) return onGrid;
    if (logWeight > NEGLIGIBLE) throw onGrid;
    return { first: 0, probabilities: new Float64Array(0) };
  }

  return ({ thetas, logWeights }) => {
    const laws = Array.from(logWeights, (logWeight, j) =>
      gridLawAt(
        thetas.columns.map((values) => values[j]),
        logWeight,
      ),
    );
    const first = laws.reduce((least, each) => Math.min(least, each.first), 0);
    const size = laws.reduce((most, each) => Math.max(most, each.first + each.probabilities.length), 1) - first;
    return {
      outcomes: outcomesOf(first, size),
      firsts: laws.map((each) => each.first - first),
      ends: endsOf(laws.map(({ probabilities }) => probabilities.length)),
      laws: joined(laws.map(({ probabilities }) => probabilities)),
    };
  };
}

/** Gives the returns in some rows. They are cut where their ratios would overflow. */
export function returnsOf({ leaves }: Structure, payoffs: Payoffs): (rows: Points) => Points {
  const returns = payoffs(leaves).map((each) => min(each, MOST_RETURN));
  const program = compile([], { emits: returns });
  return (rows) => {
    const columns = emit(program, returns.length, { points: rows });
    for (const values of columns) {
      const bad = values.findIndex((value) => !(value >= 0));
      if (bad >= 0)
        throw badPayoff(
          leaves.map((_, k) => rows.columns[k][bad]),
          values[bad],
          "CONDITION",
        );
    }
    return {
      count: rows.count,
      columns: columns.map((values) => values.map((value) => Math.max(value, LEAST_RETURN))),
    };
  };
}

/** For any assets. `size` is that of the Gauss rule for each variable. */
export function lawsByProducts(
  structure: Structure,
  payoffs: Payoffs,
): (nodes: WeightedThetas, size: number) => OutcomeLaws {
  // To a rule for a row, θ is further columns that are already known.
  const width = structure.leaves.length;
  const theta = structure.parameters.map(({ leaf }, k) => column(width + k, rangeOf(leaf)));
  const conditionals = structure
    .observedAt(theta)
    .map((variable) => new Conditional(variable, [], width + theta.length));
  const returnsIn = returnsOf(structure, payoffs);
  return ({ thetas }, size) => {
    const first = firstNodes(thetas.count, width);
    const steps = conditionals.map((conditional) => {
      const { shared, own } = conditional.stepsAt({ inputs: [], coarse: false });
      return (shared ?? own)(size);
    });
    const rows = afterSteps({ ...first, columns: [...first.columns, ...thetas.columns] }, steps);
    if (!rows)
      throw new AsymbayesError("CONVERGENCE", "No quadrature rule could be found for the returns. Narrow the priors.");
    const sizes = new Array(thetas.count).fill(0);
    for (const origin of rows.origins) sizes[origin]++;
    const ends = endsOf(sizes);
    const laws = rows.weights.map((weight) => weight * thetas.count);
    return { outcomes: returnsIn(rows), firsts: ends.map((end, j) => end - sizes[j]), ends, laws };
  };
}
