import { div, mul, sub, sum } from "../../model/graph/algebra.js";
import { is, isConstant, type Node } from "../../model/graph/node.js";

/**
 * Solves linear equations whose entries are expressions, by Gaussian elimination. Each row ends in its right side. A
 * pivot is the largest of those that are numbers, unless the diagonal is no number.
 */
export function solved(equations: readonly (readonly Node[])[]): Node[] {
  const rows = equations.map((row) => [...row]);
  const size = rows.length;
  for (let k = 0; k < size; k++) {
    const weightOf = (i: number): number => (isConstant(rows[i][k]) ? Math.abs(rows[i][k].value) : 1e-300);
    let best = k;
    for (let i = k + 1; i < size && isConstant(rows[k][k]); i++) if (weightOf(i) > weightOf(best)) best = i;
    [rows[k], rows[best]] = [rows[best], rows[k]];
    const places = [...rows[k].keys()].filter((j) => j > k && !is(rows[k][j], 0));
    for (const row of rows.slice(k + 1).filter((each) => !is(each[k], 0))) {
      const share = div(row[k], rows[k][k]);
      for (const j of places) row[j] = sub(row[j], mul(share, rows[k][j]));
    }
  }
  const values: Node[] = [];
  for (let k = size - 1; k >= 0; k--) {
    const known = values.map((value, j) => mul(rows[k][k + 1 + j], value));
    values.unshift(div(sub(rows[k][size], sum(known)), rows[k][k]));
  }
  return values;
}
