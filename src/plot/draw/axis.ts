import type { Axis } from "./subplot.js";

interface Ticks {
  readonly ticks: number[];
  format(tick: number): string;
}

export interface Scale extends Ticks {
  readonly domain: [number, number];
  /** How far a value lies from the low end, as a share of the whole. */
  shareAt(value: number): number;
}

const raised = (power: string): string =>
  `${Number(power)}`.replace("-", "⁻").replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);

/** As a paper would print it, with powers of ten where it is far from 1. */
export function numeral(value: number, digits = 4, isPower = Math.abs(value) >= 1e6 || Math.abs(value) < 1e-4): string {
  const size = Number(Math.abs(value).toPrecision(digits));
  const [lead, power] = size.toExponential().split("e");
  const text = isPower && size > 0 ? `${lead === "1" ? "" : `${lead}×`}10${raised(power)}` : `${size}`;
  return value < 0 ? `−${text}` : text;
}

const steps = (first: number, last: number): number[] =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, k) => first + k);

function linearTicks([low, high]: readonly number[], most: number): Ticks {
  const least = (high - low) / most;
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= least) ?? 10);
  const size = Math.max(-low, high);
  return {
    ticks: steps(Math.ceil(low / step), Math.floor(high / step)).map((k) => k * step),
    format: (tick) => numeral(tick, 15, step >= 1e5 || size < 1e-3),
  };
}

function logTicks(domain: readonly number[], most: number): Ticks {
  const sign = Math.sign(domain[0]);
  const [low, high] = domain.map((end) => Math.log10(sign * end)).sort((a, b) => a - b);
  if (high - low < 0.9) return linearTicks(domain, most);
  const stride = Math.ceil((high - low) / most);
  const leads = 3 * (high - low) <= most ? [1, 2, 5] : high - low < 2 ? [1, 3] : [1];
  const ticks = steps(Math.floor(low / stride), Math.floor(high / stride))
    .flatMap((k) => leads.map((lead) => Number(`${lead}e${k * stride}`)))
    .filter((tick) => Math.log10(tick) >= low && Math.log10(tick) <= high);
  const isPower = high > 4.5 || low < -3.5;
  return {
    ticks: ticks.map((tick) => sign * tick),
    format: (tick) => numeral(tick, 15, isPower && (Math.abs(tick) > 10 || Math.abs(tick) < 1)),
  };
}

/** The scale that holds the values with a little room, and has no more than `most` steps between its ticks. */
export function scaleOf({ log, including = [] }: Axis, values: readonly number[], most: number): Scale {
  const all = [...values, ...including];
  const sign = log && all[0] < 0 ? -1 : 1;
  const placed = log ? all.map((value) => Math.log10(sign * value)) : all;
  const [low, high] = [Math.min, Math.max].map((pick) => (all.length > 0 ? placed.reduce((a, b) => pick(a, b)) : 0.5));
  const isLevel = high - low <= 1e-13 * Math.abs(high);
  const room = isLevel ? (log || high === 0 ? 0.5 : 0.1 * Math.abs(high)) : 0.03 * (high - low);
  const ends = [low - room, high + room].map((end) => (log ? sign * 10 ** Math.max(end, -323) : end));
  const domain = ends.sort((a, b) => a - b) as [number, number];
  const shareAt = (value: number): number =>
    log ? Math.log(value / domain[0]) / Math.log(domain[1] / domain[0]) : (value - domain[0]) / (domain[1] - domain[0]);
  return { domain, shareAt, ...(log ? logTicks : linearTicks)(domain, most), ...(all.length === 0 && { ticks: [] }) };
}

/** The scale of named rows, with the first at the top. */
export function scaleOfNames(names: readonly string[]): Scale {
  const domain: [number, number] = [names.length - 0.4, -0.6];
  const shareAt = (row: number): number => (row - domain[0]) / (domain[1] - domain[0]);
  return { domain, shareAt, ticks: [...names.keys()], format: (row) => names[row] };
}
