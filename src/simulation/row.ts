// The parts of an estimate in a replicate's row. `start` is where the estimate starts, such as an experiment's offset.
import { EstimateField } from "../../assembly/simulate/row.js";

export const valueAt = (row: Float64Array, start: number): number => row[start + EstimateField.Value];

export const errorAt = (row: Float64Array, start: number): number => row[start + EstimateField.Error];

/** The coordinates of a measurement's global mode. */
export const modeAt = (row: Float64Array, start: number, dimension: number): Float64Array =>
  row.subarray(start + EstimateField.Mode, start + EstimateField.Mode + dimension);
