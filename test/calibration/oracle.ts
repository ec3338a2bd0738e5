// The evidence and the tails by brute force: one adaptive line inside another, with the tail's parameter outermost.
import { COARSE, DENSE, logIntegral, logSeries, NOTHING, THOROUGH, total } from "./integrate.js";
import { lawOf, parametersIn } from "./laws.js";
import { sumOf } from "./special.js";

const { abs, log, max, min } = Math;

/** The tolerance by the number of nested lines, and the work, in rows, after which a case is left unsettled. */
const TOLERANCES = [0, 1e-12, 1e-8, 4e-8];
const MOST_WORK = [0, 6e8, 5e7, 4e7];
/** The rounding of a log-likelihood. A term eᶻ magnifies that of z. */
const roundingOf = (size, n) => 4e-15 * (size + 4 * n + 4) * max(1, log(size / (n + 1)) / 4);

class Exhausted extends Error {}

function midpoints(places) {
  const sorted = [...places].sort((a, b) => a - b);
  return sorted.slice(1).map((place, i) => (place + sorted[i]) / 2);
}

/** The log-likelihood of rows `{ x, t, counts }`, and where it has peaks, kinks and jumps along one parameter. */
export function likelihoodOf(text, { x, t, counts }) {
  const lawAt = lawOf("x", text);
  const rowLaw = (values, i) => {
    if (t) values.t = t[i];
    return lawAt(values);
  };
  const at = (values) => {
    const shared = t ? undefined : lawAt(values);
    return sumOf(x.length, (i) => (counts ? counts[i] : 1) * (shared ?? rowLaw(values, i)).at(x[i]));
  };
  /** Where a feature of a row's law meets the row. That is exact if it moves in proportion, and else only a guess. */
  const places = (feature, values, { name, value, unit }, most) => {
    const found = [];
    for (let i = 0; i < min(x.length, most); i++) {
      values[name] = value;
      const here = rowLaw(values, i)[feature];
      if (here.length === 0) break;
      values[name] = value + unit;
      const there = rowLaw(values, i)[feature];
      for (const [j, place] of here.entries()) found.push(value + (unit * (x[i] - place)) / (there[j] - place));
    }
    return found.filter(Number.isFinite);
  };
  const features = (values, parameter) => {
    const [kinks, jumps] = ["kinks", "jumps"].map((feature) =>
      /laplace|uniform|truncate/.test(text) ? places(feature, values, parameter, 300) : [],
    );
    const bends = text.includes(`abs(t - ${parameter.name})`) ? t : text.includes(`abs(${parameter.name})`) ? [0] : [];
    const isRough =
      (/cauchy|student_t|mix/.test(text) && parameter.name[0] === "m") || text.includes(`${parameter.name} * exp(-`);
    const peaks = isRough ? places("peaks", values, parameter, x.length > 100 ? 4 : 30) : [];
    const sides = jumps.flatMap((place) => [-1, 1].map((side) => place + side * 2e-14 * (abs(place) + parameter.unit)));
    // A component's peak may lie between the rows that it takes.
    if (text.startsWith("mix")) peaks.push(...midpoints(peaks));
    // Where 0 is a valley between mirror images, each side must be optimised by itself.
    const isMirrored = text.includes(`abs(${parameter.name})`) || text.includes(`${parameter.name} ^ 2`);
    if (text.includes(`abs(t - ${parameter.name})`)) {
      // Between two kinks the residuals' signs are fixed, and so is the one peak there.
      for (const kink of t.slice(0, 30)) peaks.push(kink - 1e-4, kink, kink + 1e-4);
    }
    if (/n1.*p1/.test(text) && parameter.name === "p1") {
      const mean = sumOf(x.length, (i) => (counts?.[i] ?? 1) * x[i]) / sumOf(x.length, (i) => counts?.[i] ?? 1);
      for (let k = 1; k < 400; k += 0.5) peaks.push(mean / k);
    }
    if (isMirrored) peaks.push(1e-4 * parameter.unit, -1e-4 * parameter.unit);
    return {
      hints: [...peaks, ...sides, ...midpoints(jumps)],
      breaks: [...kinks, ...jumps, ...bends].sort((a, b) => a - b),
    };
  };
  return { at, features, cost: x.length * (/density/.test(text) ? 200 : 1) };
}

