import type { Point } from "../draw/subplot.js";

const RUNS = 1000;

/** A long path with each run of values cut to its first, lowest, highest and last, which leaves the line as it looks. */
export function decimated(heights: ArrayLike<number>, placeOf: (index: number) => number = Number): Point[] {
  const size = Math.ceil(heights.length / RUNS);
  const kept: Point[] = [];
  for (let first = 0; first < heights.length; first += size) {
    const last = Math.min(first + size, heights.length) - 1;
    let [lowest, highest] = [first, first];
    for (let k = first; k <= last; k++) {
      if (heights[k] < heights[lowest]) lowest = k;
      if (heights[k] > heights[highest]) highest = k;
    }
    for (const k of new Set([first, lowest, highest, last].sort((a, b) => a - b))) {
      kept.push({ x: placeOf(k), y: heights[k] });
    }
  }
  return kept;
}
