/** A law as a list of values. A control variate makes some weights negative. */
export interface WeightedValues {
  readonly values: Float64Array;
  readonly weights: Float64Array;
}

/** A quantile with its error, the error of its probability, and the density there. */
export interface Reading {
  readonly value: number;
  readonly error: number;
  readonly missed: number;
  readonly density: number;
}

/** The total weight, the mean, the standard deviation, and the fourth root of the fourth central moment. */
export function momentsOfValues({ values, weights }: WeightedValues): number[] {
  const origin = values[0];
  let [mass, first, second, fourth] = [0, 0, 0, 0];
  for (let i = 0; i < values.length; i++) {
    mass += weights[i];
    if (weights[i] !== 0) first += weights[i] * (values[i] - origin);
  }
  const mean = origin + first / mass;
  for (let i = 0; i < values.length; i++) {
    const square = weights[i] === 0 ? 0 : (values[i] - mean) * (values[i] - mean);
    second += weights[i] * square;
    fourth += weights[i] * square * square;
  }
  return [mass, mean, Math.sqrt(second / mass), Math.sqrt(Math.sqrt(Math.abs(fourth / mass)))];
}

/** Without the points that together have less than `negligible` of the weight. */
export function heavier({ values, weights }: WeightedValues, negligible: number): WeightedValues {
  const least = negligible / weights.length;
  const kept = { values: new Float64Array(values.length), weights: new Float64Array(values.length) };
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    if (Math.abs(weights[i]) <= least) continue;
    kept.values[count] = values[i];
    kept.weights[count++] = weights[i];
  }
  return { values: kept.values.subarray(0, count), weights: kept.weights.subarray(0, count) };
}
