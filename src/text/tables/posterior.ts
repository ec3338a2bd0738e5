import { cached } from "../../cached.js";
import { defaultTolerance } from "../../inference/evidence.js";
import type { Posterior } from "../../inference/posterior/result.js";
import type { Model } from "../../model/model.js";
import type { Theta } from "../../model/values.js";
import { plain } from "../digits.js";
import { flattened, type Table } from "../table.js";
import { type OnRefusal, readerOfFigures } from "./refusals.js";

/** The default probabilities of the quantiles. */
export const LEVELS = [0.025, 0.5, 0.975];

type Figures = Record<string, Theta[string] | null>;

export type Summary = ReturnType<typeof summarise>;

/** Reads what a posterior computes on demand. What does not exist or cannot be found is null, and the user hears why. */
export function summarise(
  found: Posterior,
  levels: readonly number[],
  onRefusal: OnRefusal,
  onProgress?: (fraction: number) => void,
) {
  const orNull = readerOfFigures(onRefusal);
  const names = Object.keys(found.mean);
  // The mode, the two moments with their errors, and the quantiles.
  const readings = names.length * (5 + levels.length);
  let done = 0;
  const byName = (read: (name: string) => Theta[string]): Figures =>
    Object.fromEntries(
      names.map((name) => {
        onProgress?.(done++ / readings);
        return [name, orNull(() => read(name))];
      }),
    );
  const all = (theta: Theta): Figures => byName((name) => theta[name]);

  const [mode, mean, sd] = [found.mode, found.mean, found.sd].map(all);
  const errors = { mean: all(found.errors.mean), sd: all(found.errors.sd) };
  const quantiles = levels.map((p) => ({
    p,
    values: byName((name) => {
      const means = mean[name];
      return Array.isArray(means) ? means.map((_, k) => found.quantile(`${name}[${k}]`, p)) : found.quantile(name, p);
    }),
  }));
  return { n: found.n, mode, mean, sd, errors, quantiles };
}

export function posteriorTable(
  { mode, mean, sd, errors, quantiles }: Summary,
  { model, tolerance = defaultTolerance(model) }: { model: Model; tolerance?: number },
): Table {
  const byPath = cached((figures: Figures) => new Map(flattened(figures)));
  const rows = flattened(mean).map(([name]) => {
    const of = (figures: Figures) => (byPath(figures).get(name) ?? null) as number | null;
    // The mode and the quantiles are right to about ten tolerances of a standard deviation.
    const rough = 10 * tolerance * (of(sd) ?? Math.abs(of(mode) ?? 1));
    const cell = (value: number | null, error?: number | null) =>
      value === null
        ? null
        : { value, error: error ?? rough, step: rough / 10 || undefined, bare: error === undefined };
    const moments = [cell(of(mean), of(errors.mean)), cell(of(sd), of(errors.sd))];
    return [name, cell(of(mode)), ...moments, ...quantiles.map(({ values }) => cell(of(values)))];
  });
  return { titles: ["parameter", "mode", "mean", "sd", ...quantiles.map(({ p }) => `${plain(100 * p)}%`)], rows };
}
