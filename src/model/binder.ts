// Binds the names of a model's statements. Each law and definition is built when it is first used, which finds any cycle.
import { checkLimit, LIMITS } from "../limits.js";
import { nearSpelling } from "../spelling.js";
import { Columns } from "./columns.js";
import { componentsOf, type Law } from "./distributions/law.js";
import { hasOneDensity } from "./distributions/mix.js";
import { lawOf } from "./distributions/registry.js";
import { coordinate, dependenceOnAny, hasRow, hasTheta, isConstant, type Node, nodesOf, Op } from "./graph/node.js";
import { jointLawOf } from "./joint-law.js";
import { expressionOf } from "./notation/expression.js";
import { type Call, modelError, type Name, type Syntax } from "./notation/syntax.js";
import { categoricalOf, isSimplex, readSimplex } from "./simplex.js";
import { LIKELIHOOD_FIRST, type Roles, stemOf, type Variable } from "./statements.js";
import type { Definition, Derived, IndexedParameter, Observed, Parameter } from "./structure.js";
import { hullOf, wholeNumbers } from "./support.js";

class Binder {
  /** The node of each parameter, definition and observed column so far. */
  private readonly nodes = new Map<string, Node>();
  /** The parameters and columns that each definition names, which its node may have lost, as 0·a does. */
  private readonly leavesNamed = new Map<string, Set<Node>>();
  private readonly laws = new Map<Variable, Law>();
  private readonly underway: string[] = [];
  private readonly unknown: readonly Variable[];
  private readonly observed: Observed[] = [];

  /** `theta` holds nodes to take the place of the parameters. */
  constructor(
    private readonly roles: Roles,
    private readonly columns: Columns,
    theta: readonly Node[] = [],
  ) {
    this.unknown = [...roles.priors, ...roles.indexed];
    for (const [place, value] of theta.entries()) this.nodes.set(stemOf(this.unknown[place].name), value);
  }

  /** The node that a name stands for. */
  readonly scope = (used: Name): Node => {
    const name = stemOf(used);
    const unknown = this.unknown.find((variable) => stemOf(variable.name) === name);
    const observed = this.roles.observed.find((variable) => variable.name.name === name);
    const definition = this.roles.definitions.get(name);
    this.checkForm(used, unknown, definition !== undefined);
    if (unknown) return this.once(used, () => this.parameterOf(unknown));
    if (definition) return this.once(used, () => this.definitionOf(name, definition));
    if (observed && !used.of) return this.once(used, () => this.observe(observed));
    const { lag = 0, equals } = used.of ?? {};
    return this.columns.leafOf(used.name, { name, lag, equals });
  };

  private definitionOf(name: string, syntax: Syntax): Node {
    const leaves = new Set<Node>();
    this.leavesNamed.set(name, leaves);
    return expressionOf(syntax, (used) => {
      const value = this.scope(used);
      for (const leaf of this.leavesNamed.get(stemOf(used)) ?? [value]) leaves.add(leaf);
      return value;
    });
  }

  /** A parameter must be written as in its prior, and only a column has earlier values or text. */
  private checkForm(used: Name, unknown: Variable | undefined, isDefined: boolean): void {
    const name = stemOf(used);
    if (unknown?.name.of && unknown.name.name !== used.name)
      throw modelError(used.place, `${name} has a value for each level, so it must be written ${unknown.name.name}.`);
    if (used.of?.index !== undefined && !unknown?.name.of)
      throw modelError(
        used.place,
        `${used.name} needs a prior with that index, such as "${used.name} ~ normal(0, 1)".`,
      );
    if (used.of && used.of.index === undefined && (unknown || isDefined))
      throw modelError(used.place, `${used.name} needs a column of the data, and ${name} is none.`);
  }

  private once(used: Name, build: () => Node): Node {
    const name = stemOf(used);
    if (this.underway.includes(name)) throw this.cycleError(used);
    if (!this.nodes.has(name)) {
      checkLimit(this.underway.push(name), LIMITS.nesting, "statements that use one another in a chain");
      this.nodes.set(name, build());
      this.underway.pop();
    }
    return this.nodes.get(name) as Node;
  }

