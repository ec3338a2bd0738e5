// A normal linear model under normal priors, by the singular values of its design. The library rotates rows instead.
import { LOG_ROOT_TWO_PI, mills } from "../special.js";

const { abs, exp, hypot, log, log1p, sqrt } = Math;

function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function rotate(a, b, c, s) {
  for (let i = 0; i < a.length; i++) [a[i], b[i]] = [c * a[i] - s * b[i], s * a[i] + c * b[i]];
}

/** Makes the columns orthogonal by one-sided Jacobi rotations (Hestenes 1958), and gives the rotation. */
function orthogonalise(columns) {
  const rotation = columns.map((_, j) => Float64Array.from(columns, (_, k) => Number(j === k)));
  for (let sweep = 0, moved = true; moved && sweep < 30; sweep++) {
    moved = false;
    for (let j = 0; j < columns.length; j++) {
      for (let k = 0; k < j; k++) {
        const [a, b, overlap] = [dot(columns[j], columns[j]), dot(columns[k], columns[k]), dot(columns[j], columns[k])];
        if (!(abs(overlap) > 4e-16 * sqrt(a) * sqrt(b))) continue;
        const ratio = (b - a) / (2 * overlap);
        const tangent = (ratio < 0 ? -1 : 1) / (abs(ratio) + hypot(1, ratio));
        const cosine = 1 / hypot(1, tangent);
        rotate(columns[j], columns[k], cosine, cosine * tangent);
        rotate(rotation[j], rotation[k], cosine, cosine * tangent);
        moved = true;
      }
    }
  }
  return rotation;
}

export function logNormalCdf(z) {
  const logTail = log(mills(abs(z))) - 0.5 * z * z - LOG_ROOT_TWO_PI;
  return z < 0 ? logTail : log1p(-exp(logTail));
}

/**
 * y = Σ zⱼ·columnⱼ + s·noise, with z and the noise standard normal. It gives the log-density of y as a function of log s,
 * and the mean and standard deviation of z₀ given y. The columns are overwritten.
 */
export function linearModel(columns, y) {
  const rotation = orthogonalise(columns);
  const residual = Float64Array.from(y);
  const ranked = columns
    .map((column, j) => ({ column, size: dot(column, column), first: rotation[j][0] }))
    .sort((a, b) => b.size - a.size);
  const axes = ranked.map(({ column, size, first }, rank) => {
    if (rank >= y.length || !(size > 1e-28 * ranked[0].size)) return { size: 0, first, along: 0 };
    const along = dot(column, residual) / sqrt(size);
    for (let i = 0; i < y.length; i++) residual[i] -= (along * column[i]) / sqrt(size);
    return { size, first, along };
  });
  const seen = axes.filter(({ size }) => size > 0);
  const freedom = y.length - seen.length;
  const squares = freedom > 0 ? dot(residual, residual) : 0;
  return {
    logDensity(logScale) {
      const variance = exp(2 * logScale);
      let sum = (squares > 0 ? squares / variance : 0) + 2 * freedom * logScale;
      for (const { size, along } of seen) sum += (along * along) / (variance + size) + log(variance + size);
      return -0.5 * sum - y.length * LOG_ROOT_TWO_PI;
    },
    first(logScale) {
      const variance = exp(2 * logScale);
      let [mean, spread] = [0, 0];
      for (const { size, along, first } of axes) {
        if (size > 0) mean += (first * along * sqrt(size)) / (variance + size);
        spread += first * first * (size > 0 ? variance / (variance + size) : 1);
      }
      return [mean, sqrt(spread)];
    },
  };
}
