// Binds the options `truth` and `covariates` to a model's columns, so that each column has a law given the earlier rows.
import { AsymbayesError } from "../../errors.js";
import { isList, labelsIn, matchesIn, toDoubles } from "../../inference/rows.js";
import { LIMITS } from "../../limits.js";
import { column, type Node, nodesOf } from "../../model/graph/node.js";
import { expressionOf } from "../../model/notation/expression.js";
import { parseDistribution, parseModel } from "../../model/notation/parser.js";
import { modelError, type Name, type Syntax } from "../../model/notation/syntax.js";
import { lawOutsideModel } from "../../model/standalone.js";
import { stemOf, type Variable } from "../../model/statements.js";
import type { ColumnSource, Observed } from "../../model/structure.js";
import { badOption, isPlainRecord } from "../../options.js";
import { nearSpelling } from "../../spelling.js";
import type { Columns } from "./own-columns.js";
import { type ListedRows, parentsOf, type RowLaw, withoutRepeats } from "./row-law.js";

/** Statements such as `"x ~ normal(0, 1); z ~ bernoulli(0.3)"`, or columns, whose rows are drawn with equal probability. */
export type CovariatesOption =
  | string
  | Readonly<Record<string, ArrayLike<number | string | boolean>>>
  | readonly Readonly<Record<string, number | string | boolean>>[];

/** The columns that were given as `covariates`, by name. */
export type Design = Readonly<Record<string, ArrayLike<unknown>>>;

/** A column that holds what another held one row earlier. */
export interface Lag {
  readonly leaf: Node;
  readonly from: Node;
}

/** The law of a row given its lags. */
export interface Process extends RowLaw {
  readonly sources: readonly ColumnSource[];
  /** Those of `variables` that the model observes. */
  readonly observed: readonly Observed[];
  readonly lags: readonly Lag[];
}

const optionError = (message: string): AsymbayesError => new AsymbayesError("OPTION", message);

/** The columns in the option `covariates`, unless it is text or left out. */
export function designIn(option: unknown): Design | undefined {
  if (option === undefined || typeof option === "string") return undefined;
  if (Array.isArray(option) && isPlainRecord(option[0])) {
    const cellsOf = (name: string): unknown[] => Array.from(option, (row) => row?.[name]);
    return Object.fromEntries(Object.keys(option[0]).map((name) => [name, cellsOf(name)]));
  }
  const columns = isPlainRecord(option) ? Object.values(option) : [];
  if (!isPlainRecord(option) || !columns.every((each) => isList(each) && each.length > 0))
    throw badOption("covariates", 'statements such as "x ~ normal(0, 1)", or columns by name with some rows', option);
  if (new Set(columns.map((each) => (each as ArrayLike<unknown>).length)).size > 1)
    throw optionError("The columns in covariates must have the same number of rows.");
  return option as Design;
}

function cellsOf(design: Design, { name = "", equals }: ColumnSource): Float64Array {
  try {
    const cells =
      equals === undefined ? toDoubles(design[name], name) : matchesIn(labelsIn(design[name], name), name, equals);
    if (cells.every(Number.isFinite)) return cells;
  } catch (error) {
    throw error instanceof AsymbayesError ? optionError(`In the option covariates: ${error.message}`) : error;
  }
  throw optionError(`The column ${name} in covariates must hold finite numbers.`);
}

class ProcessBinder {
  readonly leaves: Node[];
  readonly sources: ColumnSource[];
  private readonly variables = new Map<string, Variable>();
  private readonly definitions = new Map<string, Syntax>();
  private readonly defined = new Map<string, Node | "underway">();

  constructor(private readonly structure: Columns) {
    this.leaves = [...structure.leaves];
    this.sources = [...structure.sources];
  }

  /** `refused` names what the statements must leave alone. */
  read(text: string, refused: (name: string) => string | undefined): void {
    for (const { role, variables, right } of parseModel(text)) {
      for (const name of variables) {
        const isTwice = this.variables.has(name.name) || this.definitions.has(name.name);
        const isParameter = this.structure.parameters.some((each) => each.name === name.name);
        const cause =
          refused(name.name) ??
          (isTwice ? `${name.name} is given twice` : undefined) ??
          (name.of || (isParameter && role !== "defined") ? `${name.name} is no column of the data` : undefined);
        if (cause) throw modelError(name.place, `${cause}.`);
        if (role === "defined") this.definitions.set(name.name, right);
        else this.variables.set(name.name, { name, distribution: right, vector: variables });
      }
    }
  }

  /** A truth that is a distribution alone is that of the first observed column. */
  readDistribution(text: string): void {
    const distribution = parseDistribution(text);
    const name: Name = { kind: "name", name: this.sources[0].name as string, place: distribution.place };
    this.variables.set(name.name, { name, distribution, vector: [name] });
  }

  leafOf({ name, lag, equals }: ColumnSource): Node {
    const place = this.sources.findIndex((each) => each.name === name && each.lag === lag && each.equals === equals);
    if (place >= 0) return this.leaves[place];
    this.sources.push({ name, lag, equals });
    return this.leaves[this.leaves.push(column(this.leaves.length, equals === undefined ? undefined : [0, 1])) - 1];
  }

  private readonly scope = (used: Name): Node => {
    const name = stemOf(used);
    if (this.definitions.has(used.name)) return this.definitionOf(used);
    if (used.of?.index !== undefined || this.structure.parameters.some((each) => each.name === name))
      throw modelError(
        used.place,
        `A truth or a covariate's law has no free parameter. Write a number for ${used.name}.`,
      );
    return this.leafOf({ name, lag: used.of?.lag ?? 0, equals: used.of?.equals });
  };

