// A quadrature rule for a row: the product of a rule for each variable given those before it. An adaptive rule has
// hundreds of nodes, so each variable gets the smallest Gauss rule that gives the same means of some probes. Where even
// that product is too large, normal covariates are turned onto the directions that matter (./ridge.ts), and failing
// that, all variables but the last take their values from a randomly shifted lattice.
import { AsymbayesError } from "../../errors.js";
import type { ProgramRecord } from "../../kernel/jobs.js";
import { evaluate, latticePoints } from "../../kernel/programs.js";
import { abs } from "../../model/graph/algebra.js";
import { type Node, node } from "../../model/graph/node.js";
import { total } from "../../model/graph/total.js";
import { compile } from "../../model/program/compile.js";
import { Conditional, type Run, type Size, type Steps } from "./conditional.js";
import { guidesByVariable } from "./guides.js";
import { afterSteps, byAllRows, byOneRow, firstNodes, type Nodes, type Step } from "./nodes.js";
import { normalBlockOf, ridgeRuleOf } from "./ridge.js";
import { isDiscrete, type ListedRows, parentsOf, type RowLaw } from "./row-law.js";

/** The errors of a rule in the means of the probes, each as a share of 1 plus its mean size. */
export interface Accuracy {
  readonly means: number;
  /** That of the probe for higher moments. */
  readonly higher: number;
}

/** What a rule must hold for. */
export interface Demand {
  /** Functions that are never negative, and grow as fast as anything that is summed. */
  readonly guides: readonly Node[];
  /** Functions of about size 1 whose means must be right. */
  readonly probes: readonly Node[];
  /** One whose mean is needed to a few digits. */
  readonly higher?: Node;
}

export interface Request extends Run {
  /** Whether the probe for higher moments counts. A fine rule that cannot hold for it is not made. */
  readonly withHigher?: boolean;
  /** Whether nodes must come near the ends of each support, as no Gauss rule's do. */
  readonly keepsEnds?: boolean;
  /** The choices of a rule for inputs next to these, which then serve again. */
  readonly like?: RowRule["choices"];
}

/** One way to give a variable its values. */
export interface Choice {
  readonly isShared?: boolean;
  readonly size: Size;
  /** The nodes that it makes of one. */
  readonly growth: number;
  readonly accuracy: Accuracy;
}

export interface RowRule extends Nodes {
  readonly accuracy: Accuracy;
  /** On a lattice: the weights of one of its two shifts alone, and the error that the rule has beside the lattice's. */
  readonly half?: { readonly weights: Float64Array; readonly rest: number };
  /** For each variable, the ways that were tried, smallest first. */
  readonly choices: readonly (readonly Choice[])[];
}

interface Budget {
  /** The most nodes, beside those that listed rows need. */
  readonly most: number;
  /** So many nodes cost next to nothing, and let the rule serve at other θ too. */
  readonly least: number;
  /** The accuracies to try for, in turn. */
  readonly aims: readonly Accuracy[];
}

const aimsOf = (...pairs: number[][]): Accuracy[] => pairs.map(([means, higher]) => ({ means, higher }));
const FINE: Budget = { most: 2 ** 17, least: 2000, aims: aimsOf([1e-10, 1e-5], [1e-8, 1e-4], [1e-6, 1e-3], [2e-5, 0]) };
const COARSE: Budget = { most: 2 ** 11, least: 100, aims: aimsOf([1e-6, 1e-3], [1e-4, 2e-2]) };

const SIZES = [2, 3, 4, 5, 6, 8, 11, 16, 24, 34, 48];
/** A variable's rules are compared along so many lines, on each of which the other covariates are fixed. */
const LINES = 5;
/** The first lines lie far out, at these probabilities of every covariate. */
const OUTER_LINES = [0.01, 0.99];
/** The most nodes that listed rows may bring a rule to. */
const MOST_NODES = 4e6;
/** The dimensions of the lattice (assembly/importance/sequence.ts). */
const MOST_ON_LATTICE = 32;

const EXACT: Accuracy = { means: 0, higher: 0 };
const meets = ({ means, higher }: Accuracy, aim: Accuracy): boolean => means <= aim.means && higher <= aim.higher;
const productOf = (factors: readonly number[]): number => factors.reduce((a, b) => a * b, 1);

function sumOf(accuracies: readonly Accuracy[]): Accuracy {
  return accuracies.reduce((a, b) => ({ means: a.means + b.means, higher: a.higher + b.higher }), EXACT);
}

const stepOf = (steps: Steps, { isShared, size }: Pick<Choice, "isShared" | "size">): Step =>
  ((isShared && steps.shared) || steps.own)(size);

const budgetOf = ({ coarse }: Request): Budget => (coarse ? COARSE : FINE);

type Found = Omit<RowRule, "choices"> | undefined;

export class ProductRule {
  private readonly conditionals: readonly Conditional[];
  /** Sums each probe and its size. That for higher moments is the last. */
  private readonly probes: ProgramRecord;
  private ridgeRule?: ReturnType<typeof ridgeRuleOf>;

