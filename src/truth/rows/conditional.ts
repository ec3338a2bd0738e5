// Quadrature rules for one variable of a row, given the columns before it.
import { cached } from "../../cached.js";
import type { LawRecord, ProgramRecord } from "../../kernel/jobs.js";
import { exp } from "../../kernel/math.js";
import { joined } from "../../kernel/memory.js";
import { conditionalRules, emit } from "../../kernel/programs.js";
import type { SimpleFamily } from "../../model/distributions/family.js";
import { componentsOf, type Law, LOCATION_SCALE, logDensityAnywhere, withGaps } from "../../model/distributions/law.js";
import { variableOn } from "../../model/distributions/normalised.js";
import { FAMILIES } from "../../model/distributions/registry.js";
import { add, exp as expOf, max, min, mul } from "../../model/graph/algebra.js";
import { column, hasRow, is, isConstant, type Node, node, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Observed } from "../../model/structure.js";
import type { Support } from "../../model/support.js";
import { quantileOf, Rule } from "../../model/target/expectation.js";
import { gaussRule } from "./gauss.js";
import { type Branches, branched, type Nodes, type Step, withColumn } from "./nodes.js";
import { hasParts, outOfRange, parentsOf } from "./row-law.js";

/** A law on no more values is listed, and needs no rule. */
const MOST_LISTED = 64;
/** A rule may fail, or an argument be out of range, at nodes that weigh less than this. */
const NEGLIGIBLE = 1e-14;

/** The values of a law that has few. */
export function valuesOf({ support: { discrete, values, lower, upper } }: Law): readonly number[] | undefined {
  if (!discrete || values) return values;
  const isFew = isConstant(lower) && isConstant(upper) && upper.value - lower.value < MOST_LISTED;
  return isFew ? Array.from({ length: upper.value - lower.value + 1 }, (_, k) => lower.value + k) : undefined;
}

/** A variable as location + scale · Z, where the law of Z is the same in every row. */
export function standardFormOf(variable: Observed): { location: Node; scale: Node; law: Law } | undefined {
  const { law } = variable;
  if (parentsOf(variable).length === 0) return { location: node(0), scale: node(1), law };
  const place = LOCATION_SCALE.includes(law.family) ? law.args.length - 2 : -1;
  if (place < 0 || law.args.slice(0, place).some(hasRow)) return undefined;
  const family = FAMILIES.get(law.family) as SimpleFamily<string>;
  const args = [...law.args.slice(0, place), node(0), node(1)];
  const standard = family.of(Object.fromEntries(family.parameters.map((name, k) => [name, args[k]])));
  return { location: law.args[place], scale: law.args[place + 1], law: standard };
}

export interface Atom {
  readonly value: Node;
  readonly logMass: Node;
}

/** A stretch over which a law is one smooth density, or one run of whole numbers. */
export interface Stretch {
  readonly support: Support;
  logDensity(y: Node): Node;
}

/** A censored end is an atom, and each component of a mixture has a rule of its own. */
export function partsOf(whole: Law): { atoms: Atom[]; stretches: Stretch[] } {
  const [atoms, stretches] = [[] as Atom[], [] as Stretch[]];
  for (const { logWeight, law } of hasParts(whole) ? componentsOf(whole) : [{ logWeight: node(0), law: whole }]) {
    const { censored, support } = law;
    const ends = censored && !support.discrete ? [censored.ends.lower, censored.ends.upper] : undefined;
    const values = valuesOf(law)?.map((value) => node(value)) ?? ends?.filter((end) => Math.abs(end.value) < Infinity);
    for (const value of values ?? [])
      atoms.push({ value, logMass: add(logWeight, ends ? law.logDensity(value) : logDensityAnywhere(law, value)) });
    if (values && !ends) continue;
    const inner = ends ? (censored?.whole as Law) : law;
    const [lower, upper] = [inner.support.lower, inner.support.upper];
    stretches.push({
      support: ends ? { ...inner.support, lower: max(lower, ends[0]), upper: min(upper, ends[1]) } : support,
      logDensity: (y) => add(logWeight, withGaps(inner, y)),
    });
  }
  return { atoms: atoms.filter(({ logMass }) => !is(logMass, -Infinity)), stretches };
}

