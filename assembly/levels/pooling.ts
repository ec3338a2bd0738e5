import { addressOf, Doubles, doubles } from "../arrays";
import { DistinctSequences, evenStarts } from "../distinct";
import { RowField } from "../linear/results";
import { Triangle } from "../linear/triangle";

/** Pooling a level takes the square of its entries in work. */
const MOST_ENTRIES: i32 = 128;

/**
 * Pools the levels of a linear mixed model that have the same design, as all groups of one size do under a random
 * intercept. Each level is `kept` rows of a `Triangle` of `size` columns, of which the first `kept` are its own. Given
 * those, its sum of squares is a quadratic form in its other entries, so any number of levels can be replaced by the rows
 * of their triangular factor. This rewrites `levels` and `multiplicities`, and gives their new number.
 */
export function poolAlike(levels: Doubles, multiplicities: Doubles, count: i32, kept: i32, size: i32): i32 {
  const width = size + RowField.Count;
  const others = size - kept;
  const entries = kept * others;
  if (entries > MOST_ENTRIES || count <= entries) return count;
  const designs = designsOf(levels, count, kept, size);
  const factors = new StaticArray<Triangle | null>(designs.count);
  const given = levels.slice<Doubles>();
  const bytes = usize(kept * width) << 3;
  let filled = 0;
  for (let level = 0; level < count; level++) {
    const kind = designs.kinds[level];
    if (designs.sizes[kind] <= entries) {
      memory.copy(addressOf(levels, filled++ * kept * width), addressOf(given, level * kept * width), bytes);
      continue;
    }
    if (level === designs.firsts[kind]) factors[kind] = new Triangle(entries);
    const factor = factors[kind] as Triangle;
    factor.beginRow(1, 0);
    for (let k = 0; k < entries; k++) factor.row[k] = given[(level * kept + k / others) * width + kept + (k % others)];
    factor.absorb();
  }
  for (let kind = 0; kind < designs.count; kind++) {
    const factor = factors[kind];
    for (let j = 0; factor !== null && j < entries; j++, filled++) {
      memory.copy(
        addressOf(levels, filled * kept * width),
        addressOf(given, designs.firsts[kind] * kept * width),
        bytes,
      );
      multiplicities[filled] = j === 0 ? f64(designs.sizes[kind]) : 0;
      for (let k = 0; k < entries; k++) {
        const entry = k < j ? 0 : k === j ? 1 : factor.at(j, k);
        levels[(filled * kept + k / others) * width + kept + (k % others)] = factor.pivotOf(j) * entry;
      }
    }
  }
  return filled;
}

/** Tells the levels apart by their own columns, and the scales of their rows. */
function designsOf(levels: Doubles, count: i32, kept: i32, size: i32): DistinctSequences {
  const width = size + RowField.Count;
  const own = doubles(count * kept * (kept + 2));
  for (let row = 0, at = 0; row < count * kept; row++) {
    for (let k = 0; k < kept; k++) own[at++] = levels[row * width + k];
    own[at++] = levels[row * width + size + RowField.Scale];
    own[at++] = levels[row * width + size + RowField.LogScale];
  }
  return new DistinctSequences(own, evenStarts(count, kept * (kept + 2)));
}