  constructor(
    private readonly law: RowLaw,
    { guides, probes, higher = node(0) }: Demand,
    /** The arguments of the true law and of the model's. */
    private readonly predictors: readonly Node[],
  ) {
    const own = guidesByVariable(law.variables, guides);
    this.conditionals = law.variables.map((variable, k) => new Conditional(variable, own[k], law.leaves.length));
    this.probes = compile([...probes, higher].flatMap((f) => [f, abs(f)].map((each) => total(each, node(1)))));
  }

  /** How far the means under one rule lie from those under another. */
  private comparison(reference: Nodes, { inputs, withHigher }: Request): (nodes?: Nodes) => Accuracy {
    const right = evaluate(this.probes, { inputs, points: reference });
    return (nodes) => {
      const own = nodes ? evaluate(this.probes, { inputs, points: nodes }) : [];
      const errors: number[] = [];
      for (let k = 0; k < right.length; k += 2) {
        const error = own[k] === right[k] ? 0 : Math.abs(own[k] - right[k]) / (1 + right[k + 1]);
        errors.push(error >= 0 ? error : Infinity);
      }
      return { means: Math.max(0, ...errors.slice(0, -1)), higher: withHigher ? errors[errors.length - 1] : 0 };
    };
  }

  /** The size of Gauss rule that each variable can have within the budget's least nodes. */
  private generousSize(request: Request): number {
    const rows = productOf(this.law.listed.map(({ weights }) => weights.length));
    const nodesAt = (size: number): number =>
      rows * productOf(this.conditionals.map(({ isListed }) => (isListed ? 2 : size)));
    return SIZES.findLast((size) => size <= 16 && nodesAt(size) <= budgetOf(request).least) ?? 0;
  }

  /** A variable's rules, from a generous size up to one that is accurate. `later` gives the rest of a row. */
  private choicesFor(
    k: number,
    steps: Steps,
    before: Nodes,
    later: readonly Step[],
    request: Request,
  ): Choice[] | undefined {
    const fullest = steps.own("full")(before);
    if (!fullest) return undefined;
    const full: Choice = { size: "full", growth: fullest.count / before.count, accuracy: EXACT };
    if (this.conditionals[k].isListed) return [full];
    const reference = afterSteps(fullest, later);
    if (!reference) return undefined;
    // A Gauss rule for a count has nodes between the whole numbers, which no later law could take.
    const isReducible = !this.law.variables[k].law.support.discrete || (later.length === 0 && !isDiscrete(this.law));
    const sizes = isReducible && !request.keepsEnds ? SIZES.filter((size) => 2 * size < full.growth) : [];
    const isShared = steps.shared !== undefined;
    const accuracyOf = this.comparison(reference, request);
    const generous = Math.min(this.generousSize(request), Math.max(...sizes));
    const choices: Choice[] = [];
    const unreduced: Size[] = isReducible && !request.keepsEnds ? ["coarse"] : [];
    for (const size of [
      ...sizes.filter((each) => each >= generous),
      ...unreduced,
      ...(isShared ? ["full" as const] : []),
    ]) {
      const nodes = stepOf(steps, { isShared, size })(before);
      const [growth, accuracy] = [(nodes?.count ?? 0) / before.count, accuracyOf(afterSteps(nodes, later))];
      // A coarse rule is made anew at each node, and may be worse there than on the lines.
      const known = size === "coarse" && !isShared ? sumOf([accuracy, { means: 1e-7, higher: 0 }]) : accuracy;
      choices.push({ isShared, size, growth, accuracy: known });
      if (meets(known, budgetOf(request).aims[0])) break;
    }
    return [...choices, full];
  }

  /** Steps that give each node one row of each list, and one value of each variable, at a point of a lattice. */
  private latticeSteps(steps: readonly Steps[], count: number, shifts: number, listed = this.law.listed): Step[] {
    const levels = latticePoints(listed.length + steps.length, count, shifts);
    if (count === LINES) for (const own of levels) own.set(OUTER_LINES);
    return [
      ...listed.map((rows, k) => byOneRow(rows, levels[k])),
      ...steps.map(({ quantile }, k) => quantile(levels[listed.length + k])),
    ];
  }

  /** The rules of each variable, from the last to the first, since one can only be judged once the later are summed. */
  private choices(steps: readonly Steps[], request: Request): Choice[][] | undefined {
    const { leaves, listed, variables } = this.law;
    const fixing = this.latticeSteps(steps, LINES, 1);
    const lines = [firstNodes(LINES, leaves.length)];
    for (const step of fixing.slice(0, -1)) lines.push(step(lines[lines.length - 1]) as Nodes);
    const all: Choice[][] = [];
    const later: Step[] = [];
    for (let k = variables.length - 1; k >= 0; k--) {
      const isAlone = k === 0 && listed.length === 0 && variables.length <= 2;
      const own = this.choicesFor(
        k,
        steps[k],
        isAlone ? firstNodes(1, leaves.length) : lines[listed.length + k],
        later,
        request,
      );
      if (!own) return undefined;
      all.unshift(own);
      // The quantile of a count would jump with its parents.
      const isSummed = later.length === 0 || (variables[k].law.support.discrete && parentsOf(variables[k]).length > 0);
      const best = own.find(({ accuracy }) => meets(accuracy, budgetOf(request).aims[0])) as Choice;
      later.unshift(isSummed ? stepOf(steps[k], best) : fixing[listed.length + k]);
    }
    return all;
  }

