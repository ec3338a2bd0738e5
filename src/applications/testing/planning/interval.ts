// Where a function with one valley is below a level.

/** An end is infinite where the interval reaches that of the range. An empty one has its ends reversed. */
export type Interval = readonly [lower: number, upper: number];

const EMPTY: Interval = [Infinity, -Infinity];

/** The error of an end. */
export const END_ERROR = 1e-5;

type Point = { readonly x: number; readonly y: number };
type Probe = (x: number) => Point;

/** The least value that a convex function can have between the outer ones of three points. */
function floorOf(a: Point, b: Point, c: Point): number {
  const ratio = Math.abs((c.x - b.x) / (b.x - a.x));
  return b.y - Math.max((a.y - b.y) * ratio, (c.y - b.y) / ratio);
}

/** A point below 0. It goes downhill from `start`, and then narrows the valley. */
function pointBelow(at: Probe, start: number): Point | undefined {
  let b = at(start);
  if (b.y < 0) return b;
  let [a, c] = [at(b.x - 0.5), at(b.x + 0.5)];
  if (a.y < c.y) [a, c] = [c, a];
  while (c.y < b.y && c.y >= 0) [a, b, c] = [b, c, at(c.x + 3 * (c.x - b.x))];
  if (c.y < 0) return c;
  while (b.y >= 0 && Math.abs(c.x - a.x) > END_ERROR && !(floorOf(a, b, c) > 0)) {
    if (Math.abs(a.x - b.x) > Math.abs(c.x - b.x)) [a, c] = [c, a];
    const next = at(b.x + 0.4 * (c.x - b.x));
    [a, b, c] = next.y < b.y ? [b, next, c] : [a, b, next];
  }
  return b.y < 0 ? b : undefined;
}

/** The root between a point below 0 and one that is not, by the Illinois rule of false position. */
function rootBetween(at: Probe, inside: Point, outside: Point): number {
  let [kept, last] = Math.abs(inside.y) < outside.y ? [outside, inside] : [inside, outside];
  for (let [weight, round] = [1, 1]; ; round++) {
    const share = last.y / (last.y - weight * kept.y);
    // Far up a steep side, false position hardly moves.
    const halves = round % 4 === 0 || !(share > 0 && share < 1);
    const x = last.x + (halves ? 0.5 : share) * (kept.x - last.x);
    const isNear = Math.abs(last.y) < 1e-4 && Math.abs(x - last.x) < END_ERROR;
    if (isNear || last.y === 0 || Math.abs(kept.x - last.x) < END_ERROR + 1e-14 * Math.abs(x))
      return last.y === 0 ? last.x : x;
    const next = at(x);
    [kept, weight] = next.y < 0 === last.y < 0 ? [kept, halves ? weight : 0.5 * weight] : [last, 1];
    last = next;
  }
}

/** The end on one side of a point below 0. The search for it starts from `guess`. */
function endOf(at: Probe, inside: Point, limit: number, guess: number): number {
  const side = Math.sign(limit - inside.x);
  const isGuessed = side * (guess - inside.x) > 0;
  let [near, next] = [inside, at(isGuessed ? guess : inside.x + 2 * side)];
  let step = isGuessed ? 0.01 : 2;
  for (; next.y < 0; step *= 5) {
    if (next.x === limit) return side * Infinity;
    [near, next] = [next, at(next.x + side * step)];
  }
  for (; isGuessed && near === inside && side * (next.x - inside.x) > step; step *= 5) {
    const back = at(next.x - side * step);
    [near, next] = back.y < 0 ? [back, next] : [near, back];
  }
  return rootBetween(at, near, next);
}

/** Where `f` is below 0 within a range. `guess` is the interval of a similar function. */
export function intervalBelow(f: (x: number) => number, range: Interval, guess: Interval = EMPTY): Interval {
  const known = new Map<number, number>();
  const at: Probe = (wanted) => {
    const x = Math.max(range[0], Math.min(wanted, range[1]));
    if (!known.has(x)) known.set(x, f(x));
    return { x, y: known.get(x) as number };
  };
  const [lower, upper] = guess;
  const inside = pointBelow(at, lower < upper && Number.isFinite(lower + upper) ? 0.5 * (lower + upper) : 0);
  if (!inside) return EMPTY;
  const endAt = (k: number): number =>
    inside.x === range[k] ? (2 * k - 1) * Infinity : endOf(at, inside, range[k], lower < upper ? guess[k] : NaN);
  return [endAt(0), endAt(1)];
}
