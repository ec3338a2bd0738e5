import { Routine } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { Subroutine } from "../evaluate/subroutine";
import { NormalIntegral } from "../linear/normal-integral";
import { RowFactor } from "../linear/row-factor";
import { Tape } from "../tape";
import { Law } from "./law";

export function readSubroutine(tape: Tape, arity: i32, points: Points): Subroutine {
  const routine = tape.integer();
  if (routine === Routine.RowFactor) return new RowFactor(tape, arity, points, readSubroutine);
  if (routine === Routine.NormalIntegral) return new NormalIntegral(tape, arity);
  return new Law(tape, arity, readSubroutine);
}
