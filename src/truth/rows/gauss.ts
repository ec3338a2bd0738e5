// The Gauss rule of a law that is known by a finer rule. The Stieltjes procedure gives the recurrence of its orthogonal
// polynomials (Gautschi 2004, section 2.2.3), and the eigenvalues of that recurrence's matrix are the nodes (Golub and
// Welsch 1969).

export interface LineRule {
  readonly values: Float64Array;
  readonly weights: Float64Array;
}

/** The Jacobi matrix of a law of mass 1. It ends early where the law has too few points. */
function recurrenceOf(x: Float64Array, weights: Float64Array, size: number): [diagonal: number[], beside: number[]] {
  const [diagonal, beside]: number[][] = [[], []];
  let [before, vector] = [new Float64Array(x.length), weights.map(Math.sqrt)];
  for (let length = 0; ; ) {
    let [mean, square] = [0, 0];
    for (let j = 0; j < x.length; j++) mean += x[j] * vector[j] * vector[j];
    for (let j = 0; j < x.length; j++) {
      before[j] = (x[j] - mean) * vector[j] - length * before[j];
      square += before[j] * before[j];
    }
    const next = Math.sqrt(square);
    if (diagonal.push(mean) === size || !(next > 1e-9 * length)) return [diagonal, beside];
    length = next;
    beside.push(length);
    for (let j = 0; j < x.length; j++) before[j] /= length;
    [before, vector] = [vector, before];
  }
}

/** The implicit QL method. It leaves the eigenvalues in `d`, and gives the first entry of each eigenvector. */
function diagonalise(d: number[], beside: readonly number[]): number[] {
  const e = [...beside, 0];
  const first = d.map((_, i) => Number(i === 0));
  for (let top = 0, sweeps = 0; top < d.length && sweeps < 60 * d.length; sweeps++) {
    let end = top;
    while (end + 1 < d.length && Math.abs(e[end]) > 1e-17 * (Math.abs(d[end]) + Math.abs(d[end + 1]))) end++;
    if (end === top) {
      top++;
      continue;
    }
    const ratio = (d[top + 1] - d[top]) / (2 * e[top]);
    let g = d[end] - d[top] + e[top] / (ratio + (ratio < 0 ? -1 : 1) * Math.sqrt(ratio * ratio + 1));
    let [sine, cosine, shift] = [1, 1, 0];
    for (let i = end - 1; i >= top; i--) {
      const f = sine * e[i];
      const b = cosine * e[i];
      e[i + 1] = Math.sqrt(f * f + g * g);
      sine = f / e[i + 1];
      cosine = g / e[i + 1];
      const lowered = d[i + 1] - shift;
      const r = (d[i] - lowered) * sine + 2 * cosine * b;
      shift = sine * r;
      d[i + 1] = lowered + shift;
      g = cosine * r - b;
      const later = first[i + 1];
      first[i + 1] = sine * first[i] + cosine * later;
      first[i] = cosine * first[i] - sine * later;
    }
    d[top] -= shift;
    e[top] = g;
    e[end] = 0;
  }
  return first;
}

/** A rule of `size` nodes with the same moments up to the degree 2·size − 1. */
export function gaussRule(rule: LineRule, size: number): LineRule {
  const { values, weights } = rule;
  if (values.length <= size) return rule;
  const mass = weights.reduce((a, b) => a + b);
  const center = values[weights.indexOf(weights.reduce((a, b) => Math.max(a, b)))];
  const [least, most] = [Math.min, Math.max].map((extreme) => values.reduce((a, b) => extreme(a, b)));
  const offsets = values.map((value) => value - center);
  const [nodes, beside] = recurrenceOf(
    offsets,
    weights.map((weight) => weight / mass),
    size,
  );
  const first = diagonalise(nodes, beside);
  return {
    // Rounding may put a node just beyond an end of the support.
    values: Float64Array.from(nodes, (offset) => Math.max(least, Math.min(center + offset, most))),
    weights: Float64Array.from(first, (entry) => mass * entry * entry),
  };
}

/** The Gauss–Legendre rule for the uniform law on [0, 1]. */
export function legendreRule(size: number): LineRule {
  const nodes = new Array<number>(size).fill(0);
  const first = diagonalise(
    nodes,
    nodes.slice(1).map((_, k) => (k + 1) / Math.sqrt(4 * (k + 1) * (k + 1) - 1)),
  );
  return {
    values: Float64Array.from(nodes, (x) => 0.5 * (1 + x)),
    weights: Float64Array.from(first, (entry) => entry * entry),
  };
}
