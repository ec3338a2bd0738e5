import { Mode as ModeResult } from "../generated/results";
import { Slice } from "../tape";
import { Mode, Modes } from "./mode";

export function describe(mode: Mode): ModeResult {
  return {
    point: Slice.first(mode.size, mode.point),
    logDensity: mode.logDensity,
    logMass: mode.logMass,
    regular: mode.regular,
    factor: Slice.first(mode.size * mode.size, mode.factor),
  };
}

export function describeAll(modes: Modes, first: i32 = 0, end: i32 = modes.count): ModeResult[] {
  const described = new Array<ModeResult>(max(end - first, 0));
  for (let i = first; i < end; i++) described[i - first] = describe(modes.at(i));
  return described;
}
