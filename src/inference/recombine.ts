// Recombination (Litterer and Lyons 2012). Given positive weights w and r functions f at the nodes, it finds weights w′
// ≥ 0 with
//
//   Σⱼ w′ⱼ f(xⱼ) = Σⱼ wⱼ f(xⱼ)  for each f,
//
// of which at most r are not 0. Carathéodory's theorem says that they exist. Weight is moved along directions that
// change no mean, until a node has none left, as in the simplex method.

/** Takes from each of the other rows the multiple of `row` that clears it at a node. */
function eliminate(others: readonly number[][], row: readonly number[], node: number): void {
  for (const other of others) {
    const factor = other[node] / row[node];
    if (other !== row) for (let j = 0; j < row.length; j++) other[j] -= factor * row[j];
  }
}

/** The node at which a row's square times the weight is greatest. */
function largestAt(row: readonly number[], weights: Float64Array): number {
  let largest = 0;
  let at = 0;
  for (let j = 0; j < row.length; j++) {
    const size = row[j] * row[j] * weights[j];
    if (!(size > largest)) continue;
    largest = size;
    at = j;
  }
  return at;
}

/**
 * Gauss–Jordan elimination with complete pivoting, until no entry times the root of its weight exceeds 1. Gives rows
 * that span the functions so far, and for each a node at which the others are 0.
 */
function basisOf(functions: number[][], weights: Float64Array): { rows: number[][]; nodes: number[] } {
  const rows: number[][] = [];
  const nodes: number[] = [];
  for (let left = functions; ; ) {
    let largest = 1;
    let pivot = left[0];
    let node = -1;
    const live: number[][] = [];
    for (const row of left) {
      const at = largestAt(row, weights);
      const size = row[at] * row[at] * weights[at];
      if (size > 1) live.push(row);
      if (!(size > largest)) continue;
      largest = size;
      pivot = row;
      node = at;
    }
    left = live;
    if (node < 0) return { rows, nodes };
    left.splice(left.indexOf(pivot), 1);
    eliminate(rows.concat(left), pivot, node);
    rows.push(pivot);
    nodes.push(node);
  }
}

/** Weights on few nodes under which each function keeps its mean, but for what `basisOf` leaves out. */
export function recombine(weights: Float64Array, functions: number[][]): number[] {
  const { rows, nodes } = basisOf(functions, weights);
  const kept = [...weights];
  // Each other node gives its weight to the basic ones, the lightest first. If a basic node's weight reaches 0, the two
  // change places.
  for (const j of [...kept.keys()].filter((j) => !nodes.includes(j)).sort((a, b) => kept[a] - kept[b])) {
    const gains = rows.map((row, i) => row[j] / row[nodes[i]]);
    let moved = kept[j];
    let dry = -1;
    for (let i = 0; i < nodes.length; i++) {
      if (kept[nodes[i]] + moved * gains[i] < 0) [moved, dry] = [-kept[nodes[i]] / gains[i], i];
    }
    for (let i = 0; i < nodes.length; i++)
      kept[nodes[i]] = i === dry ? 0 : Math.max(0, kept[nodes[i]] + moved * gains[i]);
    kept[j] -= moved;
    if (dry < 0) continue;
    eliminate(rows, rows[dry], j);
    nodes[dry] = j;
  }
  return kept;
}
