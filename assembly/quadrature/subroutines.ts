import { Points } from "../evaluate/points";
import { Subroutine } from "../evaluate/subroutine";
import { LawRecord, SubroutineRecord } from "../generated/jobs";
import { NormalIntegral } from "../linear/normal-integral";
import { RowFactor } from "../linear/row-factor";
import { Law } from "./law";

export function readSubroutine(record: SubroutineRecord, arity: i32, points: Points): Subroutine {
  const rowFactor = record.rowFactor;
  const normalIntegral = record.normalIntegral;
  if (rowFactor) return new RowFactor(rowFactor, arity, points, readSubroutine);
  if (normalIntegral) return new NormalIntegral(normalIntegral, arity);
  return new Law(record.law as LawRecord, arity, readSubroutine);
}
