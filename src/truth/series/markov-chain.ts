// The stationary law of a Markov chain on finitely many states.

/** For each state, where it leads and with what probabilities. */
export type Transitions = readonly { readonly to: readonly number[]; readonly weights: readonly number[] }[];

/** Up to so many states are eliminated one by one. */
const MOST_ELIMINATED = 600;
/** The most transitions that an iteration follows in all. */
const MOST_STEPS = 4e8;

function reachedFrom(start: number, neighbours: readonly (readonly number[])[]): Set<number> {
  const reached = new Set([start]);
  for (const state of reached) for (const next of neighbours[state]) reached.add(next);
  return reached;
}

/** The one set of states that is never left, or `undefined` if there are several. */
export function closedClassOf(chain: Transitions): number[] | undefined {
  const forward = chain.map(({ to }) => to);
  const backward = chain.map((): number[] => []);
  forward.forEach((to, state) => void to.forEach((next) => void backward[next].push(state)));
  for (let state = 0; ; ) {
    const [later, earlier] = [[...reachedFrom(state, forward)], reachedFrom(state, backward)];
    const beyond = later.findLast((other) => !earlier.has(other));
    if (beyond === undefined) return earlier.size === chain.length ? later : undefined;
    state = beyond;
  }
}

/** The elimination of Grassmann, Taksar and Heyman (1985). It subtracts nothing, so a rare state keeps its digits. */
function byElimination(chain: Transitions): Float64Array {
  const P = chain.map(({ to, weights }) => {
    const row = new Float64Array(chain.length);
    for (let k = 0; k < to.length; k++) row[to[k]] += weights[k];
    return row;
  });
  for (let k = P.length - 1; k > 0; k--) {
    const last = P[k];
    const leaving = last.subarray(0, k).reduce((a, b) => a + b);
    for (const row of P.slice(0, k)) {
      row[k] /= leaving;
      const share = row[k];
      if (share > 0) for (let j = 0; j < k; j++) row[j] += share * last[j];
    }
  }
  const shares = new Float64Array(P.length).fill(1, 0, 1);
  for (let k = 1; k < P.length; k++) for (let i = 0; i < k; i++) shares[k] += shares[i] * P[i][k];
  return shares;
}

/** A tenth of the mass stays where it is at each step, so that a periodic chain settles too. */
function byIteration(chain: Transitions): Float64Array | undefined {
  const cost = chain.reduce((sum, { to }) => sum + to.length, 0);
  let shares = new Float64Array(chain.length).fill(1, 0, 1);
  for (let steps = 0; steps < MOST_STEPS; steps += cost) {
    const before = shares;
    shares = before.map((share) => 0.1 * share);
    for (let state = 0; state < chain.length; state++) {
      const [{ to, weights }, moving] = [chain[state], 0.9 * before[state]];
      for (let k = 0; k < to.length; k++) shares[to[k]] += moving * weights[k];
    }
    if (shares.every((share, state) => Math.abs(share - before[state]) <= 1e-11 * share + 1e-20)) return shares;
  }
  return undefined;
}

/** The stationary probabilities of the states of a closed class, or `undefined` where the chain mixes too slowly. */
export function stationaryOn(chain: Transitions, states: readonly number[]): Float64Array | undefined {
  const places = new Map(states.map((state, place) => [state, place]));
  const within = states.map((state) => ({
    ...chain[state],
    to: chain[state].to.map((next) => places.get(next) as number),
  }));
  const shares = states.length <= MOST_ELIMINATED ? byElimination(within) : byIteration(within);
  const mass = shares?.reduce((a, b) => a + b) ?? NaN;
  return Number.isFinite(mass) ? shares?.map((share) => share / mass) : undefined;
}
