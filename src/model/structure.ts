import { checkLimit, LIMITS } from "../limits.js";
import { suggestion } from "../spelling.js";
import type { Law } from "./distributions/law.js";
import { hasOneDensity } from "./distributions/mix.js";
import { lawOf } from "./distributions/registry.js";
import { column, coordinate, type Node, nodesOf, Op } from "./graph/node.js";
import { CONSTANTS, type Scope } from "./notation/expression.js";
import { type Call, modelError, type Name, type Statement } from "./notation/syntax.js";
import { categoricalOf, isSimplex, readSimplex, type Simplex } from "./simplex.js";
import { hullOf } from "./support.js";

/** A scalar parameter, as written. */
export interface Parameter {
  readonly name: string;
  /** Its leaf in the graph. The leaf's index is its place among the parameters. */
  readonly leaf: Node;
  readonly prior: Law;
}

/** A model as expressions in its parameters and columns. */
export interface Structure {
  /** The names of the observed variable and of the covariates. */
  readonly columns: readonly string[];
  /** The leaf of the observed variable. */
  readonly observed: Node;
  readonly likelihood: Law;
  /** In the order of their priors. */
  readonly parameters: readonly Parameter[];
  /** The likelihood with other nodes in the place of the parameters. */
  likelihoodAt(theta: readonly Node[]): Law;
}

/** A categorical model with more symbols than can be integrated one by one has no `structure`. */
export interface Definition {
  readonly columns: readonly string[];
  readonly structure?: Structure;
  readonly simplex?: Simplex;
}

function checkNames(statements: readonly Statement[]): void {
  const seen = new Set<string>();
  for (const { name, place } of statements.map(({ variable }) => variable)) {
    if (CONSTANTS.has(name)) throw modelError(place, `${name} is a constant, so it cannot have a distribution.`);
    if (seen.has(name)) throw modelError(place, `${name} is given a distribution twice.`);
    seen.add(name);
  }
  checkLimit(statements.length - 1, LIMITS.dimension, "parameters");
}

/** Binds the statements' names. A prior is built when its parameter is first used, which finds any cycle. */
class Binder {
  private readonly columns: string[];
  private readonly covariates = new Map<string, Node>();
  private readonly parameters = new Map<string, Parameter>();
  private readonly underway: string[] = [];

  constructor(
    private readonly likelihood: Statement,
    private readonly priors: readonly Statement[],
  ) {
    this.columns = [likelihood.variable.name];
  }

  private lawOf({ variable, distribution }: Statement, scope: Scope): Law {
    const law = lawOf(distribution, {
      scope,
      variable: variable.name,
      likelihoodAt: (call, leaf) => this.likelihoodAt(call, leaf, variable.name),
    });
    // Only a number of trials ends a count's support without being rounded.
    const trials = law.support.discrete ? nodesOf([law.support.upper], ({ op }) => op === Op.Floor) : [];
    for (const { name, leaf, prior } of this.parameters.values()) {
      if (prior.support.discrete || !trials.includes(leaf)) continue;
      throw modelError(distribution.place, `The trials of binomial must be whole. Give ${name} a discrete prior.`);
    }
    return law;
  }

  private likelihoodAt({ place }: Call, leaf: Node, parameter: string): Law {
    if (this.priors.length !== 1 || parameter === this.columns[0]) {
      throw modelError(place, "jeffreys can only be the prior in a model with one parameter.");
    }
    return this.lawOf(this.likelihood, ({ name }) => {
      if (name !== parameter)
        throw modelError(place, `jeffreys needs a likelihood with no covariate, but it has ${name}.`);
      return leaf;
    });
  }

  /** The parameter of that name, if a statement gives it a prior. */
  private parameter({ name, place }: Name): Parameter | undefined {
    const index = this.priors.findIndex(({ variable }) => variable.name === name);
    if (index < 0 || this.parameters.has(name)) return this.parameters.get(name);
    if (this.underway.includes(name)) {
      const cycle = [...this.underway.slice(this.underway.indexOf(name)), name].join(" → ");
      throw modelError(place, `The priors depend on each other in a cycle: ${cycle}.`);
    }
    this.underway.push(name);
    const prior = this.lawOf(this.priors[index], (used) => this.parameter(used)?.leaf ?? this.refuse(used));
    this.underway.pop();
    this.parameters.set(name, { name, prior, leaf: coordinate(index, hullOf(prior.support)) });
    return this.parameters.get(name);
  }

  private refuse({ name, place }: Name): never {
    const known = this.priors.map(({ variable }) => variable.name).filter((other) => !this.underway.includes(other));
    throw modelError(place, `A prior can use only parameters, and ${name} has no prior.${suggestion(name, known)}`);
  }

  private covariate({ name, place }: Name): Node {
    if (name === this.columns[0]) throw modelError(place, `${name} is observed, so its distribution cannot use it.`);
    if (!this.covariates.has(name)) this.covariates.set(name, column(this.columns.push(name) - 1));
    return this.covariates.get(name) as Node;
  }

  /** A categorical likelihood, whose first k − 1 probabilities become the last parameters. */
  private bindSimplex(statement: Statement): Definition {
    const others = this.priors.filter((prior) => prior !== statement);
    const binder = new Binder(this.likelihood, others);
    const scope: Scope = (name) => binder.parameter(name)?.leaf ?? binder.refuse(name);
    const { simplex, likelihood, sticks } = readSimplex(this.likelihood, statement, scope, others.length);
    if (!likelihood) return { columns: this.columns, simplex };
    const parameters = [...others.map(({ variable }) => binder.parameter(variable) as Parameter), ...sticks];
    return {
      ...this.definition(likelihood, parameters, (theta) => categoricalOf(theta.slice(others.length))),
      simplex,
    };
  }

  private definition(
    likelihood: Law,
    parameters: readonly Parameter[],
    likelihoodAt: Structure["likelihoodAt"],
  ): Definition {
    const { columns } = this;
    const observed = column(0, hullOf(likelihood.support));
    return { columns, structure: { columns, observed, likelihood, parameters, likelihoodAt } };
  }

  bind(): Definition {
    const simplex = this.priors.find(isSimplex);
    if (simplex) return this.bindSimplex(simplex);
    const parameters = this.priors.map(({ variable }) => this.parameter(variable) as Parameter);
    const likelihood = this.lawOf(this.likelihood, (name) => this.parameter(name)?.leaf ?? this.covariate(name));
    if (!hasOneDensity(likelihood)) {
      throw modelError(this.likelihood.distribution.place, "A likelihood cannot mix discrete and continuous parts.");
    }
    return this.definition(likelihood, parameters, (theta) => {
      const leaves = new Map(parameters.map(({ name }, index) => [name, theta[index]]));
      return this.lawOf(this.likelihood, (name) => leaves.get(name.name) ?? this.covariate(name));
    });
  }
}

export function define(statements: readonly Statement[]): Definition {
  checkNames(statements);
  return new Binder(statements[0], statements.slice(1)).bind();
}
