/** A number whose digits follow its error. */
export interface Measure {
  readonly value: number;
  readonly error: number;
  /** The finest step worth showing. Default: the seventh significant digit, or 1e-6 if that is finer. */
  readonly step?: number;
  /** Whether the error only sets the digits, and is not shown. */
  readonly bare?: boolean;
}

/** A value that is shown down to `step`, with no error beside it. */
export function rounded(value: number | null, step: number): Measure | null {
  return value === null ? null : { value, error: Math.abs(value) * 1e-14, step, bare: true };
}

const SIGNIFICANT = 7;

/** The power of ten of the first digit. */
const orderOf = (x: number): number => Number(x.toExponential().split("e")[1]);

/** A number with no stated error. A whole one is exact, and a large round one is written as 1e9. */
export function plain(value: number): string {
  if (/^\d0{6,}$/.test(`${value}`)) return value.toExponential().replace("+", "");
  if (Number.isInteger(value) && Math.abs(value) <= 2 ** 53) return String(value);
  const digits = Math.abs(value) < 1e15 ? Math.max(SIGNIFICANT, orderOf(value) + 1) : SIGNIFICANT;
  return String(Number(value.toPrecision(digits)));
}

/** `value` down to the digit of 10^`place`. */
function toPlace(value: number, place: number): string {
  if (place >= -12 && Math.abs(value) < 1e15) return value.toFixed(Math.max(0, -place)).replace(/^-(?=[0.]+$)/, "");
  return value.toExponential(Math.min(16, Math.max(0, orderOf(value) - place)));
}

/**
 * A value down to the second digit of its error, and that error. Where the value is cut shorter than that, the
 * error shown includes the cut, so that the number shown is still right to within it.
 */
export function measured({ value, error, step }: Measure): [value: string, error: string] {
  if (!Number.isFinite(value) || !Number.isFinite(error)) return [plain(value), plain(error)];
  const finest = step === undefined ? Math.min(0, orderOf(value)) + 1 - SIGNIFICANT : orderOf(step);
  const wanted = error > 0 ? orderOf(error) - 1 : -Infinity;
  const place = Math.max(wanted, finest);
  const text = toPlace(value, place);
  if (place === wanted) return [text, toPlace(error, place)];
  const steps = Math.ceil((error + Math.abs(Number(text) - value)) / 10 ** place);
  return [text, steps === 0 ? "0" : toPlace(steps * 10 ** place, place)];
}

/** Six decimals, or as many as the user has asked to be right. */
export const stepFor = (tolerance = Infinity): number => Math.min(tolerance, 1e-6);

/** Beyond this a double cannot hold the exponential, or loses digits of it. */
const LARGEST_LOG = 700;

/** exp(log) as a text, with the digits that the error of the log leaves, where it would read as 0 or Infinity. */
export function beyondDoubles(log: number, error = 0): string | undefined {
  if (!Number.isFinite(log) || Math.abs(log) < LARGEST_LOG) return undefined;
  const power = Math.floor(log / Math.LN10);
  const decimals = Math.min(2, Math.max(0, Math.floor(-Math.log10(error)) - 1));
  return `${Math.exp(log - power * Math.LN10).toFixed(decimals)}e${power}`;
}