  /** The product of some lists of rows and the best choices that fit the budget, for the variables that are `left`. */
  private product(
    listed: readonly ListedRows[],
    left: readonly [Steps, readonly Choice[]][],
    request: Request,
  ): Found | "too large" {
    const { most, aims } = budgetOf(request);
    const rows = productOf(listed.map(({ weights }) => weights.length));
    const allowed = request.coarse
      ? most
      : Math.max(most, Math.min(MOST_NODES, 16 * rows), Math.min(4 * most, 128 * rows));
    const chosen = aims
      .map((aim) => left.map(([, own]) => own.find((each) => meets(each.accuracy, aim)) ?? own[own.length - 1]))
      .find((each) => rows * productOf(each.map(({ growth }) => growth)) <= allowed);
    if (!chosen) return "too large";
    const on = (lists: readonly ListedRows[]): Nodes | undefined =>
      afterSteps(firstNodes(1, this.law.leaves.length), [
        ...lists.map(byAllRows),
        ...chosen.map((choice, k) => stepOf(left[k][0], choice)),
      ]);
    const nodes = on(listed);
    if (!nodes) return undefined;
    const isChecked = listed.some(({ check }) => check);
    const ofRows = isChecked ? this.comparison(nodes, request)(on(listed.map((each) => each.check ?? each))) : EXACT;
    return { ...nodes, accuracy: sumOf([ofRows, ...chosen.map(({ accuracy }) => accuracy)]) };
  }

  /** The product with one rule for all the normal covariates, if they act through few predictors. */
  private onRidges(all: readonly [Steps, readonly Choice[]][], request: Request): Found {
    const { leaves, listed, variables } = this.law;
    const block = normalBlockOf(this.law);
    if (block.length < 3 || request.coarse) return undefined;
    this.ridgeRule ??= ridgeRuleOf(block, leaves.length, this.predictors);
    const fixing = this.latticeSteps(
      all.slice(0, -1).map(([steps]) => steps),
      LINES,
      1,
    );
    const rows = this.ridgeRule(request.inputs, afterSteps(firstNodes(LINES, leaves.length), fixing) as Nodes);
    const found =
      rows &&
      this.product(
        [...listed, rows],
        all.filter((_, k) => !block.includes(variables[k])),
        request,
      );
    return found !== "too large" && found && found.accuracy.means < 1e-4 ? found : undefined;
  }

  /** Two shifts of one lattice make the rule, and their difference is its error. */
  private onLattice(all: readonly [Steps, readonly Choice[]][], request: Request): Found {
    const { most, aims } = budgetOf(request);
    if (all.length > MOST_ON_LATTICE + 1)
      throw new AsymbayesError(
        "LIMIT",
        `At most ${MOST_ON_LATTICE} covariates can have a law in statements. Give them as columns.`,
      );
    const [steps, choices] = all[all.length - 1];
    const last = choices.find(({ accuracy }) => meets(accuracy, aims[1])) as Choice;
    let count = 128;
    while (4 * count * last.growth <= most) count *= 2;
    const { leaves, listed } = this.law;
    const earlier = all.slice(0, -1).map(([own]) => own);
    const on = (lists: readonly ListedRows[]): Nodes | undefined =>
      afterSteps(firstNodes(2 * count, leaves.length), [
        ...this.latticeSteps(earlier, count, 2, lists),
        stepOf(steps, last),
      ]);
    const nodes = on(listed);
    if (!nodes) return undefined;
    const weights = nodes.weights.map((weight, j) => (nodes.origins[j] < count ? 2 * weight : Number.MIN_VALUE));
    const half = this.comparison(nodes, request)({ ...nodes, weights });
    const ofRows = listed.some(({ check }) => check)
      ? this.comparison(nodes, request)(on(listed.map((each) => each.check ?? each)))
      : EXACT;
    const rest = sumOf([ofRows, last.accuracy]);
    return { ...nodes, accuracy: sumOf([half, half, rest]), half: { weights, rest: rest.means } };
  }

  /** The rule at some inputs, or `undefined` where a guide has no finite mean. */
  at(request: Request): RowRule | undefined {
    const steps = this.conditionals.map((each) => each.stepsAt(request));
    const choices = request.like ?? this.choices(steps, request);
    if (!choices) return undefined;
    const all = steps.map((own, k): [Steps, readonly Choice[]] => [own, choices[k]]);
    const product = this.product(this.law.listed, all, request);
    if (product === "too large" && request.withHigher && !request.coarse) return undefined;
    const found = product === "too large" ? (this.onRidges(all, request) ?? this.onLattice(all, request)) : product;
    return found && { ...found, choices };
  }
}