interface StretchRule {
  readonly leaves: readonly Node[];
  readonly tabulator: ProgramRecord;
  law(coarse: boolean): LawRecord;
}

function stretchRuleOf(leaf: Node, { support, logDensity }: Stretch, guides: readonly Node[]): StretchRule {
  const y = variableOn(support);
  const rule = new Rule(y, support, logDensity(y), guides.map(substitution(new Map([[leaf, y]]))));
  const laws: LawRecord[] = [];
  return {
    leaves: rule.leaves,
    tabulator: rule.tabulator([y]),
    law: (coarse) => (laws[Number(coarse)] ??= rule.compileLaw([0], coarse ? { tolerance: 2e-6, coarse } : undefined)),
  };
}

function joinedBranches(parts: readonly Branches[]): Branches {
  if (parts.length === 1) return parts[0];
  const all = (of: (part: Branches) => Float64Array): Float64Array => joined(parts.map(of));
  return {
    values: all(({ values }) => values),
    weights: all(({ weights }) => weights),
    importance: all(({ importance, weights }) => importance ?? weights),
  };
}

/** What the rules of one product share. */
export interface Run {
  readonly inputs: readonly number[];
  /** Whether few nodes matter more than the last digits. */
  readonly coarse: boolean;
}

/** How far an adaptive rule is reduced: to a Gauss rule of so many nodes, to about a third of its nodes, or not at all. */
export type Size = number | "coarse" | "full";

/** The ways to give one variable its values, at some inputs. */
export interface Steps {
  /** An adaptive rule at each node. */
  own(size: Size): Step;
  /** The rule of one node, moved and scaled to the others; where the law allows that. */
  readonly shared?: (size: Size) => Step;
  /** One value at each node: the quantile at the probability which `levels` has for its origin. */
  quantile(levels: Float64Array): Step;
}

export class Conditional {
  /** Whether it has so few values that they are all listed. */
  readonly isListed: boolean;
  private readonly atoms: number;
  /** Emits the margin of the arguments, the location, the scale, and each atom's value and mass. */
  private readonly outline: ProgramRecord;
  private readonly canShare: boolean;
  private readonly stretches: readonly StretchRule[];
  /** It reads the probability from a column behind the row's. */
  private readonly quantiles: ProgramRecord;

  /** The rules also hold for the `guides`, which may use this variable and those before it. */
  constructor(
    private readonly variable: Observed,
    guides: readonly Node[],
    columns: number,
  ) {
    const { leaf, law } = variable;
    const { atoms, stretches } = partsOf(law);
    const standard = standardFormOf(variable);
    const { location = node(0), scale = node(1), law: unscaled = law } = standard ?? {};
    const ofAtoms = atoms.flatMap(({ value, logMass }) => [value, expOf(logMass)]);
    this.isListed = stretches.length === 0;
    this.atoms = atoms.length;
    this.outline = compile([], { emits: [law.requirements.reduce(min, node(0)), location, scale, ...ofAtoms] });
    this.canShare = standard !== undefined && !this.isListed;
    this.stretches = stretches.map((stretch) => stretchRuleOf(leaf, stretch, guides));
    const y = variableOn(unscaled.support);
    // A law with parts has no quantile function here, and a plain draw serves with a larger error.
    const value = hasParts(law) ? law.draw() : quantileOf(y, unscaled.support, withGaps(unscaled, y), column(columns));
    this.quantiles = compile([], { emits: [add(location, mul(scale, value))] });
  }

  private outlineAt(nodes: Nodes, { inputs }: Run): Float64Array[] {
    const [margins, ...rest] = emit(this.outline, 3 + 2 * this.atoms, { inputs, points: nodes });
    if (margins.some((margin, j) => !(margin >= 0) && nodes.weights[j] > NEGLIGIBLE)) throw outOfRange();
    return rest;
  }