  private cycleError(used: Name): Error {
    const name = stemOf(used);
    const cycle = this.underway.slice(this.underway.indexOf(name));
    const isObserved = this.roles.observed.some((variable) => variable.name.name === name);
    if (isObserved && cycle.length === 1)
      return modelError(
        used.place,
        `${name} is observed, so its distribution cannot use it. Did you mean lag(${name})?`,
      );
    const what = cycle.every((each) => this.unknown.some((variable) => stemOf(variable.name) === each))
      ? "priors"
      : "statements";
    return modelError(used.place, `The ${what} depend on each other in a cycle: ${[...cycle, name].join(" → ")}.`);
  }

  private lawOf(variable: Variable, scope = this.scope): Law {
    const { name, distribution, vector } = variable;
    const law = lawOf(distribution, {
      scope,
      variable: name.name,
      vector: { size: vector.length, earlier: vector.slice(0, vector.indexOf(name)).map(scope) },
      likelihoodAt: (call, theta) => this.likelihoodFor(call, theta, variable),
    });
    // Only a number of trials ends a count's support without being rounded.
    const trials = law.support.discrete ? nodesOf([law.support.upper], ({ op }) => op === Op.Floor) : [];
    for (const [{ name }, prior] of this.laws) {
      if (prior.support.discrete || !trials.includes(this.nodes.get(stemOf(name)) as Node)) continue;
      throw modelError(distribution.place, `The trials of binomial must be whole. Give ${name.name} a discrete prior.`);
    }
    return law;
  }

  private likelihoodFor({ place }: Call, theta: readonly Node[], variable: Variable): Law {
    if (this.unknown.length !== theta.length || this.roles.priors[0]?.vector !== variable.vector)
      throw modelError(
        place,
        'jeffreys must be the prior of all the parameters, as in "[a, b] ~ jeffreys([0, 1], [5, 9])".',
      );
    const columns = new Columns(this.roles.observed);
    const likelihood = jointLawOf(new Binder(this.roles, columns, theta).observedLaws());
    if (columns.names.length === 1) return likelihood;
    throw modelError(place, `jeffreys needs a likelihood with no covariate, but it has ${columns.names[1]}.`);
  }

  /** What a prior may use: other parameters, and those with its own index. */
  readonly scopeOfPrior =
    (own?: Name) =>
    (used: Name): Node => {
      const name = stemOf(used);
      if (this.roles.observed.some((variable) => variable.name.name === name))
        throw modelError(used.place, `A prior cannot use ${name}, which is observed. ${LIKELIHOOD_FIRST}`);
      const value = this.scope(used);
      if (hasRow(value)) {
        const known = this.unknown
          .map((variable) => stemOf(variable.name))
          .filter((each) => !this.underway.includes(each));
        const cause = this.roles.definitions.has(name) ? "depends on the data" : "has no prior";
        const advice =
          nearSpelling(name, known) ||
          (own ? ` If ${own.name} is a column of the data, write "observe" before it.` : "");
        throw modelError(used.place, `A prior can use only parameters, and ${used.name} ${cause}.${advice}`);
      }
      const foreign = this.roles.indexed.filter((other) => other.name.of?.index !== own?.of?.index);
      if (dependenceOnAny(foreign.flatMap((other) => this.nodes.get(stemOf(other.name)) ?? []))(value))
        throw modelError(used.place, `This prior cannot use ${used.name}, since it does not have the same index.`);
      return value;
    };

  private parameterOf(variable: Variable): Node {
    const prior = this.lawOf(variable, this.scopeOfPrior(variable.name));
    const misplaced = componentsOf(prior).find(({ law }) => law.measure !== undefined);
    if (misplaced)
      throw modelError(variable.distribution.place, `${misplaced.law.family} can only describe an observed column.`);
    this.laws.set(variable, prior);
    return coordinate(this.unknown.indexOf(variable), hullOf(prior.support));
  }

  private observe(variable: Variable): Node {
    const law = this.lawOf(variable);
    const { place } = variable.distribution;
    if (!hasOneDensity(law)) throw modelError(place, "A likelihood cannot mix discrete and continuous parts.");
    if (law.isImproper) throw modelError(place, `${law.family} can only be a prior. ${LIKELIHOOD_FIRST}`);
    const leaf = this.columns.observe(this.roles.observed.indexOf(variable), law);
    this.observed.push({ leaf, law });
    return leaf;
  }

  observedLaws(): Observed[] {
    for (const { name } of this.roles.observed) this.scope(name);
    return this.observed;
  }

