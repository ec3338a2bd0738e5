import { Distances } from "./evaluate/distances";
import { Points } from "./evaluate/points";
import { Subroutine } from "./evaluate/subroutine";
import { Tails } from "./evaluate/tails";
import { TiedSums } from "./evaluate/tied-sums";
import { LawRecord, SubroutineRecord } from "./generated/jobs";
import { LevelIntegrals } from "./levels/level-integrals";
import { NormalLevels } from "./levels/normal-levels";
import { NormalIntegral } from "./linear/normal-integral";
import { PencilIntegral } from "./linear/pencil-integral";
import { RowFactor } from "./linear/row-factor";
import { Law } from "./quadrature/law";
import { TabulatedLaw } from "./quadrature/tabulated-law";

export function readSubroutine(record: SubroutineRecord, arity: i32, points: Points): Subroutine {
  const rowFactor = record.rowFactor;
  const normalIntegral = record.normalIntegral;
  const normalLevels = record.normalLevels;
  const levelIntegrals = record.levelIntegrals;
  if (normalLevels) return new NormalLevels(normalLevels, arity, points, readSubroutine);
  if (levelIntegrals) return new LevelIntegrals(levelIntegrals, arity, points, readSubroutine);
  const distances = record.distances;
  if (distances) return new Distances(distances, arity, points, readSubroutine);
  const tiedSums = record.tiedSums;
  if (tiedSums) return new TiedSums(tiedSums, arity, points, readSubroutine);
  const tails = record.tails;
  if (tails) return new Tails(tails, arity);
  if (rowFactor) return new RowFactor(rowFactor, arity, points, readSubroutine);
  if (normalIntegral && normalIntegral.pencilRows.length > 0) return new PencilIntegral(normalIntegral, arity);
  if (normalIntegral) return new NormalIntegral(normalIntegral, arity);
  const tabulated = record.tabulatedLaw;
  if (tabulated) return new TabulatedLaw(tabulated.law, tabulated.isPositive, readSubroutine);
  return new Law(record.law as LawRecord, arity, readSubroutine);
}
