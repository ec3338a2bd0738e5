// Integrals over one variable as nodes of the graph: normalising constants, expectations and quantiles.
import type { LawRecord, ProgramRecord, SubroutineRecord } from "../../kernel/jobs.js";
import { add, div, log, mul, sub, sum } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import {
  column,
  dependenceOn,
  hasRow,
  hasTheta,
  input,
  is,
  isConstant,
  isLeaf,
  make,
  type Node,
  newId,
  node,
  nodesOf,
  Op,
  type Subroutine,
} from "../graph/node.js";
import { isNonNegative, rangeOf } from "../graph/range.js";
import { solver } from "../graph/solve.js";
import { substitution } from "../graph/substitute.js";
import { splitByTheta } from "../graph/terms.js";
import { compile } from "../program/compile.js";
import type { Support } from "../support.js";
import { featuresOf } from "./features.js";
import { compileTarget } from "./target.js";
import { cuspTransform, type Transform, transformOf } from "./transform.js";

export interface RuleSettings {
  /** The error estimate to reach. The real error of a full rule is far smaller. */
  readonly tolerance: number;
  /** Whether to keep only the Gauss nodes of each panel. */
  readonly coarse?: boolean;
  readonly inverts?: boolean;
  /** Whether the results are interpolated in the only leaf. */
  readonly tabulates?: boolean;
}

const FINE: RuleSettings = { tolerance: 1e-11 };

/** A location in the density, to count `y` from: a narrow peak far out then keeps its digits. */
function centerOf(y: Node, shape: Node): Node | undefined {
  const isOffset = ({ op, args }: Node): boolean => op === Op.Sub && args[0] === y && !hasTheta(args[1]);
  return nodesOf([shape]).find(isOffset)?.args[1];
}

/** Where the functions divide by a |y − c|, as the derivatives of its powers do. */
function cuspOf(y: Node, functions: readonly Node[]): Node | undefined {
  const poles = nodesOf(functions).flatMap(({ op, args }) =>
    op === Op.Div && args[1].op === Op.Abs ? args[1].args : [],
  );
  return poles.flatMap((pole) => solver(y)(pole) ?? [])[0];
}

/**
 * A quadrature rule for the density exp(`shape`) of `y`, as a function of the other leaves of `shape`. The panels
 * are chosen for the density times a guide: 1 plus those `functions` that are never negative. So the rule also
 * holds for them and for what they bound, and it finds out where their mean is infinite.
 * Result 0 is the log of the density's integral, and the others are expectations.
 */
export class Rule implements Subroutine {
  readonly id: number = newId();
  /** The leaves that the rule depends on. */
  readonly leaves: readonly Node[];
  /** In the inner leaves, which stand for `leaves` as inputs. */
  private readonly transform: Transform;
  private readonly guide: Node;
  private readonly inputs: readonly Node[];
  private readonly logDensity: Node;
  private readonly inward: (x: Node) => Node;
  private readonly integrands: Node[] = [node(1)];

  constructor(
    y: Node,
    support: Support,
    shape: Node,
    functions: readonly Node[],
    private readonly settings: RuleSettings = FINE,
  ) {
    const used = nodesOf([shape, support.lower, support.upper, ...functions]);
    this.leaves = used.filter((x) => x !== y && isLeaf(x));
    this.inputs = this.leaves.map((leaf, index) => input(index, rangeOf(leaf)));
    const pairs = this.leaves.map((leaf, index) => [leaf, this.inputs[index]] as const);
    const onInputs = substitution(new Map(pairs));
    const ends = { ...support, lower: onInputs(support.lower), upper: onInputs(support.upper) };
    const cusp = is(ends.lower, -Infinity) && is(ends.upper, Infinity) && cuspOf(y, functions.map(onInputs));
    this.transform = cusp ? cuspTransform(cusp) : transformOf(ends, 0, centerOf(y, onInputs(shape)));
    this.inward = substitution(new Map([...pairs, [y, this.transform.value]]));
    this.logDensity = add(this.inward(shape), this.transform.logJacobian);
    this.guide = add(1, sum(functions.filter(isNonNegative).map(this.inward)));
  }

  /** The node for the expectation of a function of `y` and `leaves`. */
  mean(f: Node): Node {
    return this.innerMean(this.inward(f), this.leaves);
  }

  /** The `y` at a value of the rule's coordinate. */
  valueAt(coordinate: Node): Node {
    const outward = new Map(this.inputs.map((inner, index) => [inner, this.leaves[index]]));
    return substitution(outward.set(this.transform.coordinate, coordinate))(this.transform.value);
  }

