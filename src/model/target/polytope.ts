// A point at which linear constraints hold, or the proof that there is none.

/** b, a₁, …, a_d for the constraint b + Σ aₖθₖ ≥ 0. */
type HalfSpace = readonly number[];

/** Columns b, a₁, …, a_d, with a constraint in each row. */
export type Constraints = readonly Float64Array[];

/** The elimination takes the number of cuts to the power 2^(d − 1). */
export const POLYTOPE_DIMENSIONS = 3;
const MOST_CUTS = 80;

const valueAt = (half: HalfSpace, theta: readonly number[]): number =>
  theta.reduce((sum, value, k) => sum + half[k + 1] * value, half[0]);

/** A point well inside, by Fourier–Motzkin elimination of the last variable. It stays near `guess` where it is free to. */
function middleOf(halves: readonly HalfSpace[], guess: readonly number[]): number[] | undefined {
  const d = guess.length;
  if (d === 0) return halves.some(([b]) => b < 0) ? undefined : [];
  const facing = (sign: number): HalfSpace[] =>
    halves.filter((half) => Math.sign(half[d]) === sign).map((half) => half.map((a) => a / (Math.abs(half[d]) || 1)));
  const [lowers, uppers] = [facing(1), facing(-1)];
  const gaps = lowers.flatMap((lower) => uppers.map((upper) => lower.slice(0, d).map((a, k) => a + upper[k])));
  const earlier = middleOf([...facing(0), ...gaps], guess.slice(0, -1));
  if (!earlier) return undefined;
  const lower = lowers.reduce((end, half) => Math.max(end, -valueAt(half, earlier)), -Infinity);
  const upper = uppers.reduce((end, half) => Math.min(end, valueAt(half, earlier)), Infinity);
  const near = guess[d - 1];
  if (upper - lower < Infinity) return [...earlier, (lower + upper) / 2];
  const pastEnd = (end: number, side: number): number => end + side * (Math.abs(end - near) || 1);
  return [...earlier, near <= lower ? pastEnd(lower, 1) : near >= upper ? pastEnd(upper, -1) : near];
}

/**
 * The constraint that is most violated joins the cuts, until the middle of what they leave violates none.
 * Gives "empty" once they leave nothing, and `undefined` if it cannot tell.
 */
export function pointWithin(all: readonly Constraints[], dimension: number): number[] | "empty" | undefined {
  const cuts: HalfSpace[] = [];
  let theta: number[] | undefined = new Array(dimension).fill(0);
  while (cuts.length < MOST_CUTS) {
    const before = cuts.length;
    for (const columns of all) {
      let [worst, least] = [-1, Number.MIN_VALUE];
      for (let row = 0; row < columns[0].length; row++) {
        let [value, moves] = [columns[0][row], false];
        for (let k = 0; k < dimension; k++) {
          value += columns[k + 1][row] * theta[k];
          moves ||= columns[k + 1][row] !== 0;
        }
        if (value < least && (moves || value < 0)) [worst, least] = [row, value];
      }
      if (worst >= 0) cuts.push(columns.map((column) => column[worst]));
    }
    if (cuts.length === before) return theta;
    theta = middleOf(cuts, theta);
    if (!theta) return "empty";
  }
  return undefined;
}
