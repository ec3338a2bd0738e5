// categorical(p) under a Dirichlet prior, the one model whose parameter is a vector.

import { AsymbayesError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { beta } from "./distributions/beta.js";
import { listed, listOf } from "./distributions/discrete.js";
import { argumentOf, positive, whole } from "./distributions/family.js";
import { logBetaTerm } from "./distributions/forms.js";
import type { Law } from "./distributions/law.js";
import { add, div, log, mul, sub, sum } from "./graph/algebra.js";
import { coordinate, isConstant, type Node, node } from "./graph/node.js";
import type { Scope } from "./notation/expression.js";
import { type Call, modelError } from "./notation/syntax.js";
import type { Variable } from "./statements.js";
import { openInterval } from "./support.js";

export interface Simplex {
  readonly name: string;
  /** The number of symbols. */
  readonly size: number;
  /** The Dirichlet's parameters, unless they depend on other parameters. */
  readonly concentrations?: Float64Array;
}

/** The model in scalars: the first k − 1 probabilities, each with its prior given the earlier ones. */
interface ScalarForm {
  readonly likelihood?: Law;
  readonly sticks: { name: string; leaf: Node; prior: Law }[];
}

export const isSimplex = ({ distribution }: Variable): boolean =>
  distribution.kind === "call" && distribution.name === "dirichlet";

function concentrationsOf({ items, place }: Call, scope: Scope): Node[] {
  if (items.length === 1) return listOf(items[0], scope, positive, "The concentrations").map(({ value }) => value);
  if (items.length !== 2) throw modelError(place, "Write dirichlet([a1, …, ak]) or dirichlet(k, a).");
  const size = argumentOf(items[0], scope, whole, "The k of dirichlet").value;
  if (!isConstant(size)) throw modelError(items[0].place, "The k of dirichlet must be a number.");
  if (size.value > LIMITS.categories) {
    throw new AsymbayesError("LIMIT", `dirichlet can have at most ${LIMITS.categories} symbols.`);
  }
  return new Array(size.value).fill(argumentOf(items[1], scope, positive, "The a of dirichlet").value);
}

/** The law of `length` times a beta(a, b) variable. */
function stick(a: Node, b: Node, length: Node): Law {
  return {
    family: "dirichlet",
    args: [a, b],
    support: openInterval(0, length),
    requirements: [],
    logDensity(x) {
      const rest = sub(length, x);
      return add(logBetaTerm(a, b, div(x, length), div(rest, length)), sub(log(length), add(log(x), log(rest))));
    },
    draw: () => mul(length, beta.of({ a, b }).draw()),
  };
}

/** The categorical law with these as all but the last of its probabilities. */
export function categoricalOf(first: readonly Node[]): Law {
  const probabilities = [...first, first.reduce(sub, node(1))];
  return listed([...probabilities.keys()], probabilities);
}

function scalarForm(name: string, concentrations: readonly Node[], firstIndex: number): ScalarForm {
  let rest = node(1);
  const sticks = concentrations.slice(0, -1).map((a, i) => {
    const leaf = coordinate(firstIndex + i, [0, 1]);
    const prior = stick(a, sum(concentrations.slice(i + 1)), rest);
    rest = sub(rest, leaf);
    return { name: `${name}[${i}]`, leaf, prior };
  });
  return { sticks, likelihood: categoricalOf(sticks.map(({ leaf }) => leaf)) };
}

/** `others` is the number of the model's other parameters. */
export function readSimplex(
  { distribution: likelihood }: Variable,
  { name: { name }, distribution }: Variable,
  scope: Scope,
  others: number,
): ScalarForm & { simplex: Simplex } {
  const [p, ...more] = likelihood.kind === "call" && likelihood.name === "categorical" ? likelihood.items : [];
  if (p?.kind !== "name" || p.name !== name || more.length > 0) {
    throw modelError(distribution.place, `A dirichlet prior needs the likelihood categorical(${name}).`);
  }
  const nodes = concentrationsOf(distribution as Call, scope);
  if (nodes.length < 2) throw modelError(distribution.place, "dirichlet needs at least two symbols.");
  const concentrations = others === 0 ? Float64Array.from(nodes, ({ value }) => value) : undefined;
  const simplex = { name, size: nodes.length, concentrations };
  if (others + nodes.length - 1 <= LIMITS.dimension) return { simplex, ...scalarForm(name, nodes, others) };
  if (concentrations) return { simplex, sticks: [] };
  throw new AsymbayesError("LIMIT", `Beside other parameters, a model can have at most ${LIMITS.dimension} in all.`);
}
