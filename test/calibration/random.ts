// The generator's own random numbers, so that a case stays the same when the library's samplers change.
const { cos, exp, floor, imul, log, PI, sqrt } = Math;

export const short = (x) => Number(x.toPrecision(3));

function scramble(word) {
  const once = imul(word ^ (word >>> 16), 0x21f0aaad);
  const twice = imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
}

export function randomOf(seed, stream) {
  let state = scramble(scramble(seed) + stream);
  const uniform = () => {
    state = (state + 0x9e3779b9) | 0;
    return (scramble(state) + 0.5) / 2 ** 32;
  };
  const normal = () => sqrt(-2 * log(uniform())) * cos(2 * PI * uniform());
  /** Marsaglia and Tsang (2000). */
  const gamma = (shape) => {
    if (shape < 1) return gamma(shape + 1) * uniform() ** (1 / shape);
    for (const d = shape - 1 / 3; ; ) {
      const z = normal();
      const v = (1 + z / sqrt(9 * d)) ** 3;
      if (log(uniform()) < 0.5 * z * z + d - d * v + d * log(v)) return d * v;
    }
  };
  const exponential = () => -log(uniform());
  const poisson = (rate) => {
    let count = 0;
    for (let time = exponential(); time < rate; time += exponential()) count++;
    return count;
  };
  const pick = (list) => list[floor(uniform() * list.length)];
  /** Picks from pairs of a weight and a value. */
  const weighted = (pairs) => {
    let left = uniform() * pairs.reduce((sum, [weight]) => sum + weight, 0);
    return pairs.find(([weight]) => {
      left -= weight;
      return left < 0;
    })[1];
  };
  const spread = (least, most) => short(least * exp(uniform() * log(most / least)));
  return { uniform, normal, gamma, exponential, poisson, pick, weighted, spread };
}
