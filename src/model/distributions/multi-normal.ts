import { add, div, mul, sqrt, square, sub, sum } from "../graph/algebra.js";
import { isLeaf, type Node, node, nodesOf } from "../graph/node.js";
import { isNonNegative, rangeOf } from "../graph/range.js";
import { substitution } from "../graph/substitute.js";
import { type Call, modelError } from "../notation/syntax.js";
import { listOf } from "./discrete.js";
import { type Family, real } from "./family.js";
import type { Law } from "./law.js";
import { normal } from "./normal.js";

/** The law of each entry of a normal vector given the `values` of the earlier ones, from the Cholesky factor. */
export function conditionalNormals(
  means: readonly Node[],
  covariance: (i: number, j: number) => Node,
  values: readonly Node[],
): { law: Law; variance: Node }[] {
  const factor: Node[][] = [];
  const residuals: Node[] = [];
  return means.map((mean, i) => {
    const row: Node[] = [];
    for (const [j, above] of factor.entries())
      row.push(div(sub(covariance(i, j), sum(row.map((entry, k) => mul(entry, above[k])))), above[j]));
    const mu = add(mean, sum(row.map((entry, j) => mul(entry, residuals[j]))));
    const variance = sub(covariance(i, i), sum(row.map(square)));
    const sigma = sqrt(variance);
    factor.push([...row, sigma]);
    if (i < values.length) residuals.push(div(sub(values[i], mu), sigma));
    return { law: normal.of({ mu, sigma }), variance };
  });
}

/** Whether two expressions agree at a point that is special for neither. */
function seemEqual(a: Node, b: Node): boolean {
  const leaves = nodesOf([a, b]).filter(isLeaf);
  const at = substitution(new Map(leaves.map((leaf, k) => [leaf, node(0.3 + 0.5 / (k + Math.SQRT2))])));
  const [x, y] = [at(a).value, at(b).value];
  return !(Math.abs(x - y) > 1e-12 * Math.abs(x));
}

function checkShape(call: Call, size: number, lengths: readonly number[]): void {
  if (size > 1 && lengths.every((length) => length === size)) return;
  const form = "[x, y] ~ multi_normal([m1, m2], [[v1, c], [c, v2]])";
  throw modelError(call.place, `multi_normal needs as many names as means, rows and columns, as in "${form}".`);
}

/** Each name of the vector has its normal law given the earlier ones, which the Cholesky factor of the covariances gives. */
export const multiNormal: Family = {
  name: "multi_normal",
  parameters: ["[means]", "[[covariances]]"],
  isVector: true,
  bind(call, { scope, vector: { size, earlier } = { size: 1, earlier: [] } }) {
    const [meanList, matrix] = call.items;
    const means = listOf(meanList, scope, real, "The means");
    const rows = (matrix.kind === "list" ? matrix.items : [matrix]).map((row) =>
      listOf(row, scope, real, "The covariances"),
    );
    checkShape(
      call,
      size,
      [means, rows, ...rows].map(({ length }) => length),
    );
    if (!rows.every((row, i) => row.every(({ value }, j) => seemEqual(value, rows[j][i].value))))
      throw modelError(matrix.place, "The covariance matrix must be symmetric.");

    const i = earlier.length;
    const laws = conditionalNormals(
      means.slice(0, i + 1).map(({ value }) => value),
      (j, k) => rows[j][k].value,
      earlier,
    );
    if (!laws.every(({ variance }) => rangeOf(variance)[1] > 0))
      throw modelError(matrix.place, "The covariance matrix must be positive definite.");
    const { law, variance } = laws[i];
    const requirements = [means[i], ...rows[i]].flatMap((each) => each.requirements);
    return { ...law, requirements: isNonNegative(variance) ? requirements : [...requirements, variance] };
  },
};