/** The integral of likelihood times prior, as a function of the range of the first parameter. */
function integralOf({ likelihood, parameters }, isThorough) {
  const values = { t: 0, ...Object.fromEntries(parameters.map(({ name, value }) => [name, value])) };
  const names = parameters.map(({ name }) => name);
  const levels = parameters.map((parameter, place) => {
    const lawAt = lawOf(parameter.name, parameter.prior);
    const given = parametersIn(parameter.prior).filter((name) => name !== parameter.name);
    const law = lawAt(values);
    const prior = given.length ? () => lawAt(values).at(values[parameter.name]) : () => law.at(values[parameter.name]);
    return { parameter, law, prior, known: max(place, ...given.map((name) => names.indexOf(name))), last: [] };
  });
  const priorsAt = levels.map((_, place) => levels.filter(({ known }) => known === place));
  let work = 0;

  const line = (place, tolerance, from = -Infinity, to = Infinity) => {
    const level = levels[place];
    const { parameter, law } = level;
    const f = (value, allowed) => {
      values[parameter.name] = value;
      let logPrior = 0;
      for (const { prior } of priorsAt[place]) logPrior += prior();
      if (!Number.isFinite(logPrior)) return -Infinity;
      if (place + 1 < levels.length) {
        const inner = line(place + 1, allowed);
        return { value: inner.value + logPrior, error: inner.error };
      }
      work += 3 + likelihood.cost;
      if (work > MOST_WORK[levels.length] * (isThorough ? 20 : 1)) throw new Exhausted();
      return logPrior + likelihood.at(values);
    };
    const { lower, upper } = law;
    if (law.isWhole || law.values)
      return logSeries(f, max(from, lower), min(to, upper), { ...law, tolerance, hints: [parameter.value] });
    // In decimals, such a cut lies on the end of the range.
    if (from > -Infinity !== to < Infinity && min(upper, to) - max(lower, from) < 1e-15 * parameter.unit)
      return NOTHING;
    for (const inner of parameters.slice(place)) values[inner.name] = inner.value;
    const { hints = [], breaks } = likelihood.features?.(values, parameter) ?? {};
    // Counted from the cut itself, a position near it keeps its digits.
    const [start, end] = isThorough ? [max(lower, from), min(upper, to)] : [lower, upper];
    const result = logIntegral(f, start, end, {
      hints: [parameter.value, -parameter.value, ...level.last, ...law.peaks, ...hints],
      marks: parameter.prior.startsWith("mix") ? [...law.peaks, ...law.flanks] : law.kinks,
      breaks,
      from,
      to,
      unit: parameter.unit,
      tolerance,
      grid: isThorough ? THOROUGH : place === 0 && likelihood.cost < 1000 ? DENSE : COARSE,
      mostPanels: place === 0 || isThorough ? 300 : 80,
    });
    if (result.peak !== undefined) level.last = [result.peak, -result.peak];
    return result;
  };
  return (from, to) => {
    try {
      return line(0, TOLERANCES[levels.length], from, to);
    } catch (error) {
      if (error instanceof Exhausted) return { value: 0, error: Infinity };
      throw error;
    }
  };
}

/**
 * The log evidence and the two log tails, each with its error. The evidence is the product of those of the `factors`.
 * The first parameter of the first factor is the tail's. A `closedForm` takes the place of the grid's evidence.
 * If it `isThorough`, every line begins on a fine grid, and it may work twenty times as long.
 */
export function oracle({ n, factors, closedForm, tail: { center, epsilon } }, isThorough = false) {
  const rounded = ({ value, error }) => ({
    value,
    error: error + (value > -Infinity ? roundingOf(abs(value), n) : 0),
  });
  const [first, ...others] = factors.map((factor) => integralOf(factor, isThorough));
  const cuts = [-Infinity, center - epsilon, center + epsilon, Infinity];
  const [lower, middle, upper] = [0, 1, 2].map((i) => rounded(first(cuts[i], cuts[i + 1])));
  const whole = total([lower, middle, upper]);
  const grid = others
    .map((integral) => rounded(integral()))
    .reduce((a, b) => ({ value: a.value + b.value, error: a.error + b.error }), whole);
  const share = ({ value, error }) => ({ value: value - whole.value, error: error + whole.error });
  return { evidence: closedForm?.() ?? grid, upper: share(upper), lower: share(lower), grid };
}
