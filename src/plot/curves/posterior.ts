import { type Subject, subjectOf } from "../../consistency/subject.js";
import { orNull } from "../../errors.js";
import { type Data, readData } from "../../inference/data.js";
import { Fit } from "../../inference/posterior/fit.js";
import { logDensityOf } from "../../inference/posterior/marginal.js";
import { quantileOf } from "../../inference/posterior/quantile.js";
import type { Atoms } from "../../inference/posterior/quantity.js";
import { learningRateCheck, type TemperingOptions, tempered } from "../../inference/tempering.js";
import { type Model, structureOf } from "../../model/model.js";
import { entriesOf } from "../../model/values.js";
import { later, listOf, optional, positiveNumber, readOptions, satisfying } from "../../options.js";
import { type Normal, normalLimitOf } from "./normal-limit.js";

export interface PosteriorCurvesOptions extends TemperingOptions {
  /** Default: the first six. A categorical one is named as `p[0]`. */
  readonly parameters?: readonly string[];
  /** The relative error of each density. Default 1e-4 up to three parameters, and 0.02 above. */
  readonly tolerance?: number;
}

export interface PosteriorCurve {
  /** The parameter's name. */
  readonly parameter: string;
  /** The number of observations. */
  readonly n: number;
  /** The marginal density and that of the normal limit. A density that is unbounded or cannot be had is null. */
  readonly points: readonly Density[];
  /** The values that have a probability of their own. */
  readonly atoms: readonly {
    /** A value of the parameter. */
    readonly value: number;
    /** Its posterior probability. */
    readonly probability: number;
  }[];
  /** About the joint mode, with the inverse of the curvature there. Null where there is no smooth mode. */
  readonly normal: Normal | null;
  /** Where the density soars at an end of its range: the height up to which it is worth drawing. */
  readonly ceiling: number | null;
}

interface Density {
  /** A value of the parameter. */
  readonly value: number;
  /** The marginal posterior density there. */
  readonly density: number | null;
  /** The density of the normal limit there. */
  readonly normal: number | null;
}

const MOST_SUBPLOTS = 6;
const LEVELS = [0.001, 0.1, 0.25, 0.5, 0.75, 0.9, 0.999];
/** A multiple of the mean density between the quartiles. */
const SOARING = 6;
const [FIRST_STEPS, MOST_POINTS] = [32, 200];

const CHECKS = {
  parameters: optional(listOf(satisfying<string>("a name", (name) => typeof name === "string"))),
  counts: later,
  learningRate: learningRateCheck,
  tolerance: optional(positiveNumber),
};

/** Halves the steps beside each point that lies off its neighbours' chord by more than `slack` of the peak. */
function refined(values: readonly number[], at: (value: number) => Density, slack: number): Density[] {
  let points = [...new Set(values)].sort((a, b) => a - b).map(at);
  for (let round = 0; round < 12 && points.length < MOST_POINTS; round++) {
    const bent = new Set<number>();
    for (const field of ["density", "normal"] as const) {
      const heights = points.map((point) => point[field] ?? NaN);
      const peak = Math.max(...heights.filter(Number.isFinite));
      for (let k = 1; k + 1 < points.length; k++) {
        const share = (points[k].value - points[k - 1].value) / (points[k + 1].value - points[k - 1].value);
        const chord = heights[k - 1] + share * (heights[k + 1] - heights[k - 1]);
        if (Math.abs(heights[k] - chord) > slack * peak) bent.add(k).add(k + 1);
      }
    }
    points = points.flatMap((point, k) => (bent.has(k) ? [at((points[k - 1].value + point.value) / 2), point] : point));
  }
  return points;
}

function atomsWithin({ listed, wholeNumbers }: Atoms, low: number, high: number): number[] {
  const stride = Math.ceil((high - low + 1) / MOST_POINTS);
  const length = wholeNumbers ? Math.floor((high - Math.ceil(low)) / stride) + 1 : 0;
  return [...new Set([...listed, ...Array.from({ length }, (_, k) => Math.ceil(low) + k * stride)])];
}

function curveOf({ model, quantity }: Subject, fit: Fit, slack: number): Omit<PosteriorCurve, "parameter" | "n"> {
  const quantiles = LEVELS.map((p) => quantileOf(fit, quantity, p));
  const normal = quantity.atoms ? null : normalLimitOf(model, fit, quantity);
  // Heavy tails are cut short, or the body would be a spike.
  const body = quantity.atoms ? Infinity : 2 * (quantiles[5] - quantiles[1]);
  const ends = [Math.max(quantiles[0], quantiles[1] - body), Math.min(quantiles[6], quantiles[5] + body)];
  const heightAt = (value: number): number | null => {
    const log = orNull(() => logDensityOf(fit, quantity, value).logValue, "CONDITION", "CONVERGENCE");
    return log === null || log === Infinity ? null : Math.exp(log);
  };
  const lumps = quantity.atoms ? atomsWithin(quantity.atoms, ends[0], ends[1]) : [];
  const atoms = lumps.map((value) => ({ value, probability: heightAt(value) ?? NaN }));
  if (quantity.atoms?.only) return { points: [], atoms, normal, ceiling: null };

  if (normal) ends.push(normal.mean - 3.2 * normal.sd, normal.mean + 3.2 * normal.sd);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const even = Array.from({ length: FIRST_STEPS + 1 }, (_, k) => low + ((high - low) * k) / FIRST_STEPS);
  const at = (value: number): Density => ({
    value,
    density: lumps.includes(value) ? null : heightAt(value),
    normal: normal && Math.exp(-0.5 * ((value - normal.mean) / normal.sd) ** 2) / (normal.sd * Math.sqrt(2 * Math.PI)),
  });
  const starts = [...even, ...quantiles.slice(1, -1), ...(normal ? [normal.mean] : [])];
  const points = refined(starts, at, slack).filter(({ value }) => !lumps.includes(value));
  const ceiling = SOARING * (0.5 / (quantiles[4] - quantiles[2]));
  const soars = [points[0], points[points.length - 1]].some((end) => Number(end?.density) > ceiling);
  return { points, atoms, normal, ceiling: soars ? ceiling : null };
}

function firstNames(model: Model): string[] {
  return model.parameters.flatMap((name) => entriesOf(model, name)).slice(0, MOST_SUBPLOTS);
}

/**
 * Each parameter's marginal posterior on a grid that follows its shape, beside its normal limit.
 *
 * @example posteriorCurves(m, data, { parameters: ["mu"] })
 */
export function posteriorCurves(model: Model, data: Data, options?: PosteriorCurvesOptions): PosteriorCurve[] {
  const { parameters = firstNames(model), counts, learningRate, ...given } = readOptions(options, CHECKS);
  const observations = readData(model, data, counts);
  const weighted = tempered(observations, learningRate);
  const fits = new Map<Subject["observations"], Fit>();
  return parameters.map((parameter) => {
    const subject = subjectOf(model, parameter, weighted);
    const tolerance = given.tolerance ?? (subject.model.dimension > 3 ? 0.02 : 1e-4);
    const fit = fits.get(subject.observations) ?? new Fit(structureOf(subject.model), subject.observations, tolerance);
    fits.set(subject.observations, fit);
    return { parameter, n: observations.n, ...curveOf(subject, fit, Math.max(0.004, tolerance)) };
  });
}