  parameter(variable: Variable): Parameter {
    const leaf = this.scope(variable.name);
    return { name: stemOf(variable.name), leaf, prior: this.laws.get(variable) as Law };
  }

  indexedParameter(variable: Variable): IndexedParameter {
    const index = variable.name.of?.index as string;
    if (this.roles.definitions.has(index) || this.unknown.some(({ name }) => stemOf(name) === index))
      throw modelError(variable.name.place, `An index must be a column of the data, and ${index} is none.`);
    const source = { name: index === "row" ? undefined : index, lag: 0, isIndex: true };
    return { ...this.parameter(variable), index: this.columns.leafOf(index, source) };
  }

  /** Every definition is bound, so that a fault in one shows even if nothing uses it. */
  derived(indexed: readonly IndexedParameter[]): Derived[] {
    const hasLevel = dependenceOnAny(indexed.map(({ leaf }) => leaf));
    const isDerived = (x: Node): boolean => hasTheta(x) && !hasRow(x) && !hasLevel(x);
    const namesOnlyScalars = (name: string): boolean => {
      const leaves = [...(this.leavesNamed.get(name) ?? [])];
      return leaves.length > 0 && leaves.every(isDerived);
    };
    return [...this.roles.definitions]
      .map(([name, { place }]) => ({ name, value: this.scope({ kind: "name", name, place }) }))
      .filter(({ name, value }) =>
        isConstant(value) ? Number.isFinite(value.value) && namesOnlyScalars(name) : isDerived(value),
      );
  }
}

/** A categorical likelihood, whose first k − 1 probabilities become the last parameters. */
function defineSimplex(roles: Roles, dirichlet: Variable): Definition {
  const [variable, ...more] = [...roles.observed, ...roles.indexed];
  if (more.length > 0) throw modelError(more[0].name.place, "A model with a dirichlet prior can have only one column.");
  const priors = roles.priors.filter((prior) => prior !== dirichlet);
  const columns = new Columns(roles.observed);
  const binder = new Binder({ ...roles, priors }, columns);
  const { simplex, likelihood, sticks } = readSimplex(variable, dirichlet, binder.scopeOfPrior(), priors.length);
  columns.sources[0] = { ...columns.sources[0], support: wholeNumbers(simplex.size - 1) };
  const ofData = { columns: columns.names, sources: columns.sources, order: roles.order, simplex };
  if (!likelihood) return ofData;
  const parameters = [...priors.map((prior) => binder.parameter(prior)), ...sticks];
  const derived = binder.derived([]);
  if (columns.names.length > 1) {
    const message = `A definition beside a dirichlet prior can use only scalar parameters, and ${columns.names[1]} is none.`;
    throw modelError(dirichlet.name.place, message);
  }
  const observed = columns.observe(0, likelihood);
  const likelihoodAt = (theta: readonly Node[]): Law => categoricalOf(theta.slice(priors.length, parameters.length));
  return {
    ...ofData,
    structure: {
      columns: columns.names,
      sources: columns.sources,
      leaves: [observed],
      observed,
      likelihood,
      parameters,
      indexed: [],
      derived,
      likelihoodAt,
      observedAt: (theta) => [{ leaf: observed, law: likelihoodAt(theta) }],
    },
  };
}

export function define(roles: Roles): Definition {
  const dirichlet = roles.priors.find(isSimplex);
  if (dirichlet) return defineSimplex(roles, dirichlet);
  const columns = new Columns(roles.observed);
  const binder = new Binder(roles, columns);
  const parameters = roles.priors.map((variable) => binder.parameter(variable));
  const observed = binder.observedLaws();
  const indexed = roles.indexed.map((variable) => binder.indexedParameter(variable));
  const likelihood = jointLawOf(observed);
  const derived = binder.derived(indexed);
  const observedAt = (theta: readonly Node[]): Observed[] => new Binder(roles, columns, theta).observedLaws();
  const structure = {
    columns: columns.names,
    sources: columns.sources,
    leaves: columns.all(),
    observed: columns.observe(0, likelihood),
    likelihood,
    parameters,
    indexed,
    derived,
    likelihoodAt: (theta: readonly Node[]) => jointLawOf(observedAt(theta)),
    observedAt,
  };
  return { columns: columns.names, sources: columns.sources, order: roles.order, structure };
}