  private definitionOf({ name, place }: Name): Node {
    if (this.defined.get(name) === "underway") throw modelError(place, `The definition of ${name} uses itself.`);
    if (this.defined.size > LIMITS.nesting)
      throw new AsymbayesError("LIMIT", `A truth can have at most ${LIMITS.nesting} definitions.`);
    if (!this.defined.has(name)) {
      this.defined.set(name, "underway");
      this.defined.set(name, expressionOf(this.definitions.get(name) as Syntax, this.scope));
    }
    return this.defined.get(name) as Node;
  }

  /** The law that the statements give a column, if they give one. A defined column is no draw of its own. */
  lawOf(name: string): Observed["law"] | undefined {
    const variable = this.variables.get(name);
    if (!variable) return undefined;
    const { distribution, vector } = variable;
    const earlier = vector.slice(0, vector.indexOf(variable.name)).map(this.scope);
    const own = this.leafOf({ name, lag: 0 });
    const law = lawOutsideModel(distribution, {
      scope: this.scope,
      variable: name,
      vector: { size: vector.length, earlier },
    });
    if (nodesOf([law.draw()]).includes(own))
      throw modelError(distribution.place, `The law of ${name} cannot use ${name} itself.`);
    return law;
  }

  missing({ name = "", equals, support }: ColumnSource, design: Design | undefined, option: string): AsymbayesError {
    if (support)
      return optionError(`The option ${option} leaves out ${name}, which is observed. Add "${name} ~ …" to it.`);
    if (equals !== undefined)
      return optionError(`${name} is compared with text, so the option covariates must give it as a column.`);
    if (this.definitions.has(name))
      return optionError(`The covariate ${name} needs a law, and not a definition. Define it in the model instead.`);
    const advice =
      nearSpelling(name, [...this.variables.keys(), ...Object.keys(design ?? {})]) ||
      ` Add it to the option covariates, as in "${name} ~ normal(0, 1)" or as a column, or give it a prior if it is a parameter.`;
    return optionError(`There is no law for the covariate ${name}.${advice}`);
  }
}

/** Each variable after those that its law uses. */
function parentsFirst(variables: readonly Observed[], sources: readonly ColumnSource[]): Observed[] {
  const ordered: Observed[] = [];
  const visit = (variable: Observed, path: readonly Observed[]): void => {
    if (path.includes(variable)) {
      const names = [...path.slice(path.indexOf(variable)), variable].map(({ leaf }) => sources[leaf.value].name);
      throw optionError(`The laws of the columns depend on each other in a cycle: ${names.join(" → ")}.`);
    }
    if (ordered.includes(variable)) return;
    const parents = parentsOf(variable);
    for (const other of variables) if (parents.includes(other.leaf)) visit(other, [...path, variable]);
    ordered.push(variable);
  };
  for (const variable of variables) visit(variable, []);
  return ordered;
}

export interface ProcessOptions {
  /** The true parameters as nodes, or the text of the option `truth`. */
  readonly truth: readonly Node[] | string;
  readonly covariates: unknown;
  /** The name of the option that gives the truth, for messages. */
  readonly option?: string;
  /** Whether a last column holds the number of the row that was drawn from the design. */
  readonly numbersRows?: boolean;
}

export function processOf(structure: Columns, options: ProcessOptions): Process {
  const { truth, covariates, option = "truth", numbersRows } = options;
  const binder = new ProcessBinder(structure);
  const { leaves, sources } = binder;
  const isObserved = (name: string): boolean => structure.sources.some((each) => each.name === name && each.support);
  const design = designIn(covariates);
  if (typeof truth === "string" && truth.includes("~")) binder.read(truth, () => undefined);
  else if (typeof truth === "string") binder.readDistribution(truth);
  if (typeof covariates === "string")
    binder.read(covariates, (name) =>
      isObserved(name) ? `${name} is observed, so the truth gives its law` : undefined,
    );

  const inFamily = typeof truth === "string" ? [] : structure.observedAt(truth);
  const [observed, drawn, listed, lags] = [[...inFamily], [] as Observed[], [] as Node[], [] as Lag[]];
  // A law may bring further columns, which join the end of the list.
  for (let place = 0; place < sources.length; place++) {
    const [source, leaf] = [sources[place], leaves[place]];
    const { name = "", lag, equals, support } = source;
    if (lag > LIMITS.truthLags)
      throw new AsymbayesError("LIMIT", `Under a truth, a lag can be at most ${LIMITS.truthLags} rows.`);
    if (lag > 0) lags.push({ leaf, from: binder.leafOf({ name, lag: lag - 1, equals }) });
    if (lag > 0 || inFamily.some((each) => each.leaf === leaf)) continue;
    const law = equals === undefined ? binder.lawOf(name) : undefined;
    if (law) (support ? observed : drawn).push({ leaf, law });
    else if (design && Object.hasOwn(design, name) && !isObserved(name)) listed.push(leaf);
    else throw binder.missing(source, design, option);
  }

  const variables = parentsFirst([...drawn, ...observed], sources);
  const follower = drawn.find((each) => parentsOf(each).some((parent) => sources[parent.value].support));
  if (follower) {
    const name = sources[follower.leaf.value].name;
    throw optionError(`The covariate ${name} cannot depend on an observed column of its own row. Observe it too.`);
  }
  const process = { leaves, sources, variables, observed, lags };
  if (!design || listed.length === 0) return { ...process, listed: [] };
  const columns = listed.map(({ value }) => cellsOf(design, sources[value]));
  if (!numbersRows) return { ...process, listed: [withoutRepeats(listed, columns)] };
  const rows: ListedRows = {
    leaves: [...listed, binder.leafOf({ lag: 0 })],
    columns: [...columns, columns[0].map((_, row) => row)],
    weights: columns[0].map(() => 1 / columns[0].length),
  };
  return { ...process, listed: [rows] };
}
