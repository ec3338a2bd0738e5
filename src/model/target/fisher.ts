// The Fisher information as nodes of the graph, so that it can be integrated over θ.
import { div, log, max, mul, sub, sum } from "../graph/algebra.js";
import type { Node } from "../graph/node.js";
import type { Support } from "../support.js";
import { scoreMoments } from "./score-moments.js";
import type { Transform } from "./transform.js";

/** I = L·D·Lᵀ, with L unit lower triangular. */
export interface Fisher {
  /** The score, made uncorrelated: L⁻¹ times the gradient of the log-density. */
  readonly scores: readonly Node[];
  /** Their variances, the diagonal of D. */
  readonly variances: readonly Node[];
  /** ½ log det I */
  readonly logRoot: Node;
}

/**
 * The information of the log-density of `x`, in the coordinates of some transforms. There the distance of a parameter
 * from the end of its range keeps its digits, and Jeffreys' density often has its mass within rounding of that end.
 */
export function fisherOf(
  x: Node,
  support: Support,
  logDensity: Node,
  transforms: readonly Transform[],
  tolerance?: number,
): Fisher {
  const pairs = transforms.flatMap((_, i) => Array.from({ length: i + 1 }, (_, j) => [i, j]));
  const { scores, means } = scoreMoments(x, support, logDensity, transforms, pairs, tolerance);
  return fisherFrom(scores, means);
}

/** From the mean products of the scores, as a lower triangle that is listed row by row. */
export function fisherFrom(correlated: readonly Node[], products: readonly Node[]): Fisher {
  const [scores, means] = [[...correlated], [...products]];
  const matrix = scores.map((_, i) => means.splice(0, i + 1));

  const variances = scores.map((_, k) => {
    const pivot = max(matrix[k][k], 0);
    for (let i = k + 1; i < scores.length; i++) {
      const share = div(matrix[i][k], max(pivot, 1e-300));
      scores[i] = sub(scores[i], mul(share, scores[k]));
      for (let j = k + 1; j <= i; j++) matrix[i][j] = sub(matrix[i][j], mul(share, matrix[j][k]));
    }
    return pivot;
  });
  return { scores, variances, logRoot: mul(0.5, sum(variances.map(log))) };
}