  /** The parts of the rule at some of the nodes. A node at which they miss some of the law's mass has none. */
  private partsAt(nodes: Nodes, places: readonly number[], run: Run): Branches[][] {
    const [, , ...ofAtoms] = this.outlineAt(nodes, run);
    const found = this.stretches.map(({ leaves, tabulator, law }) => {
      const given = places.flatMap((j) =>
        leaves.map(({ op, value }) => (op === Op.Input ? (run.inputs[value] ?? 0) : nodes.columns[value][j])),
      );
      return conditionalRules(law(run.coarse), tabulator, given, places.length);
    });
    return places.map((j, i) => {
      const parts: Branches[] = found.flatMap((rules) => {
        const { logMass, weights: guided, guide, values } = rules[i];
        if (values.length === 0) return [];
        const plain = guided.map((weight, k) => weight / guide[k]);
        const [share, mass] = [exp(logMass), plain.reduce((a, b) => a + b)];
        const weights = plain.map((weight) => (share * weight) / mass);
        return [{ values, weights, importance: weights.map((weight, k) => Math.max(weight, share * guided[k])) }];
      });
      if (this.atoms > 0) {
        const atoms = { values: new Float64Array(this.atoms), weights: new Float64Array(this.atoms) };
        for (let k = 0; k < this.atoms; k++) {
          atoms.values[k] = ofAtoms[2 * k][j];
          atoms.weights[k] = ofAtoms[2 * k + 1][j];
        }
        parts.push(atoms);
      }
      const mass = parts.reduce((sum, { weights }) => weights.reduce((a, b) => a + b, sum), 0);
      if (!(Math.abs(mass - 1) < (run.coarse ? 1e-3 : 1e-6))) return [];
      for (const { weights } of parts) for (let k = 0; k < weights.length; k++) weights[k] /= mass;
      return parts;
    });
  }

  stepsAt(run: Run): Steps {
    const { leaf } = this.variable;
    const least = run.coarse ? 1e-13 : 1e-22;
    const reduced = (parts: readonly Branches[], size: Size): Branches => {
      const isReduced = (k: number): boolean => k < parts.length - 1 || this.atoms === 0;
      return joinedBranches(
        parts.map((part, k) => (typeof size === "number" && isReduced(k) ? gaussRule(part, size) : part)),
      );
    };
    // The sizes of a rule are tried on the same nodes.
    const partsOn = cached((nodes: Nodes, coarse: boolean) =>
      this.partsAt(nodes, [...nodes.weights.keys()], { ...run, coarse }),
    );
    const standards: Branches[][] = [];

    const own: Steps["own"] = (size) => (nodes) => {
      const parts = partsOn(nodes, size === "coarse");
      if (parts.some(({ length }, j) => length === 0 && nodes.weights[j] > NEGLIGIBLE)) return undefined;
      return branched(nodes, leaf, (j) => reduced(parts[j], size), least);
    };
    const shared: Steps["shared"] = (size) => (nodes) => {
      const [locations, scales] = this.outlineAt(nodes, run);
      const heaviest = nodes.weights.indexOf(nodes.weights.reduce((a, b) => Math.max(a, b)));
      const coarse = size === "coarse";
      standards[Number(coarse)] ??= this.partsAt(nodes, [heaviest], { ...run, coarse })[0].map((part) => ({
        ...part,
        values: part.values.map((value) => (value - locations[heaviest]) / scales[heaviest]),
      }));
      const standard = standards[Number(coarse)];
      if (standard.length === 0) return undefined;
      const rule = reduced(standard, size);
      const moved = { ...rule, values: rule.values.slice() };
      const movedTo = (j: number): Branches => {
        for (let k = 0; k < rule.values.length; k++) moved.values[k] = locations[j] + scales[j] * rule.values[k];
        return moved;
      };
      return branched(nodes, leaf, movedTo, least);
    };
    const quantile: Steps["quantile"] = (levels) => (nodes) => {
      const points = { ...nodes, columns: [...nodes.columns, nodes.origins.map((origin) => levels[origin])] };
      const stream = [Math.floor(levels[0] * 2 ** 40), leaf.value] as const;
      return withColumn(nodes, leaf, emit(this.quantiles, 1, { inputs: run.inputs, points, stream })[0]);
    };
    return { own, shared: this.canShare ? shared : undefined, quantile };
  }
}
