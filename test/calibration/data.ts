// Random data from a likelihood, with flaws.
import { lawOf } from "./laws.js";
import { short } from "./random.js";

const { floor, max, min, round } = Math;

/** Which rows a flaw multiplies by 30. */
const STRETCHED = { outlier: (i) => i === 0, clusters: (i) => i % 2, conflict: () => true };
/** Stretched or rounded values could be impossible under these. */
const BOUNDED = /uniform|truncate|density|beta|bernoulli|binomial\((12|n1)|discrete/;

/**
 * `n` observations as rows `{ x, t, counts }`, of which at most `distinct` are drawn; the others repeat those.
 * Equal rows are merged.
 */
export function rowsOf(random, likelihood, parameters, n, distinct = n) {
  const { pick, uniform } = random;
  const values = Object.fromEntries(parameters.map(({ name, value }) => [name, value]));
  const lawAt = lawOf("x", likelihood);
  const length = min(n, distinct);
  const t = /\bt\b/.test(likelihood) ? Array.from({ length }, () => 4 * uniform() - 2) : undefined;
  const shared = t ? undefined : lawAt(values);
  const flaw = BOUNDED.test(likelihood)
    ? "none"
    : pick(["none", "none", "none", "outlier", "clusters", "conflict", "ties"]);
  const x = [];
  for (let i = 0; i < length; i++) {
    if (t) values.t = t[i] = n > 100 ? t[i] : short(t[i]);
    const drawn = (shared ?? lawAt(values)).draw(random);
    x.push(flaw === "ties" ? Number(drawn.toPrecision(2)) : STRETCHED[flaw]?.(i) ? 30 * drawn : drawn);
  }
  if (length === n && (t || (flaw !== "ties" && !x.every(Number.isInteger)))) return { x, t, flaw };
  const counts = x.map((_, i) =>
    flaw === "outlier" && i === 0 ? 1 : max(1, round((n / length) * (0.6 + 0.4 * uniform()))),
  );
  for (let i = 0, left = n - counts.reduce((sum, count) => sum + count, 0); left > 0; i++) {
    const more = 1 + floor((left - 1) / 3);
    counts[length - 1 - (i % max(1, length - 1))] += more;
    left -= more;
  }
  if (t) return { x, t, counts, flaw };
  const merged = new Map();
  for (const [i, value] of x.entries()) merged.set(value, (merged.get(value) ?? 0) + counts[i]);
  return { x: [...merged.keys()], counts: [...merged.values()], flaw };
}

/** A few rows, some of them drawn at values of their own, far from the true ones. They make flat tops and many modes. */
export function scatteredRows(random, likelihood, parameters, n) {
  const { normal, pick, spread, uniform } = random;
  const lawAt = lawOf("x", likelihood);
  const [far, share, steepness] = [spread(1, 30), uniform(), /inv_logit/.test(likelihood) ? pick([1, 10, 100]) : 1];
  const t = /\bt\b/.test(likelihood)
    ? Array.from({ length: n }, () => short(steepness * (4 * uniform() - 2)))
    : undefined;
  const moved = ({ name, value, unit }) =>
    name[0] === "m" ? far * unit * normal() : /[sr]/.test(name) ? value * far ** normal() : value;
  const x = Array.from({ length: n }, (_, i) => {
    const values = parameters.map((each) => [each.name, uniform() < share ? moved(each) : each.value]);
    return lawAt({ ...Object.fromEntries(values), t: t?.[i] }).draw(random);
  });
  return { x, t, flaw: "scattered" };
}

/** Rows as the library takes them: with `counts`, or repeated in turn if that makes no more than `most`. */
export function givenAs(random, { counts, flaw, ...columns }, n, most) {
  const named = Object.entries(columns).filter(([, column]) => column);
  if (!counts || n > most || random.uniform() > (n > 1e4 ? 0.03 : 0.5))
    return { data: Object.fromEntries(named), counts, flaw };
  const order = [];
  for (let turn = 0; order.length < n; turn++)
    for (let i = 0; i < counts.length; i++) if (counts[i] > turn) order.push(i);
  return { data: Object.fromEntries(named.map(([name, column]) => [name, order.map((i) => column[i])])), flaw };
}