  private innerMean(f: Node, at: readonly Node[]): Node {
    if (!this.integrands.includes(f)) this.integrands.push(f);
    return make(Op.Call, at, this.integrands.indexOf(f), this);
  }

  /** ∂ log ∫p = E ∂log p, and ∂ E f = E ∂f + Cov(f, ∂log p). */
  slope(result: number, argument: number, at: readonly Node[]): Node {
    const d = differentiator(this.inputs[argument]);
    const score = d(this.logDensity);
    const meanScore = this.innerMean(score, at);
    if (result === 0) return meanScore;
    const f = this.integrands[result];
    return sub(this.innerMean(add(d(f), mul(f, score)), at), mul(this.innerMean(f, at), meanScore));
  }

  private onNodes(): (x: Node) => Node {
    const { coordinate } = this.transform;
    return substitution(new Map([[coordinate, column(0, rangeOf(coordinate))]]));
  }

  /** A program for the rule's nodes. It emits what their weights must be divided by, then the functions of `y`. */
  tabulator(functions: readonly Node[]): ProgramRecord {
    return compile([], { emits: [this.guide, ...functions.map(this.inward)].map(this.onNodes()) });
  }

  record(results: readonly number[]): SubroutineRecord {
    const law = this.compileLaw(results);
    return this.settings.tabulates ? { tabulatedLaw: { law, isPositive: isNonNegative(this.leaves[0]) } } : { law };
  }

  /** The job of assembly/quadrature/law.ts that gives these results. */
  compileLaw(results: readonly number[], settings: RuleSettings = this.settings): LawRecord {
    const { transform, guide, inputs } = this;
    const { fixed, varying } = splitByTheta(this.logDensity);
    const logDensity = add(varying, log(guide));
    const features = featuresOf(logDensity, [transform]);

    const atNode = this.onNodes();
    const overRule = (f: Node): Node => {
      const term = atNode(div(f, guide));
      return hasRow(term) ? make(Op.Total, [term, node(1)]) : term;
    };
    const mass = overRule(node(1));
    const logIntegral = sum([fixed, input(inputs.length), log(mass)]);
    const target = compileTarget({ transforms: [transform], logDensity, features });
    const sums = results.map((result) => (result === 0 ? logIntegral : div(overRule(this.integrands[result]), mass)));
    const { tolerance, coarse = false, inverts = false } = settings;
    return { leaves: inputs.length, tolerance, coarse, inverts, target, sums: compile(sums) };
  }
}

/** log ∫ exp(shape) dy over a support, and the means of some functions of `y` under that density. */
export function integrateOut(
  y: Node,
  support: Support,
  shape: Node,
  functions: readonly Node[] = [],
  tolerance: number = FINE.tolerance,
): { logIntegral: Node; means: Node[] } {
  const rule = new Rule(y, support, shape, functions, { tolerance });
  return { logIntegral: make(Op.Call, rule.leaves, 0, rule), means: functions.map((f) => rule.mean(f)) };
}

/** The one expression through which all else enters a density and its support, if there is one. */
function onlyArgumentOf(y: Node, roots: readonly Node[]): Node | undefined {
  const hasY = dependenceOn(y);
  const parts = nodesOf(roots, (x) => !hasY(x)).filter((x) => !hasY(x) && !isConstant(x));
  const isOnly = (x: Node): boolean =>
    !isConstant(x) && nodesOf(parts, (each) => each === x).every((each) => each === x || !isLeaf(each));
  return nodesOf(parts).findLast(isOnly);
}

/** log ∫ exp(shape) dy, where it is wanted at many θ. With one argument it comes from a table that grows as needed. */
export function logNormaliser(y: Node, support: Support, shape: Node): Node {
  const argument = onlyArgumentOf(y, [shape, support.lower, support.upper]);
  if (!argument) return integrateOut(y, support, shape).logIntegral;
  const onLeaf = substitution(new Map([[argument, input(0, rangeOf(argument))]]));
  const ends = { ...support, lower: onLeaf(support.lower), upper: onLeaf(support.upper) };
  return make(Op.Call, [argument], 0, new Rule(y, ends, onLeaf(shape), [], { ...FINE, tabulates: true }));
}

/** The quantile of the density exp(shape) at a probability. */
export function quantileOf(y: Node, support: Support, shape: Node, probability: Node): Node {
  const rule = new Rule(y, support, shape, [], { ...FINE, inverts: true });
  return rule.valueAt(make(Op.Call, [...rule.leaves, probability], 0, rule));
}
