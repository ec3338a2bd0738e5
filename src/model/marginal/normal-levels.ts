// Integrates out indexed parameters that are jointly normal given the rest: the random effects of a linear mixed model.
import { LevelResult } from "../../../assembly/levels/results.js";
import { hasRow, is, make, type Node, newId, node, Op, type Subroutine } from "../graph/node.js";
import { factorsOf } from "../graph/terms.js";
import { compile } from "../program/compile.js";
import type { Latent } from "./block.js";
import { operandsIn, type Row } from "./routines.js";
import { featuresIn, type Residual, scaleOf, squaresIn } from "./squares.js";

/** Whether a residual holds any of the first `count` leaves. */
export const holdsAny = ({ entries }: Residual, count: number): boolean =>
  entries.slice(0, count).some((entry) => !is(entry, 0));

/** Whether the latent variables are normal, and enter a row's log-density through one linear residual alone. */
export function areNormal(latents: readonly Latent[], perRow: Node): boolean {
  const squares = squaresIn(
    perRow,
    latents.map(({ leaf }) => leaf),
  );
  const isOneResidual = squares?.residuals.length === 1;
  return isOneResidual && latents.every(({ prior }) => prior.family === "normal");
}

export interface NormalLevels {
  /** The log of the factor that is free of the coefficients. */
  readonly logFactor: Node;
  /** The squares that are left, in the coefficients and 1. */
  readonly rows: readonly Row[];
}

/** The entries of `residual` belong to the latent variables, then to the coefficients and to 1. */
export function normalLevelsOf(latents: readonly Latent[], residual: Residual): NormalLevels {
  const indices = [...new Set(latents.map(({ index }) => index))];
  const unknownIndices = residual.entries.map((_, j) => indices.indexOf(latents[j]?.index));
  const one = node(1);
  const terms = residual.entries.flatMap((entry, unknown) =>
    (is(entry, 0) ? [] : featuresIn(entry)).map(([multiplier, feature]) => ({
      multiplier,
      unknown,
      feature: hasRow(feature) ? feature : one,
      index: unknownIndices[unknown],
    })),
  );
  const firsts = terms.map((term) =>
    terms.find(({ feature, index }) => feature === term.feature && index === term.index),
  );
  const features = terms.filter((term, t) => firsts[t] === term);
  const [common, ofRow] = factorsOf(residual.scale);
  const emits = [ofRow, ...features.map(({ feature }) => feature)];
  const given = operandsIn(emits);
  const layout = {
    operands: given.size,
    columns: indices.map(({ value }) => value),
    featureIndices: features.map(({ index }) => index),
    unknownIndices,
    termFeatures: terms.map((_, t) => features.indexOf(firsts[t] as (typeof terms)[number])),
    termUnknowns: terms.map(({ unknown }) => unknown),
  };
  const subroutine: Subroutine = {
    id: newId(),
    readsRows: true,
    record: (results) => ({ normalLevels: { ...layout, program: compile([], { emits, given }), results } }),
  };
  const { scale, logScale } = scaleOf(common);
  const args = [...given.keys(), scale, logScale, ...terms.map(({ multiplier }) => multiplier)];
  const result = (kind: LevelResult, place = 0): Node =>
    make(Op.Call, args, kind + LevelResult.Kinds * place, subroutine);
  const size = residual.entries.length - latents.length;
  const rows = Array.from({ length: size }, (_, j): Row => {
    const entry = (l: number): Node => result(LevelResult.Entry, j * (size + 2) + l);
    const entries = Array.from({ length: size }, (_, l) => (l > j ? entry(l) : node(Number(l === j))));
    return { entries, scale: entry(size), logScale: entry(size + 1) };
  });
  return { logFactor: result(LevelResult.LogIntegral), rows };
}
