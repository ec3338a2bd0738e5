// A level's log-density for assembly/levels/lattice.ts, which integrates many levels at once.
import { LevelColumn } from "../../../assembly/levels/results.js";
import type { LevelLatticeRecord } from "../../kernel/jobs.js";
import { abs, add, mul, sub, sum } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import { column, coordinate, hasRow, hasTheta, type Node, node, nodesOf, readsRows, weight } from "../graph/node.js";
import { withPlainDeviances } from "../graph/plain-deviance.js";
import { rangeOf } from "../graph/range.js";
import { separated } from "../graph/separate.js";
import { substitution } from "../graph/substitute.js";
import { compile } from "../program/compile.js";
import { type Features, isSmooth } from "./features.js";
import type { Joint } from "./joint.js";

/** A weighted log-likelihood, on the columns that hold its features. */
interface Likelihood {
  readonly features: readonly Node[];
  /** Whether the features are added up over each level's rows, which leaves one row for each level. */
  readonly isSummed: boolean;
  readonly whole: Node;
  /** The same up to a constant, in its quickest form. */
  readonly plain: Node;
  /** The size of the terms that are rounded. */
  readonly size: Node;
}

const columnsFor = (features: readonly Node[]): Node[] =>
  features.map((feature, k) => column(LevelColumn.Features + k, rangeOf(feature)));

/** The features are the largest parts that differ from row to row, but are free of the level's parameter. */
function byRow(logLikelihood: Node): Likelihood {
  const parts = nodesOf([logLikelihood], (x) => !hasTheta(x)).filter((x) => !hasTheta(x) && hasRow(x));
  const features = [weight(), ...parts];
  const columns = columnsFor(features);
  const onColumns = substitution(new Map(features.map((feature, k) => [feature, columns[k]])))(logLikelihood);
  const plain = mul(columns[0], withPlainDeviances(onColumns));
  return { features, isSummed: false, whole: mul(columns[0], onColumns), plain, size: abs(plain) };
}

/** The features are a level's sufficient statistics, where it has them. */
function byLevel(logLikelihood: Node, z: Node): Likelihood | undefined {
  const plainRow = withPlainDeviances(logLikelihood);
  const terms = separated(plainRow);
  if (!terms) return undefined;
  const [wholeAtZero, plainAtZero] = [logLikelihood, plainRow].map(substitution(new Map([[z, node(0)]])));
  const features = [sub(wholeAtZero, plainAtZero), abs(plainAtZero), ...terms.values()].map((each) =>
    mul(weight(), each),
  );
  const [constant, size, ...sums] = features.map((_, k) => column(LevelColumn.Features + k));
  const products = [...terms.keys()].map((f, k) => mul(sums[k], f));
  const plain = sum(products);
  return { features, isSummed: true, whole: add(plain, constant), plain, size: sum([size, ...products.map(abs)]) };
}

/** There is none unless the level is smooth and concave in one parameter with no closed form. */
export function latticeOf(joint: Joint, features: Features): LevelLatticeRecord | undefined {
  const { transforms, eliminated, logLikelihood, logJacobian } = joint;
  const isAlone = transforms.length === 1 && !transforms[0].limits && eliminated.length === 0;
  const isPlain = features.concave && isSmooth(features) && !features.hasSupportIndicator;
  if (!isAlone || !isPlain || nodesOf([logLikelihood, logJacobian]).some(readsRows)) return undefined;
  const z = transforms[0].coordinate;
  const likelihood = byLevel(logLikelihood, z) ?? byRow(logLikelihood);
  const prior = mul(column(LevelColumn.PriorShare), sum([joint.logPrior, logJacobian, joint.logIndicator]));
  const [plain, whole] = [likelihood.plain, likelihood.whole].map((each) => add(each, prior));
  const d = differentiator(z);
  const at = (value: Node): ((x: Node) => Node) => substitution(new Map([[z, value]]));
  const center = column(LevelColumn.Center);
  const atNode = at(add(center, mul(coordinate(0), column(LevelColumn.Scale))))(plain);
  return {
    featureCount: likelihood.features.length,
    isSummed: likelihood.isSummed,
    features: compile([], { emits: likelihood.features }),
    value: compile([], { emits: [sub(atNode, column(LevelColumn.Baseline))] }),
    slope: compile([], { emits: [plain, d(plain), d(d(plain)), whole, likelihood.size].map(at(center)) }),
  };
}
